"""A game that an operator added, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support import corridor
from tests.support.game import rigged
from tests.support.pages import FEWER_PIXELS
from tests.support.site import Site

pytestmark = pytest.mark.chromium(FEWER_PIXELS)

BREAKABLE = (
    "      tick++;",
    "      if (window.mustFail) throw new Error('on purpose');\n      tick++;",
)
CHECK = """
from replays.runs import check_run
check_run(run := Round.objects.latest("pk").run)
print(run.flags, len(run.keys), round(run.score["collection"] * 150))
"""
CAUSES = """
for round in Participant.objects.latest("consented_at").rounds.all():
    print(round.run.flags, round.run.problem)
"""
SENDS_NONSENSE = {
    "content_type": "text/javascript",
    "body": """export function play(_, __, { onTick }) {
        for (let tick = 0; tick < 45; tick++) onTick({ key: "ü" });
        return new Promise(() => {});
    }""",
}


def frames(page, count):
    """A tick each, or the run would be flagged as slow."""
    page.evaluate("async count => { while (count--) await rig.frame(1) }", count)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("home"))
    site.env["LOOKALIKE_GAMES"] = corridor.changed(site.home, *BREAKABLE, suffix=".js")
    with site.running("serve", "--no-workers"):
        site.load(corridor.STUDY, opened=["play"])
        yield site


@pytest.fixture
def walking(server, new_page):
    page = rigged(new_page, f"{server.url}/s/corridor/play/")
    for box in page.get_by_role("checkbox").all():
        box.check()
    page.locator("button.primary").click()
    expect(page.get_by_text("Walk to the far end")).to_be_visible()
    # The rig plays faster than the server would believe.
    server.python("Run.objects.filter(state='open').update(created_at='2000-01-01 00:00Z')")
    page.keyboard.down("ArrowRight")
    frames(page, 45)
    return page


def test_its_keys_are_stored_and_replay_to_what_the_player_saw(server, walking):
    frames(walking, 240)
    expect(walking.get_by_text("Your round is stored.")).to_be_visible()
    assert walking.locator("#game progress").evaluate("bar => bar.value") == 145
    assert server.python(CHECK) == "[] 240 145"
    walking.get_by_role("button", name="Continue").click()
    expect(walking.get_by_text("Thank you.")).to_be_visible()


def test_a_player_who_leaves_the_window_is_flagged_without_its_help(server, walking):
    walking.evaluate("dispatchEvent(new Event('blur'))")
    frames(walking, 240)
    expect(walking.get_by_text("Your round is stored.")).to_be_visible()
    expect(walking.get_by_text("because it was interrupted")).to_be_visible()
    assert server.python(CHECK) == "['paused'] 240 145"


def test_a_broken_game_fails_its_run_twice_and_then_the_player_goes_on(server, walking):
    def is_told_and_goes_on():
        expect(walking.get_by_text("The game ran into an error")).to_be_visible()
        walking.get_by_role("link", name="Continue").click()

    walking.on("dialog", lambda dialog: dialog.accept())
    walking.evaluate("window.mustFail = true")
    frames(walking, 15)
    walking.route("**/games/*", lambda route: route.fulfill(**SENDS_NONSENSE))
    is_told_and_goes_on()
    expect(walking.get_by_text("The last try was interrupted")).to_be_attached()
    is_told_and_goes_on()
    expect(walking.get_by_text("Thank you.")).to_be_visible()
    assert server.python(CAUSES).splitlines() == [
        "['failed'] The browser reported: Error: on purpose",
        "['failed'] The browser reported: the server did not accept the game's keys",
    ]


def test_serve_names_a_game_that_is_misspelt_or_missing(tmp_path):
    site = Site(tmp_path / "home")
    site.env["LOOKALIKE_GAMES"] = corridor.ORIGIN
    site.load(corridor.STUDY, opened=["play"])
    site.env["LOOKALIKE_GAMES"] = "coridor.py:Corridor"
    refused = site.manage("serve", "--port=0", check=False)
    assert refused.returncode and refused.stderr.startswith("The game coridor.py:Corridor cannot")
    del site.env["LOOKALIKE_GAMES"]
    with site.running("serve", "--no-workers"):
        assert "Nobody can join /s/corridor/play/: LOOKALIKE_GAMES lacks 'corridor'" in site.output
