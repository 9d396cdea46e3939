"""What holds for every agent."""

import gc
from dataclasses import replace
from random import Random
from types import FunctionType, ModuleType

import pytest

import agents
from agents.agent import Agent
from agents.builtin.catalogue import AGENTS
from agents.playing import run
from scavenge.challenges import CHALLENGES
from scavenge.goals import GOALS
from scavenge.level import Level
from scavenge.recording import verify
from scavenge.rules import TILE, Rules
from scavenge.score import score
from scavenge.setup import Setup
from scavenge.versions import new_world
from scavenge.view import Observer
from scavenge.world import World
from tests.scavenge.sandbox import walled, world_of

SETUP = CHALLENGES["houses"].setup(3, 5)
every_agent = pytest.mark.parametrize("kind", AGENTS, ids=agents.names())
every_agent_and_goal = pytest.mark.parametrize(
    ("kind", "goal"),
    [pytest.param(kind, goal, id=f"{kind.name}-{goal}") for kind in AGENTS for goal in kind.goals],
)
# Defenders know the whole map and fetch nothing. test_defenders.py has their like of these tests.
every_agent_in_fog = pytest.mark.parametrize(
    ("kind", "goal"), [each for each in every_agent_and_goal.args[1] if "defend" not in each.values]
)


def usual(goal, seconds):
    """The goal's own challenge, cut short."""
    setup = next(each for each in CHALLENGES.values() if each.goal == goal).setup(3, 5)
    return replace(setup, rules=replace(setup.rules, seconds=seconds))


def test_every_goal_has_agents():
    assert {goal for kind in AGENTS for goal in agents.goals(kind.name)} == set(GOALS)


@every_agent_and_goal
def test_a_seed_repeats_the_run_under_either_name(kind, goal):
    setup = usual(goal, seconds=10)
    recording = agents.play(kind.name, setup, 1)
    agents.play(kind.name, replace(setup, seed=6), 2)
    assert agents.play(agents.versioned_name(kind.name), setup, 1) == recording
    assert verify(recording).seen != World(setup).seen or verify(recording).downed


@every_agent_in_fog
def test_what_it_has_not_seen_does_not_change_what_it_does(kind, goal):
    setup, ticks = usual(goal, seconds=60), 90

    def play(setup):
        world = World(setup)
        observer, keys = Observer(world), []
        agent = kind(observer.briefing(), Random(1))
        for _ in range(ticks):
            keys.append(agent.act(observer.look()))
            world.step(keys[-1], *[0] * (setup.seats - 1))
        return keys, world.seen

    keys, seen = play(setup)
    level = setup.level
    # Boulders fill all the floor that stayed unseen.
    marks = "".join(
        "M" if mark == "." and not seen >> cell & 1 else mark
        for cell, mark in enumerate(level.marks)
    )
    rows = tuple(marks[start : start + level.width] for start in range(0, len(marks), level.width))
    assert rows != level.rows and any(keys)
    assert play(replace(setup, level=replace(level, rows=rows)))[0] == keys


@every_agent_and_goal
def test_nothing_that_it_holds_leads_to_the_world(kind, goal):
    observer = Observer(new_world(usual(goal, seconds=60)))
    agent, view = kind(observer.briefing(), Random(1)), observer.look()
    agent.act(view)
    found, waiting = {}, [agent, view]
    while waiting:
        each = waiting.pop()
        if id(each) not in found and not isinstance(each, type | ModuleType | FunctionType):
            found[id(each)] = each
            waiting += gc.get_referents(each)
    assert not [
        each for each in found.values() if isinstance(each, World | Level | Setup | Observer)
    ]


@every_agent_in_fog
@pytest.mark.parametrize("sight_range", [3, 8])
def test_it_finishes_despite_clutter_narrow_doors_and_a_sealed_pocket(kind, goal, sight_range):
    rows = [
        "*.#.........#*",
        "..c..@.T....+.",
        "T*#....###+###",
        "###*...###S###",
        ".T..cc.#######",
        ".T#.....c....*",
    ]
    items = ("suitcase", "grandpa", "radio", "map", "son")
    level = Level("flat", GOALS[goal].setting, walled(rows), fixed_items=items)
    rules = Rules(0, 90, sight_range=sight_range, targets_to_tag=len(items))
    result = score(verify(agents.play(kind.name, Setup(goal, level, rules, 1), 1)))
    assert (result.collection, result.completion) == (1, 1)


@pytest.mark.parametrize("kind", [kind for kind in AGENTS if "scavenge" in kind.goals])
def test_it_finds_its_way_again_when_it_is_off_its_route(kind):
    world = world_of("S+@.....*", "#.#######", "#........", items=["radio"])
    observer = Observer(world)
    agent = kind(observer.briefing(), Random(1))
    while not world.over:
        if world.tick == 15:
            assert agent.follower.nav_goal.verb == "fetch" and not world.bag
            world.avatar.y += 2 * TILE
        world.step(agent.act(observer.look()))
    assert world.delivered == 1


@every_agent
def test_each_parameter_matters_and_it_plays_at_its_bounds(kind):
    assert all(low <= default <= high for default, low, high in kind.parameters.values())
    setups = [usual("explore", 15), SETUP, *(CHALLENGES["search"].setup(n, n) for n in range(5))]
    others = ("sneak", "together", "defend")
    setups += [CHALLENGES[name].setup(n, n) for name in others for n in range(3)]

    def differs(name, setup):
        _, low, high = kind.parameters[name]
        at_low, at_high = (agents.play(f"{kind.name}:{name}={at}", setup, 1) for at in (low, high))
        return at_low != at_high

    for name in kind.parameters:
        assert any(differs(name, setup) for setup in setups if setup.goal in kind.goals), name


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"haste": 1}, "no parameter 'haste'"), ({"curiosity": 2}, "from 0.0 to 1.0, not 2")],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(agents.AgentError, match=message):
        run(AGENTS[0], SETUP, 1, **settings)


@pytest.mark.parametrize(
    ("name", "goal", "message"),
    [
        ("nobody", "scavenge", "no agent 'nobody': expected one of reference"),
        ("greedy-v0", "scavenge", "no agent 'greedy-v0'"),
        ("greedy", "hunt", "greedy-v1 cannot play hunt"),
    ],
)
def test_a_request_that_cannot_be_played_is_refused(name, goal, message):
    with pytest.raises(agents.AgentError, match=message):
        agents.play(name, replace(SETUP, goal=goal), 1)


@pytest.mark.parametrize("answer", [None, "up", 1.0, -1, 32, KeyError("lost")])
def test_an_agent_that_raises_or_returns_nonsense_fails_with_its_name(answer):
    class Broken(Agent):
        name, version, goals = "broken", 2, ("scavenge",)

        def act(self, view):
            if isinstance(answer, Exception):
                raise answer
            return answer

    with pytest.raises(agents.AgentError, match=r"broken-v2 .* at tick 0 on house-04") as raised:
        run(Broken, SETUP, 1)
    assert repr(answer) in str(raised.value)
