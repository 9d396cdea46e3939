import socket

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.pages import FEWER_PIXELS, log_in, press
from tests.support.site import Site, wait_for
from tests.support.videos import EXAMPLE, write_example

pytestmark = pytest.mark.chromium(FEWER_PIXELS)

PAGE = "/console/studies/uploaded-videos/videos/"


def answer_before_any_body(site, path, length, cookie=""):
    with socket.create_connection(("127.0.0.1", httpx.URL(site.url).port), 20) as connection:
        head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {length}\r\n"
        connection.sendall(f"{head}Cookie: sessionid={cookie}\r\n\r\n".encode())
        return connection.makefile().read()


def test_a_researcher_uploads_videos_and_nobody_else_can(tmp_path, new_page):
    manifest = write_example(tmp_path / "videos")
    files = [path for path in manifest.parent.iterdir() if path != manifest]
    # Past what anyone else may send, and what Django keeps in memory.
    with (manifest.parent / "human-1.mp4").open("ab") as video:
        video.write((7_000_000).to_bytes(4) + b"free".ljust(6_999_996, b"\0"))
    (broken := tmp_path / "spinner-1.mp4").write_text("Not a video.")
    site = Site(tmp_path / "home")
    (spool := tmp_path / "spool").mkdir()
    site.env["TMPDIR"] = str(spool)

    with site.running("serve"):
        site.load(EXAMPLE)
        page = log_in(new_page(site.url + PAGE))
        page.get_by_label("Manifest").set_input_files(manifest)
        picker = page.get_by_label("Videos, trajectory tables")
        picker.set_input_files([broken if each.name == broken.name else each for each in files])
        press(page, "Check and add")
        expect(page.locator("#problems")).to_contain_text("row 6: spinner-1.mp4 is damaged")
        assert not [path for path in (site.home / "files").rglob("*") if path.is_file()]
        wait_for(lambda: not list(spool.glob("*.upload*")), 5)

        picker.set_input_files(files)
        press(page, "Check and add")
        expect(page.locator("#videos .tag.done")).to_have_count(5)
        questions = []
        page.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
        press(page, "Remove planner-2.mp4")
        assert "deletes the video, its trajectory, its clip and any pilot's" in questions[0]
        page.reload()
        expect(page.locator("#videos tbody tr")).to_have_count(5)
        page.once("dialog", lambda dialog: dialog.accept())
        press(page, "Remove planner-2.mp4")
        expect(page.locator("#videos tbody tr")).to_have_count(4)

        login = next(c["value"] for c in page.context.cookies() if c["name"] == "sessionid")
        add = PAGE + "add/"
        assert "limit of 6 MB" in answer_before_any_body(site, add, 7 * 10**6)
        assert "limit of 6 MB" in answer_before_any_body(site, "/", 7 * 10**6, login)
        assert "limit of 2000 MB" in answer_before_any_body(site, add, 3 * 10**9, login)
