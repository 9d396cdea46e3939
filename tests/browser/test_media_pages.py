from playwright.sync_api import expect

from tests.support.media import picture
from tests.support.pages import log_in, press
from tests.support.studies import STUDY, edited
from tests.support.videos import write_video

SEEK = """video => new Promise((resolve, reject) => {
    video.onseeked = () => resolve([video.currentTime, video.videoWidth]);
    video.onerror = reject;
    video.currentTime = 1;
})"""


def upload(page, path):
    page.get_by_label("Picture or video").set_input_files(path)
    page.get_by_label("Description").fill(f"The {path.stem}")
    press(page, "Upload")
    return page.get_by_label(f"Markdown for {path.name}").input_value()


def test_an_owner_uploads_and_a_participant_watches_on_a_phone(site, new_page, tmp_path):
    (controls := tmp_path / "controls.png").write_bytes(picture(size=(1600, 900)))
    video = write_video(tmp_path / "round.mov", (320, 180), seconds=2, sound=2, codec="mpeg4")
    # Past what anyone else may send.
    with video.open("ab") as file:
        file.write((7_000_000).to_bytes(4) + b"free".ljust(6_999_996, b"\1"))
    site.load(STUDY)
    owner = log_in(new_page(f"{site.url}/console/studies/small/design/"))
    owner.get_by_role("link", name="Pictures and videos").click()
    text = f"{upload(owner, controls)} {upload(owner, video)}"
    site.load(edited(("We store your keys and answers.", f"'{text}'")), opened=["play"])

    phone = new_page(f"{site.url}/s/small/play/", viewport={"width": 360, "height": 640})
    expect(phone.get_by_alt_text("The controls")).to_have_js_property("naturalWidth", 1600)
    expect(player := phone.get_by_label("The round")).to_have_js_property("readyState", 4)
    assert player.evaluate(SEEK) == [1, 320]
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
