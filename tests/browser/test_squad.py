"""A person beside agents in a real browser, in a match that ends long before its time."""

from itertools import cycle

import pytest
from playwright.sync_api import expect

from studies.models import Match
from tests.support.live import live_study
from tests.support.pages import FEWER_PIXELS, consent, press
from tests.support.room import serving
from tests.support.site import wait_for
from tests.support.studies import work

pytestmark = pytest.mark.chromium(FEWER_PIXELS)

OVERRUN = """challenge: defend
      defenders: 3
      levels: [courtyard]
      agents: [patroller+hands]
      raiders: {extra_raiders: 10, guard_speed: 150, guard_fire_rate: 600, guard_sight: 2700}
      delay_ms: 1000"""


def test_a_match_ends_when_the_shelter_falls(transactional_db, monkeypatch, new_page):
    study = live_study(
        ("agents: [greedy]", OVERRUN), ("rounds: 2", "rounds: 1"), ("seconds: 5", "seconds: 300")
    )
    with serving(monkeypatch, countdown=3) as address:
        url = address + study.phases.get().get_absolute_url()
        page = consent(new_page(url, viewport={"width": 640, "height": 560}))
        press(page, "I am ready")
        keys = cycle(("ArrowLeft", "ArrowUp", "Space", "ArrowRight"))
        wait_for(
            lambda: page.keyboard.press(next(keys), delay=300) or page.is_visible("#leaving"),
            every=0.1,
        )
        expect(page.locator("#game")).to_contain_text("shelter has fallen")
        press(page, "Continue")
        expect(page.get_by_text("Your completion code")).to_be_visible()

    work()
    match = Match.objects.get()
    # No flag says that the browser's hashes differ from the replay's.
    assert (match.state, match.flags) == ("over", [])
    run = match.seats.get(source="human").run
    assert (run.state, run.problem, run.score["shelter_health"]) == ("checked", "", 0)
    assert (match.ended_at - match.starts_at).total_seconds() < run.score["seconds"] + 15
    assert all(keys.strip("0") for keys in (run.keys, *run.log["others"]))
