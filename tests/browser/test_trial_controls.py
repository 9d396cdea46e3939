"""Keys that both type and steer, small screens, and clocks that step back."""

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from studies.models import Showing, Trial
from tests.support.judges import add_note, answer, at_first_trial, streams_clips
from tests.support.pages import press
from tests.support.studies import with_clips

pytestmark = streams_clips

ANNOTATION = "      trials: 1\n", "      trials: 1\n      trial: annotation\n"
IN_GERMAN_TOO = "slug: small\n", "slug: small\nlanguages: [en, de]\n"


def test_after_a_note_the_keys_mark_an_annotation_again(server, new_page):
    page = at_first_trial(new_page, server, with_clips(ANNOTATION))
    page.get_by_label("Position").fill("0.2")
    for count, last_key in enumerate(["Enter", "Escape"], 1):
        page.get_by_label("Noticed something?").fill("It spins.")
        page.keyboard.press(last_key)
        for _ in range(8):
            page.keyboard.down("m")
        page.keyboard.up("m")
        assert page.get_by_label("Noticed something?").input_value() == ""
        expect(page.locator(".marked .machine-like")).to_have_count(count)
    expect(page.get_by_role("listitem")).to_have_count(1)
    keys = page.context.new_cdp_session(page)
    # M on a Russian layout, under a Korean input method and on AZERTY; then AZERTY's comma.
    for key, code in ("ь", "KeyM"), ("Process", "KeyM"), ("m", "Semicolon"), (",", "KeyM"):
        for move in "keyDown", "keyUp":
            keys.send("Input.dispatchKeyEvent", {"type": move, "key": key, "code": code})
    assert page.locator(".marked .machine-like").count() == 5


def test_after_a_note_space_plays_and_words_begin_the_next(server, new_page):
    page = at_first_trial(new_page, server, with_clips())
    note = page.get_by_label("Noticed something?")
    add_note(page, "It spins.")
    page.keyboard.press("Space")
    assert note.input_value() == ""
    expect(page.locator(".player")).to_have_attribute("data-state", "ended")
    page.keyboard.type("And again")
    assert note.input_value() == "And again"
    press(page, "Add")
    page.keyboard.press("Space")
    expect(page.locator(".player")).to_have_attribute("data-state", "playing")


def test_enter_and_escape_in_an_input_method_keep_the_note(server, new_page):
    page = at_first_trial(new_page, server, with_clips())
    note = page.get_by_label("Noticed something?")
    note.fill("它在")
    composing = {"text": "zhuan", "selectionStart": 5, "selectionEnd": 5}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", composing)
    for key in "Enter", "Escape":
        page.keyboard.press(key)
        assert note.input_value().startswith("它在")


def test_an_annotation_fits_a_phone_held_sideways(server, new_page):
    """In German, whose words are longer."""
    study = with_clips(ANNOTATION, IN_GERMAN_TOO)
    page = at_first_trial(new_page, server, study, locale="de", has_touch=True, is_mobile=True)
    assert page.locator("html").get_attribute("lang") == "de"
    # What a browser's own bars leave of a small, a common and a large phone.
    for width, height in (568, 270), (750, 340), (932, 380):
        page.set_viewport_size({"width": width, "height": height})
        page.locator(".screen").tap()
        expect(page.locator(".player")).to_have_attribute("data-state", "ended")
        for part in page.locator("video, .controls, .marks button").all():
            box = part.bounding_box()
            assert box["y"] >= -1 and box["y"] + box["height"] <= height + 1, (width, part)
            assert box["x"] + box["width"] <= width and box["height"] >= 44
            assert part.evaluate("part => part.scrollWidth <= part.clientWidth")
        assert page.locator("video").bounding_box()["height"] > height / 2


@pytest.mark.parametrize("layout", ["side-by-side", "in-turn"])
def test_both_clips_of_a_pair_fit_a_small_screen(server, new_page, layout):
    pair = "      trials: 1\n", f"      trials: 1\n      trial: pair\n      layout: {layout}\n"
    study = with_clips(pair, IN_GERMAN_TOO)
    page = at_first_trial(new_page, server, study, locale="de", has_touch=True, is_mobile=True)
    sideways, upright = [(844, 340), (568, 270), (915, 280)], [(360, 560), (768, 900)]
    for width, height in *sideways, *upright, (880, 520):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        page.locator(".screen").first.tap()
        for part in page.locator(".player h2, video, .controls").all():
            box = part.bounding_box()
            assert box["y"] >= -1 and box["y"] + box["height"] <= height + 1, (width, part)
            assert box["x"] + box["width"] <= width
            assert part.evaluate("part => part.scrollWidth <= part.clientWidth")
        assert page.locator("video").last.bounding_box()["width"] >= 256
        assert page.locator(".track").last.bounding_box()["width"] >= 64
        page.locator(".track input").first.fill("1")
        expect(page.locator(".player").first).to_have_attribute("data-state", "ended")


def test_an_answer_is_taken_though_the_servers_clock_stepped_back_a_little(server, new_page):
    page = at_first_trial(new_page, server, with_clips(("  seconds: 1\n", "  seconds: 3\n")))
    press(page, "Play")
    page.get_by_label("Unsure").check()
    page.get_by_label("Why?").fill("A reason.")
    page.wait_for_timeout(3000)
    Trial.objects.update(shown_at=timezone.now())
    press(page, "Continue")
    expect(page.get_by_text("Your completion code")).to_be_visible()
    assert Trial.objects.get().seconds_to_answer is None


def test_the_log_of_playback_runs_forwards_when_the_devices_clock_does_not(server, new_page):
    page = at_first_trial(new_page, server, with_clips())
    page.get_by_label("Position").fill("0")
    page.evaluate("() => { const { now } = Date; Date.now = () => now() - 3_600_000 }")
    answer(page)
    expect(page.get_by_text("Your completion code")).to_be_visible()
    times = [since_opening for *_, since_opening in Showing.objects.get().playback]
    assert times == sorted(times) and len(times) > 2
