from dataclasses import replace
from random import Random

import pytest

from scavenge.angles import UNIT, vector
from scavenge.cells import cells_of, centre
from scavenge.challenges import CHALLENGES
from scavenge.guard_map import guard_map_of
from scavenge.guards import CHASE, PATROL, RETURN
from scavenge.keys import RIGHT
from scavenge.level import Level
from scavenge.level_file import LevelError, parse_level
from scavenge.measures import measures
from scavenge.observation import FACING_EAST, GUARDS, RADIUS, THICKETS, observe
from scavenge.recording import Recorder
from scavenge.rule_bounds import RULE_BOUNDS
from scavenge.rules import TILE, TUNABLE
from scavenge.score import score
from scavenge.setup import Setup, misfit
from scavenge.view import Observer
from scavenge.world import World
from tests.scavenge.sandbox import hold, logged, walled

SNEAK = CHALLENGES["sneak"]


def setup_of(*rows, **rules):
    return Setup("sneak", Level("post", "compound", walled(rows)), replace(SNEAK.rules, **rules), 1)


def posted(*rows, **rules):
    """Every guard stands at the east end of its route, and looks east."""
    world = World(setup_of(*rows, **rules))
    for guard, route in zip(world.combat.guards, world.level.patrol_routes, strict=True):
        guard.x, guard.facing = (route[-1] % world.level.width) * TILE + TILE // 2, 0
    return world


@pytest.mark.parametrize(
    ("rows", "rules", "seen"),
    [
        (["--...@S"], {}, True),
        (["--....@S"], {}, False),
        (["--....@S"], {"guard_sight": 5 * TILE}, True),
        (["S@.--..."], {}, False),
        (["--.%.@S"], {}, False),
        (["--.#.@S"], {}, False),
        (["--.T.@S"], {}, True),
        (["--..S", ".....", "....@"], {}, False),
        (["--..S", ".....", "....@"], {"guard_angle": 80}, True),
    ],
)
def test_what_a_guard_sees(rows, rules, seen):
    world = posted(*rows, **rules)
    assert world.combat.guards[0].sees(world.avatar) == seen


def test_a_thicket_hides_the_player_and_not_the_guard():
    world = posted("--.%@S")
    world.avatar.x -= TILE
    assert not world.combat.guards[0].sees(world.avatar)
    assert len(Observer(posted("--.%@S")).look().guards) == 1
    assert not Observer(posted("--.#@S")).look().guards


@pytest.mark.parametrize("tiles_of_sight", [1, 4, 7])
def test_no_cone_that_falls_on_a_cell_is_overlooked(tiles_of_sight):
    level, length = CHALLENGES["sneak"].levels[1], tiles_of_sight * TILE
    guard_map, random, lit = guard_map_of(level), Random(1), 0
    cells = [*cells_of(level.reachable)]
    for _ in range(3000):
        cell, facing = random.choice(cells), random.randrange(360)
        x, y = (part + random.randrange(TILE) - TILE // 2 for part in centre(cell, level.width))
        dx, dy = (part * length // UNIT for part in vector(facing))
        end = 1 << max(guard_map.cell_at(x + dx, y + dy), 0)
        if guard_map.shines_on(x, y, facing, length, end):
            lit += 1
            assert guard_map.within_beam_of(end, length) >> cell & 1
    assert lit > 100


def test_a_guard_round_a_corner_is_given_away_by_its_cone():
    world = posted("--....", "#####.", "#####.", "S....@")
    view = Observer(world).look()
    assert (len(view.guards), len(view.beams)) == (0, 1)
    world.combat.guards[0].facing = 180
    assert not Observer(world).look().beams


def test_a_guard_chases_gives_up_and_goes_back_to_its_route():
    world = World(setup_of("---..@#S.", guard_fire_rate=0))
    guard, states = world.combat.guards[0], [PATROL]
    while not world.over:
        world.step(0)
        if guard.state != states[-1]:
            states.append(guard.state)
        if guard.state == CHASE:
            world.avatar.x = 9 * TILE + TILE // 2
    assert states == [PATROL, CHASE, RETURN, PATROL]


@pytest.mark.parametrize(("count", "alerted"), [(0, []), (1, [2]), (5, [1, 2])])
def test_the_nearest_allies_are_alerted_after_the_delay(count, alerted):
    world = World(setup_of("--.@#...--", "#####--..S", alert_count=count, alert_ticks=12))

    def chasing():
        return [n for n, guard in enumerate(world.combat.guards) if guard.state == CHASE]

    while not chasing():
        world.step(0)
    hold(world, 0, 11)
    assert chasing() == [0]
    world.step(0)
    assert chasing() == [0, *alerted]


@pytest.mark.parametrize(("rate", "gap"), [(100, 18), (200, 9)])
def test_shots_come_at_the_fire_rate_until_no_health_is_left(rate, gap):
    recorder = Recorder(setup_of("--.@.S", guard_fire_rate=rate))
    world = recorder.world
    while not world.over:
        recorder.step(0)
    hits = logged(world, "hit")
    assert (len(hits), hits[-1].tick - hits[-2].tick, world.tick) == (10, gap, hits[-1].tick + 1)
    assert (score(world).collection, score(world).completion) == (0, 0)
    measured = measures(recorder.recording())["first_half"]
    chased = (world.tick - logged(world, "spotted")[0].tick) / 30
    assert (measured["damage"], measured["times_spotted"], measured["seconds_chased"]) == (
        10,
        1,
        chased,
    )


def test_the_score_is_the_health_that_is_brought_out():
    world = World(setup_of("@.S#--"))
    world.combat.health = 7
    assert score(world).full == 0
    hold(world, RIGHT, 30)
    assert world.over and (score(world).collection, score(world).completion) == (0.7, 1)


def test_a_policy_observes_guards_and_thickets():
    observer = Observer(posted("--%@S"))
    observed = observe(observer.briefing(), observer.look())
    row = observed["threats"][:, RADIUS]
    assert row[GUARDS, RADIUS - 2] == row[FACING_EAST, RADIUS - 2] == row[THICKETS, RADIUS - 1] == 1
    assert (observed["threats"].sum(), observed["health"]) == (3, 1)


def test_seeds_vary_the_patrols():
    assert len({World(SNEAK.setup(0, seed)).hash() for seed in range(10)}) == 10


@pytest.mark.parametrize("name", TUNABLE)
def test_what_can_be_tuned_can_be_recorded(name):
    (low, high), (least, most) = TUNABLE[name], RULE_BOUNDS[name]
    assert least <= low <= getattr(SNEAK.rules, name) <= high <= most


def test_there_is_no_scouting_among_guards():
    assert "no difficulty" in misfit("sneak", SNEAK.levels[0], CHALLENGES["houses"].rules)


@pytest.mark.parametrize(
    ("setting", "row", "message"),
    [
        ("compound", "@.--", "there is no exit"),
        ("compound", "@-.S", "row 2, column 3: a patrol route needs two or more"),
        ("compound", "@S" + "--." * 25, "25 guards: the limit is 24"),
        ("terrain", "@.--", "only a compound has guards"),
    ],
)
def test_a_faulty_compound_is_refused(setting, row, message):
    with pytest.raises(LevelError, match=message):
        parse_level("\n".join([f"setting: {setting}", *walled([row])]), "post")
