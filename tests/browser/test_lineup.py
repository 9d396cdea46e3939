"""What the page's script adds to a lineup, and to a pair with a tie."""

from playwright.sync_api import expect

from studies.models import Choice
from tests.support.judges import at_first_trial, streams_clips
from tests.support.pages import press
from tests.support.studies import with_clips

pytestmark = streams_clips

STEPS = """\
    - {type: judge, id: order, trial: lineup, trials: 1, reason: none}
    - {type: judge, trial: pair, cannot_tell: true, trials: 1, reason: none}
"""


def test_an_order_is_given_by_keyboard_on_a_phone_and_a_tie_needs_no_confidence(server, new_page):
    study = with_clips(("    - type: judge\n      trials: 1\n", STEPS), players=2)
    page = at_first_trial(new_page, server, study, viewport={"width": 360, "height": 640})
    expect(page.locator("[name=place1]").first).to_be_disabled()
    press(page, "Enlarge Clip B")
    press(page, "Play")
    page.wait_for_selector("#watching.done")
    expect(page.locator("video").nth(1)).to_be_in_viewport(ratio=0.99)
    page.locator("[name=place1]").first.focus()
    for key in "ArrowRight", "Tab", "ArrowRight":
        page.keyboard.press(key)
    expect(page.locator("#placing")).to_have_text("Clip B has two places.")
    for key in "ArrowRight", "Tab", "Space", "Enter":
        page.keyboard.press(key)

    page.wait_for_selector(".pair .player[data-state]")
    press(page, "Play")
    page.get_by_label("I cannot tell").check()
    expect(page.get_by_label("Guessing")).to_be_disabled()
    press(page, "Continue")
    page.wait_for_selector("[data-page=debrief]")
    order, tie = Choice.objects.order_by("pk")
    assert [each.answer["place"] for each in order.trial.showings.all()] == [3, 1, 2]
    assert (tie.showing, tie.confidence) == (None, None)
