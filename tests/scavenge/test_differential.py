"""The Python engine and the browser's must agree on every run."""

import json
import subprocess
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from math import ceil
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import get_args

import agents
from agents.builtin.catalogue import AGENTS
from scavenge.challenges import CHALLENGES
from scavenge.goals import GOALS
from scavenge.keys import encode
from scavenge.rules import ADVANTAGES, TICKS_PER_SECOND, TUNABLE, TUNABLE_RAIDERS, Rules
from scavenge.setup import MAX_SEED, Setup
from scavenge.versions import new_world
from scavenge.world import EventKind
from tests.scavenge.sandbox import random_keys

RANDOM_RUNS = 2000
# For each challenge and level.
WHOLE_RUNS, GUARDED_RUNS, DEFENDED_RUNS = 1, 30, 8
LEVELS = list(dict.fromkeys(level for each in CHALLENGES.values() for level in each.levels))
PAIRS = sum(len(each.levels) for each in CHALLENGES.values())


def by_chance(setup, random):
    """The seats begin alike, so that they reach for the same items in the same tick."""
    ticks = setup.rules.last_tick
    shared = random_keys(random, ticks // 2 if setup.seats > 1 else 0)
    return setup, [shared + random_keys(random, ticks - len(shared)) for _ in range(setup.seats)]


def by_agent(name, setup):
    return setup, agents.play(name, setup, 1).keys_by_seat


def runs(level):
    """Every challenge that has this level, played by chance and by agents."""
    random = Random(level.name)
    for challenge in (each for each in CHALLENGES.values() if level in each.levels):
        # Most runs are short, but still have every phase.
        short = replace(
            challenge.rules, scouting_seconds=min(challenge.rules.scouting_seconds, 1), seconds=4
        )
        for rules in [short] * ceil(RANDOM_RUNS / PAIRS) + [challenge.rules] * WHOLE_RUNS:
            setup = Setup(challenge.goal, level, rules, random.randint(0, MAX_SEED))
            yield by_chance(setup, random)
        if setup.seats > 1:
            # A team costs as much as several runs, so there is only one.
            if level == challenge.levels[0]:
                yield by_agent("patroller" if level.entrances else "greedy", setup)
            continue
        # The agents take turns, so that each plays each of its challenges.
        able = [agent for agent in AGENTS if challenge.goal in agent.goals]
        turns = ceil(len(able) / len(challenge.levels))
        first = turns * challenge.levels.index(level)
        for turn in range(first, first + turns):
            yield by_agent(able[turn % len(able)].name, setup)
    # Every goal, under other rules and with quotas small enough to be met by chance.
    rules = Rules(0, 31, turn_rate=3, sight_range=11, targets=9, targets_to_tag=2, list_length=1)
    for goal in sorted(GOALS.keys() - {"defend"}) if level.places else ("sneak", "explore"):
        setup = Setup(goal, level, rules, random.randint(0, MAX_SEED))
        yield by_chance(setup, random)
    if level.setting == "terrain":
        # No run of the usual length reveals a whole terrain, which is how `explore` ends early.
        setup = Setup("explore", level, replace(rules, seconds=120), 1)
        yield by_agent("nearest", setup)
    if level.patrol_routes:
        yield from among_guards(level, random)
    if level.entrances:
        yield from among_raiders(level, random)


def among_guards(level, random):
    """Chance seldom leaves the first room, so an agent's keys lead part of the way."""
    setup = Setup("sneak", level, CHALLENGES["sneak"].rules, 1)
    lead = agents.play("sneaker:patience=0", setup, 1).keys
    yield setup, [lead]
    for _ in range(GUARDED_RUNS):
        changes = {name: random.randint(*bounds) for name, bounds in TUNABLE.items()}
        rules = replace(setup.rules, seconds=20, shot_damage=random.randint(1, 3), **changes)
        keys = lead[: random.randrange(len(lead))] + random_keys(random, rules.last_tick)
        yield Setup("sneak", level, rules, random.randint(0, MAX_SEED)), [keys[: rules.last_tick]]


def among_raiders(level, random):
    """Squads of every size and with any advantages, whose agents' keys give way to chance."""
    for _ in range(DEFENDED_RUNS):
        bounds = TUNABLE_RAIDERS | dict.fromkeys(ADVANTAGES, (0, 1)) | {"defenders": (2, 6)}
        changes = {name: random.randint(*each) for name, each in bounds.items()}
        changes |= {"seconds": 20, "fallen_ticks": 40, "shot_damage": random.randint(1, 4)}
        rules = replace(CHALLENGES["defend"].rules, **changes)
        setup, squad = by_agent("patroller", Setup("defend", level, rules, random.getrandbits(31)))
        leads = [keys[: random.randrange(len(keys) // 2, len(keys))] for keys in squad]
        yield setup, [keys + random_keys(random, rules.last_tick - len(keys)) for keys in leads]


def outcome(setup, keys_by_seat):
    world, hashes, keys = new_world(setup), [], [*zip(*keys_by_seat, strict=True)]
    for start in range(0, len(keys), TICKS_PER_SECOND):
        for held in keys[start : start + TICKS_PER_SECOND]:
            world.step(*held)
        hashes.append(world.hash())
        if world.over:
            break
    events = [[*event[:4], list(event.items), event.seat] for event in world.events]
    return {"hashes": hashes, "events": events, "over": world.over}


def compare(node, folder, levels):
    """Gives the kinds of event that occurred, and the goals that were met early."""
    cases = [case for level in levels for case in runs(level)]
    sent = folder / f"{levels[0].name}.json"
    plain = [{"setup": setup.for_browser(), "keys": [*map(encode, keys)]} for setup, keys in cases]
    sent.write_text(json.dumps(plain))
    command = [node, Path(__file__).with_name("replay.mjs"), sent]
    in_browser = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    events, ended_early = set(), set()
    for (setup, keys), theirs in zip(cases, in_browser, strict=True):
        where = f"{setup.goal} on {setup.level.name} with seed {setup.seed}"
        assert outcome(setup, keys) == theirs, where
        events |= {event[1] for event in theirs["events"]}
        if len(theirs["hashes"]) * TICKS_PER_SECOND < setup.rules.last_tick:
            ended_early.add(setup.goal)
    return events, ended_early


def test_both_engines_agree(node, tmp_path):
    halves = LEVELS[::2], LEVELS[1::2]
    # Forking a process that has threads, as after a browser test, can deadlock.
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        events, ended_early = zip(*pool.map(partial(compare, node, tmp_path), halves), strict=True)
    # Agreement would say little if the runs left some of the rules untouched.
    assert set().union(*events) == set(get_args(EventKind))
    assert set().union(*ended_early) == set(GOALS) - {"scavenge", "together"}
