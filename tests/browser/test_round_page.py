"""What a round's page tells its player: whether it counts, is stored, or can go on at all."""

import pytest
from django.utils import translation
from playwright.sync_api import expect

from tests.support.game import middle, phone, rigged, start, tap_start, wait
from tests.support.pages import press
from tests.support.site import Site
from tests.support.studies import STUDY, edited

OWN_PAGE = "Your consent and your data"
LEAVE = "dispatchEvent(new Event('blur')); rig.frame(1)"
# While `cut` is set, no key leaves the page.
CUTTABLE = """{
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    window.socket = this;
    if (!window.cut) send.call(this, text);
  };
}"""
BEFORE_PLAY = STUDY[STUDY.index("    - type: questionnaire") : STUDY.index("    - type: play")]
FIRST_STEPS = {
    "small": "",
    "taught": "    - type: tutorial\n",
    "practised": "    - {type: play, id: try, practice: true, seconds: 5, difficulty: hard}\n",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("home")).running("serve", "--no-workers") as site:
        for slug, steps in FIRST_STEPS.items():
            named = ("slug: small", f"slug: {slug}\nlanguages: [en, de]")
            site.load(edited(named, (BEFORE_PLAY, steps)), opened=["play"])
        yield site


@pytest.fixture
def join(server, new_page):
    def join(slug="small", **options):
        page = rigged(new_page, f"{server.url}/s/{slug}/play/", CUTTABLE, **options)
        page.on("dialog", lambda dialog: dialog.accept())
        for box in page.get_by_role("checkbox").all():
            box.check()
        page.locator("button.primary").click()
        page.wait_for_selector(".game-button", state="attached")
        return page

    return join


def play_out(page, key="ArrowLeft", ticks_a_frame=1):
    page.keyboard.down(key)
    # Bounded, since nothing could interrupt it if the game broke down.
    frames = "async n => { for (let i = 0; i < 9999 && !rig.world?.over; i++) await rig.frame(n) }"
    page.evaluate(frames, ticks_a_frame)
    page.keyboard.up(key)
    return page.locator(".game-result")


def kept_keys(page):
    return page.evaluate("Object.values(localStorage).filter(each => each.includes('hashes'))")


def own_page_of(page):
    return page.locator("body > footer a").evaluate("link => link.href")


def erase(page, own_page):
    page.goto(own_page + "withdraw/")
    page.locator("button.danger").click()
    page.wait_for_selector("button.danger", state="detached")


def test_a_player_learns_at_once_that_an_interrupted_round_no_longer_counts(join):
    page = start(join())
    page.evaluate(LEAVE)
    expect(page.locator(".game-card")).to_contain_text("no longer counts")
    expect(page.locator(".game-card")).to_contain_text("another try")
    expect(play_out(start(page))).to_contain_text("does not count, because it was interrupted")
    press(page, "Continue")

    expect(page.get_by_text("here is a new one")).to_be_visible()
    start(page).evaluate(LEAVE)
    expect(page.locator(".game-card")).to_contain_text("no longer counts")
    expect(page.locator(".game-card")).not_to_contain_text("another try")


@pytest.mark.parametrize(
    ("how", "reason"),
    [({}, None), ({"ticks_a_frame": 2}, "too slowly"), ({"key": "KeyX"}, "did not move")],
)
def test_the_result_says_why_a_round_does_not_count(join, how, reason):
    result = play_out(start(join()), **how).inner_text()
    assert reason in result if reason else "count" not in result


def test_practice_is_not_said_to_stop_counting(join):
    page = start(join("practised"))
    page.evaluate(LEAVE)
    expect(page.locator(".game-card")).to_contain_text("Paused")
    assert "count" not in page.locator("main").inner_text()
    assert "count" not in play_out(start(page)).inner_text()


def test_nothing_is_called_kept_while_keys_wait_from_before_a_reload(join):
    page = start(join())
    wait(page, 15)
    page.wait_for_function(
        "() => !Object.values(localStorage).join().includes('hashes')", polling=50
    )
    page.evaluate("window.cut = true")
    wait(page, 15)
    page.add_init_script("window.cut = !sessionStorage.mended")
    page.reload()
    expect(page.get_by_text("Saving…")).to_be_visible()
    assert "kept" not in page.locator("main").inner_text()
    page.evaluate("sessionStorage.mended = true; window.cut = false; socket.close()")
    expect(page.get_by_text("What you played is kept")).to_be_visible()
    assert "visit.key=" in page.url


def test_a_round_is_not_called_stored_while_a_note_waits(join):
    page = start(join())
    page.route("**/notes/", lambda route: route.abort())
    page.evaluate("rig.send({ url: '/notes/', token: '', note: { key: 'earlier' } })")
    play_out(page, ticks_a_frame=15)
    expect(page.get_by_role("button", name="Continue")).to_be_enabled()
    assert "stored" not in page.locator("main").inner_text()
    page.route("**/notes/", lambda route: route.fulfill(status=204))
    expect(page.get_by_text("Your round is stored.")).to_be_visible()


@pytest.mark.parametrize("slug", ["taught", "small"])
def test_the_link_to_ones_own_page_is_in_view_beside_the_game(join, slug):
    page = start(join(slug, viewport={"width": 1280, "height": 720}))
    link = page.get_by_role("link", name=OWN_PAGE)
    assert link.count() == 1
    page.evaluate("rig.frame(0)")
    expect(link).to_be_in_viewport(ratio=1)
    page.goto(page.url.partition("?")[0])
    page.locator("summary:visible", has_text=OWN_PAGE).click()
    expect(page.locator("body > footer")).to_contain_text("Your participant id")
    assert "/my/" not in page.content()


@pytest.mark.parametrize(("slug", "size"), [("taught", (844, 390)), ("small", (360, 640))])
def test_on_a_phone_the_link_takes_two_taps_so_that_a_slip_spoils_nothing(join, slug, size):
    page = tap_start(join(slug, **phone(*size)))
    assert page.locator(".game-menu summary").is_visible()
    assert not page.evaluate("rig.overlap('.game-menu summary', '.game-hud > *, .game-side')")
    page.touchscreen.tap(*middle(page, ".game-menu summary"))
    wait(page, 5)
    assert page.evaluate("rig.world.tick") == 5
    with page.context.expect_page() as opened:
        page.touchscreen.tap(*middle(page, ".game-menu a"))
    expect(opened.value.get_by_role("link", name="Withdraw")).to_be_visible()


def is_closed(page):
    expect(page.locator("#erased")).to_be_visible()
    assert page.locator("main").is_hidden()
    assert kept_keys(page) == []


@pytest.mark.parametrize("learns_by", ["sending", "reconnecting", "coming back", "another tab"])
def test_an_open_round_stops_and_says_so_when_its_player_is_erased(join, new_page, learns_by):
    page = start(join(locale="de"))
    page.evaluate("window.cut = true")
    wait(page, 15)
    assert kept_keys(page)
    other = page.context.new_page() if learns_by == "another tab" else new_page("about:blank")
    erase(other, own_page_of(page))
    page.evaluate(
        {
            "sending": "window.cut = false; rig.pass(15)",
            "reconnecting": "socket.close()",
            "coming back": "dispatchEvent(new Event('focus'))",
            "another tab": "",
        }[learns_by]
    )
    is_closed(page)
    with translation.override("de"):
        expect(page.locator("#erased h1")).to_have_text(
            translation.gettext("This page has been closed")
        )
    tick = page.evaluate("rig.world.tick")
    page.keyboard.press("Enter")
    wait(page, 45)
    assert (page.evaluate("rig.world.tick"), kept_keys(page)) == (tick, [])


def test_keys_left_by_a_closed_tab_go_with_their_player(join):
    page = start(join())
    page.evaluate("window.cut = true")
    wait(page, 30)
    own_page = own_page_of(page)
    page.goto(own_page)
    assert kept_keys(page)
    erase(page, own_page)
    page.wait_for_load_state()
    assert kept_keys(page) == []


def test_a_proxys_own_404_is_not_taken_for_an_erasure(join):
    page = start(join())
    page.evaluate("window.cut = true")
    wait(page, 15)
    page.route("**/runs/*/", lambda route: route.fulfill(status=404, body="No such backend"))
    for _ in range(2):
        with page.expect_event("requestfinished"):
            page.evaluate("dispatchEvent(new Event('focus'))")
    assert page.locator("main").is_visible()
    assert kept_keys(page)


def test_a_round_that_another_tab_gave_up_stops_at_once(join):
    page = start(join())
    wait(page, 15)
    page.wait_for_function(
        "() => !Object.values(localStorage).join().includes('hashes')", polling=50
    )
    other = page.context.new_page()
    other.goto(page.url)
    press(other, "Continue")
    expect(other.get_by_text("here is a new one")).to_be_visible()
    wait(page, 15)
    expect(page.get_by_text("could not be saved from this tab")).to_be_visible()
    assert page.locator(".game").is_hidden()
    page.get_by_role("link", name="Continue").click()
    expect(page.get_by_text("here is a new one")).to_be_visible()
    assert "visit.key=" in page.url


def test_keys_that_wait_across_an_upgrade_are_delivered(join):
    page = start(join())
    page.evaluate("window.cut = true")
    wait(page, 15)
    [keys] = kept_keys(page)
    page.evaluate(
        """keys => {
            localStorage.clear();
            localStorage[`lookalike:${new URL(socket.url).pathname}`] = keys;
        }""",
        keys,
    )
    page.reload()
    expect(page.get_by_text("already begun")).to_be_visible()
    assert kept_keys(page) == []
