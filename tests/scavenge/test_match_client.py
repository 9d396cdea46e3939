"""What a live match looks like in the browser, on bad lines. Node plays it: see match.mjs."""

import json
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import agents
from scavenge.challenges import CHALLENGES
from scavenge.keys import decode, encode
from scavenge.recording import record, replay, verify
from scavenge.rules import TILE
from scavenge.score import score
from tests.support import feint

USUAL = CHALLENGES["together"].setup(0, seed=1)
SETUP = replace(USUAL, rules=replace(USUAL.rules, seconds=15))
# In tiles a frame, at 60 frames a second.
RUNNING = SETUP.rules.top_speed / TILE / 2
# In milliseconds, so that they fall at every phase of a tick.
TAPS = list(range(1000, 13000, 607))
MISHAPS = {
    "none": {},
    "slow line": {"oneWay": 300},
    "stall": {"stall": [4000, 5000]},
    "cut": {"cut": [4000, 5500]},
    "hidden": {"hidden": [4000, 9000]},
    "reload": {"reload": 8000},
    "overload": {"queue": 5000},
    "sleep": {"sleep": 3000},
}


@pytest.fixture(scope="module")
def matches(node):
    solo = agents.play("greedy", replace(SETUP, goal="scavenge"), 1).keys
    team = agents.play_team(["greedy", "reference"], SETUP, 1).keys_by_seat
    asked = {name: {"keys": team, **mishap} for name, mishap in MISHAPS.items()}
    # Seat 0 follows two ticks behind, so it reaches for an item that has just been taken.
    asked["race"] = {"keys": [b"\0\0" + solo[:-2], solo]}
    asked["taps"] = {"keys": [bytes(len(solo))] * 2, "taps": TAPS}
    asked["feint"] = {"setup": feint.SETUP, "keys": [bytes(len(keys := feint.keys())), keys]}
    for each in asked.values():
        setup = each.get("setup", SETUP)
        each |= {"setup": setup.for_browser(), "keys": [*map(encode, each["keys"])]}
    command = [node, Path(__file__).with_name("match.mjs")]
    printed = subprocess.check_output(command, input=json.dumps(asked), text=True, timeout=120)
    return json.loads(printed)


def recording_of(pages):
    return record(SETUP, [decode(page["log"]) for page in pages])


def column(page, name):
    return np.array([frame[name] for frame in page["frames"]])


def steps(page, seat):
    return np.linalg.norm(np.diff(column(page, "places")[:, seat], axis=0), axis=1)


def shown(page, *kinds):
    events = (event for event in page["events"] if event["kind"] in kinds)
    return sorted((event["kind"], event["seat"], *event["items"]) for event in events)


@pytest.mark.parametrize("mishap", [*MISHAPS, "race"])
def test_both_pages_report_the_servers_hashes_and_end_on_its_picture(matches, mishap):
    recording = recording_of(matches[mishap])
    world = verify(recording)
    for page in matches[mishap]:
        assert page["hashes"] == {str(30 * n): h for n, h in enumerate(recording.hashes, 1)}
        last = page["frames"][-1]
        assert (page["ending"], last["score"]) == ("over", score(world).weight)
        places = [(seat.avatar.x / TILE, seat.avatar.y / TILE) for seat in world.seats]
        assert np.allclose(last["places"], places)
        assert np.diff(column(page, "score")).min() == np.diff(column(page, "seen")).min() == 0


def test_keys_are_late_only_for_as_long_as_the_line_is_down(matches):
    late = {name: [page["late"] for page in pages] for name, pages in matches.items()}
    assert late["none"] == late["slow line"] == [0, 0]
    assert late["hidden"][0] <= 6
    assert 20 <= late["stall"][0] <= 30
    assert 35 <= late["cut"][0] <= 75
    assert late["reload"][0] <= 12
    assert late["sleep"][0] <= 6 * 30
    assert not any(other for _, other in late.values())


def test_only_the_player_whose_keys_were_lost_is_told_and_not_for_long(matches):
    stalled, other = (column(page, "now")[column(page, "stumbled")] for page in matches["stall"])
    assert 5000 <= stalled.min() < stalled.max() < 8000
    assert not other.size


def test_ones_own_avatar_answers_in_the_next_frame(matches):
    page = matches["taps"][0]
    # Step n leads to frame n + 1.
    next_frames = np.searchsorted(column(page, "now"), TAPS)
    assert steps(page, 0)[next_frames - 2].max() < 1e-6
    assert steps(page, 0)[next_frames - 1].min() > 0.01


def test_the_clock_is_the_referees(matches):
    for page in matches["stall"]:
        now, time = column(page, "now"), column(page, "time")
        assert np.abs(time / 30 * 1000 - now)[now > 0].max() < 30


@pytest.mark.parametrize("mishap", ["none", "stall", "cut", "race"])
def test_no_avatar_ever_jumps(matches, mishap):
    # Twice the speed, on a clock that may be catching up.
    most = 1.25 if mishap == "none" else 2.11
    for page in matches[mishap]:
        for seat in (0, 1):
            assert 0.9 * RUNNING < steps(page, seat).max() < most * RUNNING


def test_a_teammate_is_drawn_only_where_they_have_really_been(matches):
    pages = matches["stall"]
    avatars = (world.seats[1].avatar for world in replay(recording_of(pages)))
    path = np.array([(avatar.x / TILE, avatar.y / TILE) for avatar in avatars])
    drawn = column(pages[0], "places")[:, 1]
    assert np.linalg.norm(drawn[:, None] - path, axis=2).min(axis=1).max() <= RUNNING * 1.01


def test_each_pickup_and_delivery_is_shown_once_and_no_item_comes_back(matches):
    happened = verify(recording_of(matches["none"])).events
    expected = sorted(
        (e.kind, e.seat, *e.items) for e in happened if e.items and e.kind != "refuse"
    )
    assert {each[:2] for each in expected} >= {("pickup", 0), ("pickup", 1), ("deliver", 0)}
    for seat, page in enumerate(matches["none"]):
        lost = {("pickup", seat, item) for _, _, item in shown(page, "beaten")}
        each_shown = shown(page, "pickup", "deliver")
        won = [
            (kind, 1 - by, *item) if (kind, by, *item) in lost else (kind, by, *item)
            for kind, by, *item in each_shown
        ]
        assert sorted(won) == expected
    for page in (*matches["none"], *matches["race"]):
        assert np.diff(column(page, "lying")).max() == 0


def test_a_pickup_that_the_teammate_won_is_shown_as_that(matches):
    first = next(e for e in verify(recording_of(matches["race"])).events if e.kind == "pickup")
    loser, winner = matches["race"]
    assert (first.seat, shown(winner, "beaten")) == (1, [])
    assert ("beaten", 0, *first.items) in shown(loser, "beaten")
    assert ("pickup", 1, *first.items) not in shown(loser, "pickup")


def test_a_reloaded_page_does_not_play_the_past_again(matches):
    reloaded, other = matches["reload"]
    assert 0 < len(shown(reloaded, "pickup")) < len(shown(other, "pickup")) - 2


def test_the_last_picture_has_all_that_the_result_counts(matches):
    *_, world = replay(recording_of(matches["slow line"]))
    saved = [index for event in world.events if event.kind == "deliver" for index in event.items]
    last = {"tick": world.tick, "score": sum(world.items[index].weight for index in saved)}
    assert [page["last"] for page in matches["slow line"]] == [last, last]


def test_a_page_goes_on_sending_keys_through_an_end_that_is_taken_back(matches):
    page, _ = matches["feint"]
    over = column(page, "over")
    assert over.any() and not over[-1]
    assert page["late"] == 0
