import pytest
from playwright.sync_api import expect

from studies.coding.queue import queue_of
from studies.models import Coding
from tests.support.pages import FEWER_PIXELS, log_in
from tests.support.scored import enrol, remark
from tests.support.studies import with_clips

pytestmark = pytest.mark.chromium(FEWER_PIXELS)


@pytest.fixture
def study(server):
    """Made before the browser starts, whose event loop the test client cannot share."""
    return with_clips()


# The test server is not asynchronous, and says so when it streams a clip.
@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
def test_notes_are_coded_by_keyboard(server, study, new_page):
    judge, clip_set = enrol(study, "judge"), study.sets.get()
    for member in clip_set.members.all()[:2]:
        remark(judge, member, "<b>It stops")
    clip_set.round.notes.create(key="a", start=4, text="I followed the clock")
    page = log_in(new_page(f"{server}/console/studies/small/coding/"))

    def press(*keys, on):
        expect(page.get_by_role("heading", level=2)).to_contain_text(on)
        page.wait_for_load_state()
        for key in keys:
            page.keyboard.press(key)

    expect(page.locator("#note")).to_have_text("<b>It stops")
    page.wait_for_function("() => document.querySelector('video').currentTime === 0.5")
    press("Space", on="Note 1 of 2")
    page.wait_for_function("() => document.querySelector('video').ended")
    press("ArrowRight", on="Note 1 of 2")
    press("ArrowLeft", on="Note 2 of 2")
    press(on="Note 1 of 2")
    assert not Coding.objects.exists()
    press("1", "2", "b", "2", "Enter", on="Note 1 of 2")
    press("8", "ArrowLeft", on="Note 2 of 2")
    expect(page.get_by_label("Idling")).to_be_checked()
    press("ArrowRight", on="Note 1 of 2")
    press("Enter", on="Note 2 of 2")
    press(on="You have coded 2 of 2")
    assert [
        [code.name for code in Coding.objects.get(note=pk).codes.all()]
        for pk in queue_of(study, "judges").values()
    ] == [["Behaviour at landmarks", "Idling"], ["Odd stops"]]

    page.get_by_role("link", name="Players' commentary").click()
    expect(page.locator("#footage .game")).to_be_visible()
    press("4", "Enter", on="Note 1 of 1")
    press(on="You have coded 1 of 1")
    assert Coding.objects.get(note__round=clip_set.round).codes.get().name == "Targeter"
