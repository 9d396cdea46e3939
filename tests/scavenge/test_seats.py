from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from agents.builtin.defending.patroller import Patroller
from agents.playing import SeatedAgent
from scavenge.challenges import CHALLENGES
from scavenge.keys import LEFT, RIGHT, USE
from scavenge.looks import looks_of
from scavenge.measures import first_move_seconds, totals
from scavenge.recording import Recorder, Recording, RecordingError, record, replay, verify
from scavenge.rules import TILE
from scavenge.score import score
from scavenge.team_measures import team_measures
from scavenge.view import Observer
from scavenge.world import World
from tests.scavenge.sandbox import random_keys, world_of


def pair_in(*rows, **more):
    return world_of(*rows, goal="together", **more)


def held(*holds):
    return b"".join(bytes([keys]) * ticks for keys, ticks in holds)


def test_neither_seat_has_an_advantage_or_is_in_the_others_way():
    """With no item to contest, each moves as it would alone, from either seat."""
    setup = CHALLENGES["together"].setup(0, 1)
    keys = [bytes(each & ~USE for each in random_keys(Random(n), 300)) for n in (1, 2)]

    def path(setup, keys_by_seat, seat):
        seats = (world.seats[seat] for world in replay(Recording.of_seats(setup, keys_by_seat)))
        return [each.numbers() for each in seats]

    alone = path(replace(setup, goal="scavenge"), keys[:1], 0)
    assert path(setup, keys, 0) == path(setup, keys[::-1], 1) == alone != path(setup, keys, 1)


def test_the_seed_gives_a_contested_item_to_one_seat_and_to_each_as_often():
    setup = pair_in("S@*", items=["radio"]).setup

    def winner(seed, wait):
        world = World(replace(setup, seed=seed))
        for keys in held((0, wait), (USE, 1)):
            world.step(keys, keys)
        [pickup] = world.events
        assert [len(seat.bag) for seat in world.seats] == [pickup.seat == 0, pickup.seat == 1]
        return pickup.seat

    assert 450 < sum(winner(seed, 0) for seed in range(1000)) < 550
    # Nor does one seed favour a seat throughout its game.
    assert 35 < sum(winner(7, wait) for wait in range(100)) < 65


def test_a_partner_shows_through_the_fog_but_lifts_none():
    world = pair_in("S.@" + "." * 20 + "*", items=["radio"])
    stays, goes = Observer(world, 0), Observer(world, 1)
    before = stays.look()
    for _ in range(150):
        world.step(0, RIGHT | USE)
    view, theirs = stays.look(), goes.look()
    [partner] = view.partners
    assert (partner.seat, partner.x, partner.bag) == (1, theirs.x, world.items)
    assert not view.seen >> partner.cell & 1
    assert view._replace(tick=0, partners=()) == before._replace(partners=())
    assert "pickup" in theirs.events and goes.briefing().seat == 1


@pytest.mark.parametrize(("second", "completion", "full"), [(LEFT, 1, 0.875), (0, 0, 0.625)])
def test_the_team_has_one_score_and_each_who_gets_in_earns_a_share(second, completion, full):
    setup = pair_in("S.@*.*", items=["grandpa", "water"], seconds=2).setup
    world = verify(record(setup, [held((USE, 1), (LEFT, 59)), held((second, 60))]))
    found = score(world)
    assert (found.collection, found.completion, found.full) == (0.75, completion, full)


def test_measures_are_by_seat_and_of_the_team():
    setup = pair_in("S.*@*+...", items=["grandpa", "water"], seconds=4).setup
    first = held((LEFT | USE, 1), (LEFT, 119))
    second = held((0, 30), (USE, 1), (LEFT, 89))
    recording = record(setup, [first, second])
    other = recording.of_seat(1)
    assert [totals(each)["weight"] for each in (recording, other)] == [3, 1]
    assert [first_move_seconds(each) for each in (recording, other)] == [0, 31 / 30]
    gaps = [abs(w.seats[0].avatar.x - w.seats[1].avatar.x) / TILE for w in replay(recording)]
    assert team_measures(recording) == {
        "share_of_haul": 0.75,
        "distance_apart": pytest.approx(sum(gaps) / 120),
        "seconds_in_same_room": 4,
        "rooms_shared": 1,
        # The first had walked off by the time that the second took the water.
        "contested_items": 1,
    }
    assert team_measures(other) == team_measures(recording) | {"share_of_haul": 0.25}

    apart = team_measures(record(setup, [held((RIGHT, 120)), held((0, 120))]))
    assert (apart["share_of_haul"], apart["rooms_shared"]) == (None, 0)
    assert 0.5 < apart["seconds_in_same_room"] < 1


def test_every_seats_keys_are_verified():
    setup = pair_in("S.@*", items=["radio"], seconds=1).setup
    recording = record(setup, [held((LEFT, 30)), held((RIGHT, 30))])
    for others, message in [
        ((held((0, 30)),), "after second 1 does not follow"),
        ((held((RIGHT, 29)),), "as many ticks, and they have 30 and 29"),
        ((held((32, 30)),), "from 0 to 31, not 32"),
        ((), "together has 2 seats, and there are keys for 1"),
    ]:
        with pytest.raises(RecordingError, match=message):
            verify(replace(recording, others=others))
    with pytest.raises(ValueError, match="the keys of 2 seats, not of 1"):
        World(setup).step(0)


def test_looks_differ_and_every_pair_is_dealt_as_often():
    dealt = Counter(looks_of(CHALLENGES["together"].setup(0, seed)) for seed in range(1200))
    assert len(dealt) == 12 and all(one != other for one, other in dealt)
    assert min(dealt.values()) > 70
    assert looks_of(CHALLENGES["houses"].setup(0, 5)) == (0,)


def test_a_defender_is_measured_against_the_nearest_ally_and_by_the_last_strike():
    usual = CHALLENGES["defend"].setup(0, 1)
    setup = replace(usual, rules=replace(usual.rules, defenders=3, waves=1))
    fighter = SeatedAgent(Patroller, (recorder := Recorder(setup)).world, 2, 1)
    while not recorder.world.over:
        recorder.step(0, 0, fighter.keys())
    idle, _, away = (team_measures(recorder.recording().of_seat(seat)) for seat in range(3))
    assert (idle["share_of_raiders"], away["share_of_raiders"]) == (0, 1)
    assert idle["distance_apart"] == 0 < away["distance_apart"]
    assert idle["seconds_near_ally"] > away["seconds_near_ally"] > 0
