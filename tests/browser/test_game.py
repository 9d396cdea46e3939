"""The game on every device. Time passes only when a test says so: see game_rig.js."""

import re
from dataclasses import replace
from itertools import groupby

import pytest
from playwright.sync_api import expect

import agents
from scavenge.challenges import CHALLENGES
from scavenge.items import LYING
from scavenge.keys import DOWN, LEFT, RIGHT, UP, USE, decode
from scavenge.recording import Recorder, record, replay, verify
from scavenge.rules import ADVANTAGES
from scavenge.score import score
from tests.support.game import hold, middle, phone, rigged, start, tap_start, wait, walk_to
from tests.support.pages import consent, press
from tests.support.site import ROOT, Site
from tests.support.studies import edited


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("home")).running("serve", "--no-workers") as site:
        yield site


@pytest.fixture
def visit(server, new_page):
    return lambda path, **options: rigged(new_page, server.url + path, **options)


def play_reported(visit, **options):
    page = visit("/play/houses/", **options)
    page.wait_for_selector(".game-button", state="attached")
    page.evaluate("rig.playReported()")
    return page


def report(page):
    wait(page, 150)
    return page.evaluate("rig.result.then(({ device }) => [device, rig.flags])")


@pytest.mark.parametrize("name", ["houses", "shopping-list", "explore", "hunt", "search", "sneak"])
def test_each_goal_played_by_keyboard_ends_as_it_does_on_the_server(visit, name):
    usual = CHALLENGES[name].setup(0, seed=1)
    setup = replace(usual, rules=replace(usual.rules, scouting_seconds=0))
    keys = agents.play("nearest", setup, 1).keys[:240]
    page = start(visit(f"/play/{name}/?seed=1&difficulty=hard"))
    hold(page, *((held, len(list(ticks))) for held, ticks in groupby(keys)))
    wait(page, setup.rules.last_tick - len(keys))

    recorder = Recorder(setup)
    for held in keys.ljust(setup.rules.last_tick, b"\0"):
        recorder.step(held)
    assert page.evaluate("rig.world.hash()") == recorder.world.hash()
    expect(page.locator(".game-result")).to_contain_text("Play again")
    assert (page.context.cookies(), page.evaluate("localStorage.length + rig.notes")) == ([], 0)


@pytest.mark.parametrize(("width", "height"), [(390, 844), (844, 390)])
def test_two_thumbs_play_without_moving_the_page(visit, width, height):
    page = play_reported(visit, **phone(width, height))
    expect(page.locator(".game-keys:visible")).to_contain_text("Stick")
    tap_start(page)
    session = page.context.new_cdp_session(page)

    def touch(kind, *points):
        fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        return wait(page, 3)

    (x, y), use = middle(page, ".game-stick"), middle(page, ".game-use")
    assert not page.evaluate("rig.overlap('.game-view, .game-overview', '.game-stick, .game-use')")
    assert touch("touchStart", (x, y)) == 0
    assert touch("touchMove", (x + 50, y)) == RIGHT
    assert touch("touchStart", (x + 50, y), use) == RIGHT | USE
    assert touch("touchMove", (x - 60, y - 60), (use[0], use[1] - 90)) == LEFT | UP | USE
    assert touch("touchEnd") == 0
    assert page.evaluate("[scrollX, scrollY, visualViewport.scale, rig.flags]") == [0, 0, 1, []]
    page.locator(".game-use").dispatch_event("touchstart")
    assert report(page) == ["touch", ["synthetic"]]


def test_a_gamepad_starts_steers_and_resumes(visit):
    page = play_reported(visit)

    def pad(axes=(0, 0), buttons=()):
        state = {"axes": axes, "buttons": [{"pressed": at in buttons} for at in range(17)]}
        page.evaluate("state => { Object.assign(rig.pad, state); return rig.frame(0) }", state)

    start(page, lambda: pad(buttons=[0]))
    assert wait(page, 1) == 0
    for state, keys in [
        ({"axes": (0.2, 0.1)}, 0),
        ({"axes": (-0.7, 0.7)}, LEFT | DOWN),
        ({"buttons": [12, 0]}, UP | USE),
        ({}, 0),
    ]:
        pad(**state)
        assert wait(page, 10) == keys
    page.evaluate("dispatchEvent(new Event('blur'))")
    wait(page, 1)
    expect(page.locator(".game-keys:visible")).to_contain_text("Left stick")
    start(page, lambda: pad(buttons=[9]))
    hold(page, (RIGHT, 3))
    assert report(page) == ["gamepad", ["paused"]]


def test_a_gamepad_of_unknown_mapping_steers_nothing_and_is_said_not_to(visit):
    page = play_reported(visit)
    # As a wheel reports its pedals at rest.
    page.evaluate("Object.assign(rig.pad, { mapping: '', axes: [-1, 1] }) && rig.frame(0)")
    notice = page.get_by_text("This gamepad is not supported")
    assert not notice.is_visible()
    page.evaluate("rig.pad.buttons[0].pressed = true; rig.frame(0)")
    assert notice.is_visible()
    assert wait(start(page), 10) == 0
    assert report(page) == ["keyboard", []]


@pytest.mark.parametrize(
    ("letters", "shown"),
    [
        ("wasde", "←↑↓→WASD Space E"),
        ("zqsde", "←↑↓→ZQSD Space E"),
        (",aoe.", "←↑↓→,AOE Space ."),
        (None, "←↑↓→ Space"),
    ],
    ids=["qwerty", "azerty", "dvorak", "unknown"],
)
def test_keys_are_named_as_this_keyboard_has_them(visit, letters, shown):
    layout = [[f"Key{key}", letter] for key, letter in zip("WASDE", letters or "", strict=False)]
    keyboard = f"{{ getLayoutMap: async () => new Map({layout}) }}" if letters else "undefined"
    before = f"Object.defineProperty(navigator, 'keyboard', {{ value: {keyboard} }});"
    page = visit("/play/houses/", before=before)
    page.wait_for_selector(".game-button", state="attached")
    assert "".join(page.locator("kbd:visible").all_inner_texts()) == shown.replace(" ", "")


@pytest.mark.parametrize("path", ["/play/houses/", "/play/houses/tutorial/"])
@pytest.mark.parametrize("language", ["de", "es", "zh-CN"])
def test_no_hint_is_cut_off_on_a_phone(visit, path, language):
    scripts = ["hints.js", "tutorial/lessons.js"] if "tutorial" in path else ["hints.js"]
    source = "".join((ROOT / "static/js/game" / name).read_text() for name in scripts)
    hints = re.findall(r'gettext\("([^"]+[.!])"\)', source)
    page = tap_start(visit(path, locale=language, **phone(844, 390)))
    assert page.evaluate("django.gettext('Tap Use')") != "Tap Use"
    for width, height in (844, 390), (667, 375), (568, 320), (360, 640), (320, 568):
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("hints => rig.cutOff(hints)", hints) == [], (width, height)
        assert not page.evaluate("rig.overlap('.game-hint', '.game-stick, .game-use')")


def test_sound_is_not_offered_where_the_browser_has_none(visit):
    before = "delete window.AudioContext; localStorage['lookalike:sound-v1'] = 'true';"
    page = visit("/play/houses/?difficulty=hard", before=before)
    wait(start(page), 5)
    assert page.evaluate("rig.world.tick") == 5
    assert not page.locator(".game-sound").is_visible()


def test_sound_is_remembered_and_its_toggle_does_not_pause(visit):
    page = start(visit("/play/houses/?difficulty=hard"))
    press(page, "Sound")
    hold(page, (USE, 5))
    assert page.evaluate("rig.world.tick") == 5
    page.reload()
    expect(page.locator(".game-sound")).to_have_attribute("aria-pressed", "true")
    wait(start(page), 1)
    assert page.evaluate("rig.notes") == 2


def test_a_study_goes_on_only_after_every_skill_of_its_tutorial(server, visit):
    first = "    - type: questionnaire"
    server.load(edited((first, f"    - type: tutorial\n{first}")), opened=["play"])
    page = start(consent(visit("/s/small/play/")))
    lesson = page.locator(".game-lessons b")

    def then(name, *place, use=False):
        walk_to(page, *place)
        hold(page, (USE * use, 1), (0, 15))
        assert lesson.text_content() == name

    wait(page, 30)
    then("Walk", 3, 2)
    then("Look around", 6, 2)
    walk_to(page, 7, 5)
    then("Pick up", 11, 5)
    then("Fill the bag", 13, 5, use=True)
    then("Fill the bag", 17, 5, use=True)
    then("Deliver", 17, 2, use=True)
    walk_to(page, 15, 5)
    then("Take shelter", 3, 5, use=True)
    expect(page.get_by_role("button", name="Continue")).to_be_hidden()
    walk_to(page, 1, 5)
    wait(page, 60)
    press(page, "Continue")
    expect(page.get_by_text("Do you play?")).to_be_visible()


def test_small_loads_cannot_use_up_the_tutorials_supplies(visit):
    page = start(visit("/play/shopping-list/tutorial/"))
    wait(page, 1)
    for place in [(13, 2), (17, 2)]:
        for stop in [(7, 5), (15, 5), place, (15, 5), (3, 5)]:
            walk_to(page, *stop)
            hold(page, (USE * (stop in (place, (3, 5))), 1), (0, 13))
    assert page.evaluate("rig.world.delivered") == 2
    assert page.evaluate("rig.world.states") == [LYING] * 5
    assert page.locator(".game-lessons b").text_content() == "Fill the bag"


@pytest.mark.parametrize("goal", ["explore", "hunt", "search"])
def test_a_sweep_of_the_meadow_finishes_a_terrain_tutorial(visit, goal):
    page = start(visit(f"/play/{goal}/tutorial/"))
    wait(page, 30)
    assert not page.locator(".game-result").count()
    for place in [(3, 4), (11, 2), (15, 1), (17, 3), (16, 6), (14, 4), (12, 5), (4, 6)]:
        walk_to(page, *place)
        hold(page, (USE, 1), (0, 9))
    expect(page.locator(".game-result")).to_contain_text("You are ready")


def test_a_guard_hurts_but_cannot_end_the_tutorial(visit):
    page = start(visit("/play/sneak/tutorial/"))
    wait(page, 1)
    walk_to(page, 3, 3)
    walk_to(page, 7, 3)
    assert page.locator(".game-lessons b").text_content() == "Sneak out"
    walk_to(page, 12, 3)
    wait(page, 420)
    expect(page.locator(".game-hint")).to_contain_text("Spotted!")
    assert page.evaluate("rig.world.events.filter(({ kind }) => kind === 'hit').length") > 10
    walk_to(page, 17, 3)
    expect(page.locator(".game-result")).to_contain_text("You are ready")


def test_an_agent_is_watched_with_pause_speed_and_restart(visit):
    page = visit("/play/houses/watch/?agent=greedy")
    page.wait_for_selector(".game", state="attached")
    page.evaluate("rig.spy().then(() => rig.frame(0))")

    def tick_after(ticks):
        wait(page, ticks)
        return page.evaluate("rig.world.tick")

    assert tick_after(10) == 10
    press(page, "Pause")
    assert tick_after(10) == 10
    press(page, "Restart")
    page.get_by_label("Speed").select_option("8")
    page.evaluate("rig.frame(0)")
    assert tick_after(10) == 80
    wait(page, 260)
    ending = verify(agents.play("greedy", CHALLENGES["houses"].setup(0, 1), 1))
    assert page.evaluate("rig.world.hash()") == ending.hash()
    expect(page.locator(".game-result")).to_contain_text("The agent made it inside")


def test_a_scripted_teammate_works_beside_the_learner_and_ends_in_the_shelter(visit):
    page = start(visit("/play/together/tutorial/"))
    lesson = page.locator(".game-lessons b")
    wait(page, 30)
    assert page.evaluate("rig.world.seats[1].cell === rig.world.level.start")
    for place, then in [
        ((9, 4), "Split up"),
        ((15, 4), "Fill the bag"),
        ((17, 4), "Fill the bag"),
        ((17, 1), "Deliver"),
        ((17, 4), "Deliver"),
        ((9, 6), "Take shelter"),
    ]:
        walk_to(page, *place)
        hold(page, (USE, 1), (0, 15))
        assert lesson.text_content() == then
    assert page.locator(".game-hud").evaluate("hud => hud.scrollWidth - hud.clientWidth") <= 1
    walk_to(page, 9, 7)
    wait(page, 240)
    expect(page.locator(".game-result")).to_contain_text("You are ready")
    assert page.evaluate("rig.world.events.some((e) => e.seat === 1 && e.kind === 'deliver')")


def test_the_tutorials_raiders_wait_for_the_learner_and_cannot_win(visit):
    page = start(visit("/play/defend/tutorial/"))
    lesson = page.locator(".game-lessons b")
    wait(page, 90)
    walk_to(page, 10, 4)
    wait(page, 90)
    assert (lesson.text_content(), page.evaluate("rig.world.arrived")) == ("Strike", 0)
    hold(page, (USE, 1), (0, 400))
    assert (lesson.text_content(), page.evaluate("rig.world.arrived")) == ("Stop a raider", 2)
    assert page.evaluate("rig.world.events.filter(({ kind }) => kind === 'hit').length") > 15
    walk_to(page, 12, 4)
    hold(page, (USE, 75))
    assert lesson.text_content() == "Defend"
    hold(page, (USE, 600))
    expect(page.locator(".game-result")).to_contain_text("You are ready")


def test_a_defence_ends_with_the_servers_points(visit):
    page = visit("/play/defend/watch/?agent=patroller&partner=patroller&defenders=2&advantage=all")
    page.wait_for_selector(".game", state="attached")
    page.get_by_label("Speed").select_option("8")
    page.evaluate("rig.spy().then(() => rig.frame(0))")
    wait(page, 240)
    usual = CHALLENGES["defend"].setup(0, 1)
    rules = replace(usual.rules, defenders=2, **dict.fromkeys(ADVANTAGES, 1))
    keys = page.evaluate("JSON.parse(document.getElementById('game-data').textContent)")
    recording = record(replace(usual, rules=rules), [*map(decode, [keys["keys"], *keys["others"]])])
    ending = score(verify(recording))
    points = f"{ending.points:g}".replace("-", "\u2212")
    expect(page.locator(".game-total")).to_have_text(f"Team points: {points}")
    expect(page.locator(".game-points")).to_have_text(points)
    expect(page.get_by_role("meter", name="Shelter")).to_have_text(str(ending.shelter_health))


def test_a_teams_run_is_followed_and_replayed_from_the_second_seat(visit):
    page = visit("/play/together/watch/?agent=greedy&partner=reference")
    page.wait_for_selector(".game", state="attached")
    recording = agents.play_team(["greedy", "reference"], CHALLENGES["together"].setup(0, 1), 1)
    world = next(world for world in replay(recording) if world.tick == 90)
    bags = [[world.items[index].kind for index in seat.bag] for seat in world.seats]
    assert len(bags[0]) != len(bags[1])
    press(page, "Pause")
    page.evaluate("rig.spy().then(() => rig.showSecondSeat(90))")
    wait(page, 200)
    assert page.evaluate("rig.world.hash()") == world.hash()
    for shown in ("#followed", "#replayed"):
        assert page.locator(f"{shown} .game-filled").count() == len(bags[1])
