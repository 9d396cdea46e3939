"""From a table of paths to a judge's answers and the export, on a real site."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.judges import answer
from tests.support.pages import FEWER_PIXELS, consent, log_in, open_phase, press
from tests.support.paths import STUDY, write_walks
from tests.support.site import Site
from tests.support.studies import edited

pytestmark = pytest.mark.chromium(FEWER_PIXELS)

CONSOLE = "/console/studies/paths/"


def test_paths_go_from_an_import_to_the_export_and_a_judge_is_told_no_source(tmp_path, new_page):
    table, site = write_walks(tmp_path), Site(tmp_path / "home")
    (broken := tmp_path / "broken.csv").write_text(table.read_text().replace(",0.2,", ",soon,", 1))
    with site.running("serve"):
        site.load(edited(("sets: 20", "sets: 2"), ("trials: 6", "trials: 2"), text=STUDY))
        page = log_in(new_page(site.url + CONSOLE))
        page.get_by_role("link", name="Paths", exact=True).click()
        page.get_by_label("Table", exact=True).set_input_files(broken)
        page.get_by_label("Pictures of the levels").set_input_files(tmp_path / "park.png")
        page.get_by_text("Coordinates, time and headings").click()
        page.get_by_label("Edges of the map").fill("0 32 0 18")
        press(page, "Check and import")
        expect(page.locator("#problems")).to_contain_text("row 4: t 'soon' is not a number")
        page.get_by_label("Table", exact=True).set_input_files(table)
        press(page, "Check and import")
        expect(page.locator("#videos .tag.done")).to_have_count(2)
        page.goto(site.url + CONSOLE)
        open_phase(page, "judging")
        page.wait_for_url(site.url + CONSOLE)

        judge, received = new_page(f"{site.url}/s/paths/judge/"), []
        judge.on("response", lambda response: received.append(response))
        press(consent(judge), "Continue")
        pages = []
        for number in 1, 2:
            judge.get_by_text(f"{number} of 2").first.wait_for()
            judge.wait_for_selector(".player[data-state]")
            pages.append(judge.content())
            answer(judge)
        expect(judge.get_by_text("About a third")).to_be_visible()
        videos = [each for each in received if each.headers.get("content-type") == "video/mp4"]
        told = str([pages, [(each.url, each.headers) for each in videos]])
        assert not re.search("wanderer|planner|sim-[0-9]", told)
        sizes = {
            each.headers.get("content-range", "").rpartition("/")[2]
            or each.headers["content-length"]
            for each in videos
        }
        assert len({each.url for each in videos}) == 2 and len(sizes) == 1
        tables = site.export("paths")

    assert [row["analysed"] for row in tables["ratings"]] == ["true", "true"]
    assert len(tables["clips"]) == 6 and len(tables["trajectories"]) == 6 * 201
    assert all(row["name_in_table"].isdigit() for row in tables["runs"])
