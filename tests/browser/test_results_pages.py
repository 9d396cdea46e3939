from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from replays.models import Run
from replays.paths import pack
from studies.findings.cached_results import current
from studies.models import Showing
from tests.support.pages import log_in
from tests.support.speech import encoded, tones
from tests.support.studies import Visitor, set_state, with_clips

# The test server is not asynchronous, and says so when it streams a clip.
pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")

# One square to the east at each sample, along the third row.
EASTWARD = pack([(step * 100 + 50, 250, 0) for step in range(30)])


@pytest.fixture
def showing(server):
    """Made before the browser starts, whose event loop the test client cannot share."""
    study = with_clips()
    Visitor(study, "judge").consent().rate()
    set_state(study, "judge", "closed")
    Run.objects.update(path=EASTWARD)
    return Showing.objects.get()


def test_a_click_beside_a_frame_opens_its_own_moments(server, showing, new_page):
    for key in "ab":
        showing.notes.create(key=key, start=0.5, text="Odd.", seems="machine-like")
    found = current(showing.trial.judge.study, "suspicion")
    [place], (columns, rows) = found["places"], found["size"]
    page = log_in(new_page(f"{server}/console/studies/small/suspicion/"))

    def opened_by_a_click_on(x):
        area = page.locator("#suspicion .nsewdrag")
        box = area.bounding_box()
        at = {"x": box["width"] * (x + 0.5) / columns, "y": box["height"] * 2.5 / rows}
        with page.expect_navigation():
            area.click(position=at, force=True)
        return page.locator("#moments h2")

    beside = place["x"] - 2
    expect(opened_by_a_click_on(beside)).to_contain_text(f"s around column {beside + 1}, row 3")
    expect(opened_by_a_click_on(place["x"] + 1)).to_contain_text("2 moments at place 1")


def test_a_result_that_arrives_does_not_cancel_the_way_to_another_page(server, showing, new_page):
    page, held = log_in(new_page(f"{server}/console/studies/small/maps/")), []
    job = page.locator("[data-job]").first.get_attribute("data-job")
    page.route("**/notes/", lambda route: held.append(route))
    page.route(f"**{job}", lambda route: route.fulfill(json={"ended": bool(held)}))
    with page.expect_response(lambda response: response.url.endswith(job) and bool(held)):
        page.get_by_role("link", name="Notes").click(no_wait_after=True)
    page.wait_for_timeout(1500)
    held[0].continue_()
    page.wait_for_url("**/notes/", timeout=20_000)


def test_a_downloaded_map_says_what_it_shows(server, showing, new_page):
    current(showing.trial.judge.study, "heatmaps", start=1, end=2)
    page = log_in(new_page(f"{server}/console/studies/small/maps/?start=1&end=2"))
    with page.expect_download() as download:
        page.get_by_label("Download human minus greedy-v1 as SVG").click()
    picture = Path(download.value.path()).read_text()
    for words in (
        "Presence on house-01: human minus greedy-v1",
        "From second 1 to second 2",
        "← more of greedy-v1",
        "more of human →",
    ):
        assert words in picture


def test_an_untranscribed_note_is_heard_from_the_notes_page(server, showing, new_page):
    take = showing.trial.takes.create(speaker=showing.trial.judge, container="webm")
    take.file.save("take.webm", ContentFile(encoded(tones(2, (0.3, 0.9)))))
    said = take.utterances.create(start=0.3, end=0.9)
    showing.notes.create(key="a", start=0.5, origin="untranscribed", utterance=said)
    page = log_in(new_page(f"{server}/console/studies/small/notes/"))
    expect(page.locator("#remarks")).to_contain_text("spoken, untranscribed")
    page.evaluate("""() => {
      const { play } = HTMLMediaElement.prototype;
      HTMLMediaElement.prototype.play = function () {
        window.heard = this;
        return play.call(this);
      };
    }""")
    page.get_by_role("button", name="Listen").click()
    page.wait_for_function("() => window.heard?.ended")
    assert page.evaluate("() => heard.duration") == pytest.approx(1.2, abs=0.1)
