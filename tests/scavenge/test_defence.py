"""The rules of `defend`. test_differential.py holds the browser's engine to the same."""

import json
from collections import Counter
from dataclasses import asdict, replace
from random import Random

import pytest

from scavenge.challenges import CHALLENGES
from scavenge.guards import CHASE
from scavenge.keys import LEFT, RIGHT, USE
from scavenge.level import Level
from scavenge.level_file import LevelError, parse_level
from scavenge.looks import looks_of
from scavenge.measures import totals
from scavenge.recording import Recorder, RecordingError, record, verify
from scavenge.recording_file import dumps, loads
from scavenge.rule_bounds import RULE_BOUNDS, rules_from
from scavenge.rules import TILE, TUNABLE_RAIDERS, Rules
from scavenge.score import score
from scavenge.setup import Setup
from scavenge.versions import new_world
from scavenge.view import Observer
from tests.scavenge.sandbox import logged, random_keys, walled

DEFEND = CHALLENGES["defend"]
PAIR = replace(DEFEND.rules, defenders=2, waves=1, extra_raiders=0)
# The raiders pass the defenders on their way, or never meet them.
IN_THE_WAY, HIDDEN = ["S........@.........!"], ["S.......!", ".########", "........@"]


def setup_of(rows, **rules):
    return Setup("defend", Level("sandbox", "outpost", walled(rows)), replace(PAIR, **rules), 1)


def played(world, *keys, until=lambda: False):
    while not (world.over or until()):
        world.step(*keys)
    return world


def facing_the_entrance(**rules):
    world = new_world(setup_of(IN_THE_WAY, **rules))
    return played(world, RIGHT, RIGHT, until=lambda: world.avatar.heading == 0)


def test_unopposed_raiders_bring_the_shelter_down_in_seventeen_hits():
    world = played(new_world(setup_of(HIDDEN)), 0, 0)
    assert world.defeated and world.tick < world.rules.last_tick
    assert Counter(event.seat for event in logged(world, "breach")) == {0: 17, 1: 17}
    assert (score(world).completion, score(world).points, score(world).full) == (0, 0, 0)


def test_a_shelter_that_stands_when_the_time_runs_out_is_a_win():
    world = played(new_world(setup_of(HIDDEN, seconds=6)), 0, 0)
    assert 0 < world.shelter_health < 17 and not world.achieved
    assert (score(world).completion, score(world).points, score(world).full) == (1, 10, 10 / 16)


def test_waves_grow_and_the_seed_picks_their_entrances():
    one, other = (new_world(DEFEND.setup(0, seed)).arrivals for seed in (1, 2))
    assert Counter(each.wave for each in one) == {1: 5, 2: 7, 3: 9}
    assert {len({each.entrance for each in one if each.wave == wave}) for wave in (1, 2, 3)} == {2}
    assert [each.entrance for each in one] != [each.entrance for each in other]


def test_raiders_that_would_come_after_the_end_are_not_counted():
    setup = replace(DEFEND.setup(0, 1), rules=replace(DEFEND.rules, seconds=10))
    assert len(new_world(setup).arrivals) == 5


@pytest.mark.parametrize(
    ("rules", "strikes"),
    [({}, 4), ({"double_damage": 1}, 2), ({"double_damage": 1, "ally_distance": 0}, 4)],
)
def test_double_damage_needs_its_rule_and_an_ally_nearby(rules, strikes):
    world = facing_the_entrance(reach=3 * TILE, **rules)
    world.step(RIGHT, 0)
    played(world, USE, 0, until=lambda: logged(world, "down"))
    assert len(logged(world, "strike")) + 1 == strikes


def test_downing_the_last_raider_ends_the_run_with_its_points():
    world = played(facing_the_entrance(reach=3 * TILE), USE, USE)
    assert world.achieved and world.tick < world.rules.last_tick
    assert (score(world).points, score(world).full, score(world).collection) == (16, 1, 1)


def test_a_strike_reaches_only_ahead():
    world = new_world(setup_of(IN_THE_WAY, reach=3 * TILE, seconds=12))
    played(world, LEFT, LEFT, until=lambda: world.avatar.heading == 8)
    played(world, USE, USE, until=lambda: logged(world, "fall"))
    assert logged(world, "hit") and not logged(world, "strike")


def test_a_raider_that_is_struck_turns_from_the_shelter():
    world = new_world(setup_of(["S....!..@"], guard_angle=20))
    played(world, 0, 0, until=lambda: logged(world, "breach"))
    assert all(raider.state != CHASE for raider in world.raiders)
    played(world, LEFT | USE, 0, until=lambda: logged(world, "strike"))
    assert [raider.state for raider in world.raiders if raider.health < 4] == [CHASE]


def test_one_who_falls_lies_still_costs_ten_points_and_gets_up_whole():
    recorder = Recorder(setup_of(IN_THE_WAY, health=2, fallen_ticks=30, shelter_health=99))
    world = recorder.world
    while not logged(world, "fall"):
        recorder.step(0, 0)
    seat = logged(world, "fall")[0].seat
    fallen, keys = world.defenders[seat], [LEFT | USE if each == seat else 0 for each in (0, 1)]
    place = fallen.avatar.x
    assert (score(world).points, score(world).full) == (-10, 0)
    for _ in range(30):
        assert not (fallen.health or fallen.recovery)
        recorder.step(*keys)
    assert (fallen.avatar.x, fallen.health) == (place, 2)
    measured = totals(recorder.recording().of_seat(seat))
    # Its one strike is as it gets up.
    assert (measured["falls"], measured["damage"], measured["strikes"]) == (1, 2, 1)


def test_a_new_wave_heals_those_who_stand():
    world = new_world(setup_of(HIDDEN, waves=2, wave_seconds=1))
    played(world, 0, 0, until=lambda: world.wave == 1)
    hurt, fallen = world.defenders
    hurt.health, fallen.health, fallen.held_for = 3, 0, 99
    played(world, 0, 0, until=lambda: world.wave == 2)
    assert (hurt.health, fallen.health) == (15, 0)


def test_a_bump_costs_a_tenth_of_a_point():
    world = new_world(setup_of(HIDDEN))
    played(world, RIGHT, 0, until=lambda: world.tick == 30)
    assert (score(world).bumps, score(world).points) == (1, -0.1)


def test_a_swing_slows_its_defender():
    world = new_world(setup_of(IN_THE_WAY))
    played(world, LEFT, LEFT | USE, until=lambda: world.tick == 30)
    assert [each.avatar.speed for each in world.defenders] == [150, 105]


@pytest.mark.parametrize(("rule", "apart", "tiles"), [(0, False, 6), (1, False, 9), (1, True, 6)])
def test_further_sight_needs_its_rule_and_an_ally_nearby(rule, apart, tiles):
    world = facing_the_entrance(further_sight=rule)
    played(world, 0, LEFT * apart, until=lambda: world.tick == 50)
    own = world.defenders[0]
    ahead = [step for step in range(11) if own.in_sight(own.avatar.x + step * TILE, own.avatar.y)]
    assert max(ahead) == tiles


@pytest.mark.parametrize("rule", [0, 1])
def test_a_trail_shows_to_the_allies_and_fades_behind(rule):
    world = new_world(setup_of(IN_THE_WAY, trails=rule, trail_tiles=3))
    played(world, 0, LEFT, until=lambda: world.tick == 50)
    assert Observer(world, 0).look().siege.trails == rule * 0b111 << world.defenders[1].cell


def test_a_view_holds_the_whole_map_but_only_the_raiders_in_sight():
    world = new_world(setup_of(HIDDEN))
    view = Observer(played(world, 0, 0, until=lambda: world.shots)).look()
    assert view.tiles == world.level.kinds and view.siege.wave == 1
    assert world.raiders and not (view.guards or view.beams or view.shots)


def test_a_copy_goes_on_as_the_original_does_and_leaves_it_alone():
    setup = replace(DEFEND.setup(0, 3), rules=replace(DEFEND.rules, trails=1, further_sight=1))
    keys = [*zip(*(random_keys(Random(seat), 420) for seat in range(4)), strict=True)]
    world = new_world(setup)
    for held in keys[:300]:
        world.step(*held)
    twin, before = world.copy(), world.hash()
    assert world.raiders
    for held in keys[300:]:
        twin.step(*held)
    assert world.hash() == before
    for held in keys[300:]:
        world.step(*held)
    assert (world.hash(), world.events) == (twin.hash(), twin.events)


@pytest.mark.parametrize("end", [0, 1])
def test_it_plays_and_is_stored_at_the_bounds_of_every_rule(end):
    values = {name: bounds[end] for name, bounds in RULE_BOUNDS.items()}
    rules = rules_from(values | {"scouting_seconds": 0, "seconds": 6})
    setup = replace(DEFEND.setup(1, 1), rules=rules)
    recording = record(setup, [random_keys(Random(seat), 180) for seat in range(setup.seats)])
    assert verify(loads(dumps(recording), DEFEND.levels)).arrived
    assert len(set(looks_of(setup))) == setup.seats == (2, 6)[end]


def test_a_search_stays_within_the_bounds_and_around_the_defaults():
    for name, (low, high) in TUNABLE_RAIDERS.items():
        least, most = RULE_BOUNDS[name]
        assert least <= low <= getattr(DEFEND.rules, name) <= high <= most


def test_its_rules_stay_out_of_other_goals():
    assert rules_from(asdict(Rules())) == Rules() and "defenders" not in asdict(Rules())
    fields = json.loads(dumps(record(CHALLENGES["houses"].setup(0, 1), [b""])))
    fields["rules"]["trails"] = 1
    with pytest.raises(RecordingError, match="trails is a rule of defend"):
        loads(json.dumps(fields), CHALLENGES["houses"].levels)


@pytest.mark.parametrize(
    ("setting", "row", "message"),
    [
        ("outpost", "S.@..", "raiders have no way in"),
        ("outpost", "..@.!", "there is no shelter"),
        ("outpost", "S.@#!", "row 2, column 6: this entrance is walled off"),
        ("outpost", "S#S@!", "row 2, column 2: this part of the shelter cannot be reached"),
        ("outpost", "S@--!", "only a compound has guards, and this is an outpost"),
        ("compound", "S.@.!", "only an outpost has entrances, and this is a compound"),
    ],
)
def test_a_level_that_raiders_cannot_use_says_why(setting, row, message):
    with pytest.raises(LevelError, match=message):
        parse_level("\n".join([f"setting: {setting}", *walled([row])]), "mine")
