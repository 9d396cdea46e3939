"""The judge's pages and the commentary, on one server."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.pages import FEWER_PIXELS, consent, press
from tests.support.site import Site, wait_for

pytestmark = pytest.mark.chromium(FEWER_PIXELS)

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
VIDEOS = re.compile(r"video\.mp4")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("trials")).with_tables()
    site.player = site.python("from tests.support import trials; print(trials.stock())")
    with site.running("serve", "--no-workers"):
        yield site


@pytest.fixture
def judge(site, new_page):
    def judge(slug, before=lambda page: None, device=LAPTOP):
        page = new_page(f"{site.url}/s/{slug}/judge/", **device)
        before(page)
        consent(page).wait_for_selector(".player[data-state]")
        page.clips = [
            video.get_attribute("data-notes").split("/")[2].replace("-", "")
            for video in page.locator("video").all()
        ]
        return page

    return judge


def query(site, sql, *values):
    """Far quicker than an export, which the test of a whole study covers."""
    with closing(sqlite3.connect(site.home / "lookalike.sqlite3")) as database:
        return database.execute(sql, values).fetchall()


def stored(site, table, clip, columns):
    column = "id" if table == "showing" else "showing_id"
    return query(site, f"SELECT {columns} FROM studies_{table} WHERE {column} = ?", clip)


def events(site, clip):
    [(playback,)] = stored(site, "showing", clip, "playback")
    return [what for what, *_ in json.loads(playback)]


def play_to_the_end(page, index=0):
    player = page.locator(".player").nth(index)
    player.get_by_role("button", name="Play", exact=True).click()
    expect(player).to_have_attribute("data-state", "ended")


def go_to(page, seconds):
    page.get_by_label("Position").fill(str(seconds))


def finish(page):
    press(page, "Continue")
    expect(page.get_by_text("Your completion code")).to_be_visible()


def test_a_skipped_part_is_named_and_keeps_the_answer_locked(site, judge):
    page = judge("single")
    expect(page.get_by_role("button", name="Continue")).to_be_in_viewport()
    go_to(page, 2)
    page.keyboard.press("Space")
    expect(page.locator(".player")).to_have_attribute("data-state", "ended")
    expect(page.locator("#watching")).to_have_text("Still to watch: 0:00 to 0:02")
    expect(page.get_by_label("Unsure")).to_be_disabled()

    page.keyboard.press("Space")
    page.get_by_label("Unsure").check()
    page.get_by_label("How skilled").fill("70")
    page.get_by_label("Why?").fill(" ")
    press(page, "Continue")
    expect(page.get_by_role("alert")).to_have_text("Why? This field is required.")
    page.get_by_label("Why?").fill("Hard to say.")
    finish(page)
    [clip] = page.clips
    assert stored(site, "showing", clip, "watched")[0][0] >= 0.95
    assert [what for what in events(site, clip) if what != "stall"][:3] == ["seek", "play", "end"]


def test_a_reload_and_a_lost_connection_lose_nothing_and_double_nothing(site, judge):
    page = judge("single")
    play_to_the_end(page)
    note = page.get_by_label("Noticed something?")
    go_to(page, 1)
    note.fill("<b>It spins.</b>")
    press(page, "Machine-like")
    box = page.locator("video").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 4, box["y"] + box["height"] / 2)
    page.keyboard.press("Enter")
    go_to(page, 1.5)
    note.fill("Half a thought")
    page.get_by_label("Probably a computer").check()
    page.get_by_label("How skilled").fill("70")
    page.get_by_label("Why?").fill("Too even.")

    page.reload()
    expect(page.get_by_role("listitem")).to_have_text("0:01<b>It spins.</b> Machine-like")
    expect(page.locator(".pin")).to_be_visible()
    expect(note).to_have_value("Half a thought")
    press(page, "It goes on…")
    expect(page.locator(".player")).to_have_attribute("data-state", "ended")
    page.context.set_offline(True)
    page.get_by_role("button", name="Continue").dblclick()
    expect(page.get_by_role("alert")).to_contain_text("No connection")
    page.context.set_offline(False)
    expect(page.get_by_text("Your completion code")).to_be_visible()

    [clip] = page.clips
    assert stored(site, "judgment", clip, "rating, reason, answers") == [
        (2, "Too even.", '{"skill": 70}')
    ]
    notes = stored(site, "note", clip, "start, end, text, seems, round(x, 2), round(y, 2)")
    assert sorted(notes) == [
        (1, None, "<b>It spins.</b>", "machine-like", 0.25, 0.5),
        (1.5, 3, "Half a thought", "", None, None),
    ]
    assert page.evaluate("Object.keys(localStorage)") == []


@pytest.mark.parametrize(
    "trouble", [lambda route: route.abort(), lambda route: None], ids=["fails", "hangs"]
)
def test_a_clip_that_fails_or_hangs_goes_on_from_the_same_moment(site, judge, trouble):
    page = judge("three", before=lambda page: page.route(VIDEOS, trouble))
    asked = []
    page.on("request", lambda request: VIDEOS.search(request.url) and asked.append(request.url))
    go_to(page, 2)
    press(page, "Play")
    expect(page.locator("#watching")).to_contain_text("The clip is loading")
    following = page.locator("[data-next-clip]").get_attribute("data-next-clip")
    assert site.url + following not in asked

    page.route(VIDEOS, lambda route: route.continue_())
    expect(page.locator("#watching")).to_have_text("Still to watch: 0:00 to 0:02")
    play_to_the_end(page)
    wait_for(lambda: page.title() and site.url + following in asked)
    assert len({url.split("?")[0] for url in asked}) == 2
    page.get_by_label("Unsure").check()
    page.get_by_label("Why?").fill("It stuck.")
    press(page, "Continue")
    expect(page.get_by_role("heading", name="Clip 2 of 3")).to_be_visible()
    expect(page.get_by_label("Why?")).to_be_empty()
    assert "stall" in events(site, page.clips[0])


def test_a_pair_plays_in_step_on_a_phone_by_touch(site, judge):
    page = judge("choose", device=PHONE)
    first, second = (video.bounding_box() for video in page.locator("video").all())
    assert second["y"] > first["y"] + first["height"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.locator(".screen").first.tap()
    page.get_by_role("radio", name="Clip B").tap()
    page.get_by_label("Quite").tap()
    page.get_by_label("Note on clip B").fill("It dithers.")
    page.get_by_role("button", name="Add").last.tap()
    page.get_by_label("Why?").fill("B looks around.")
    page.get_by_role("button", name="Continue").tap()
    expect(page.get_by_text("Your completion code")).to_be_visible()
    a, b = page.clips
    assert stored(site, "choice", b, "confidence") == [(4,)]
    assert [stored(site, "note", clip, "text") for clip in (a, b)] == [[], [("It dithers.",)]]
    assert all(stored(site, "showing", clip, "watched")[0][0] >= 0.95 for clip in (a, b))


def test_a_pair_in_turn_needs_both_watched(site, judge):
    page = judge("in-turn")
    expect(page.get_by_role("button", name="Play", exact=True).last).to_be_disabled()
    play_to_the_end(page, 0)
    expect(page.locator("#watching")).to_contain_text("Still to watch: Clip B")
    expect(page.get_by_label("Unsure").first).to_be_disabled()
    play_to_the_end(page, 1)
    page.get_by_label("Definitely a computer").first.check()
    page.get_by_label("Definitely a human").last.check()
    finish(page)
    assert [stored(site, "judgment", clip, "rating") for clip in page.clips] == [[(1,)], [(5,)]]


def test_marks_by_key_and_button_survive_a_reload(site, judge):
    page = judge("annotation")
    expect(page.get_by_label("Noticed something?")).to_have_count(0)
    play_to_the_end(page)
    go_to(page, 1)
    page.keyboard.down("h")
    play_to_the_end(page)
    page.keyboard.up("h")
    go_to(page, 2)
    press(page, "Machine-like")
    go_to(page, 0.25)
    page.keyboard.press("m")
    press(page, "Undo the last mark")
    page.reload()
    expect(page.locator(".marked span")).to_have_count(2)
    page.get_by_label("Unsure").check()
    finish(page)
    marks = stored(site, "annotation", page.clips[0], "start, end, human_like")
    assert sorted(marks) == [(1, 2, True), (2, 2.5, False), (2.5, 3, True)]


def test_a_player_comments_on_their_own_replay(site, new_page):
    page = new_page(site.url)
    page.context.add_cookies([{"name": "lookalike-own", "value": site.player, "url": site.url}])
    page.goto(f"{site.url}/s/own/play/")
    expect(page.get_by_role("button", name="Continue")).to_be_disabled()
    play_to_the_end(page)
    expect(page.get_by_role("timer")).to_have_text("0:00")
    go_to(page, 2)
    expect(page.get_by_role("timer")).to_have_text("0:03")
    page.get_by_label("What were you thinking?").fill("Water first.")
    page.keyboard.press("Enter")
    finish(page)
    comments = query(site, "SELECT start, text FROM studies_note WHERE round_id IS NOT NULL")
    assert comments == [(2, "Water first.")]
