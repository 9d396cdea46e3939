"""Trying an environment out, for a new play step's defaults and for `checkgame`."""

import random
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from replays.games import GameError
from replays.games.findings import Findings
from replays.games.gymnasium.adapter import Adapter
from replays.games.gymnasium.policies import Recorded
from replays.games.gymnasium.process.messages import Facts, Moment
from replays.games.gymnasium.process.remote import Call, Nursery, Remote
from replays.units import TICKS_PER_SECOND

SEED, MOVES_TO_TRY, AGENTS_TO_TRY = 1, 150, 2
LEAST_FPS_OF_REAL_TIME, STEPS_A_SECOND_IN_TURNS, SQUARES_ACROSS = 15, 4, 32
LEAST_SQUARES = 12

# Each call, with what followed and a hash of its picture.
Played = list[tuple[Call, tuple[Moment, int]]]


class Trial(NamedTuple):
    facts: Facts
    repeatable: bool
    moments: list[Moment]
    seconds_a_move: float


def facts_of(nursery: Nursery) -> Facts:
    with Remote(nursery) as env:
        facts: Facts = env.ask(("reset", SEED), ("facts",))[1]
    return facts


def trial(adapter: Adapter, nursery: Nursery) -> Trial:
    """Plays at random, and then with its agents, who may reach what chance does not."""
    facts, rng, began = facts_of(nursery), random.Random(SEED), time.monotonic()
    played = _play(nursery, lambda _: rng.choice(facts.controls)["action"])
    seconds = (time.monotonic() - began) / len(played)
    runs = [played]
    for name in list(adapter.agents)[:AGENTS_TO_TRY]:
        # An agent's own faults are for `fault_of` to tell.
        with suppress(GameError):
            runs.append(_play(nursery, partial(_action_of, name)))
    repeatable = all(_repeats(nursery, run) for run in runs)
    return Trial(facts, repeatable, [moment for _, (moment, _) in played], seconds)


def _action_of(agent: str, env: Remote) -> Any:
    return env.ask(("act", agent))[0]


def _play(nursery: Nursery, decide: Callable[[Remote], Any]) -> Played:
    played: Played = []
    with Remote(nursery, patience=1) as env:
        for number in range(MOVES_TO_TRY):
            # A second episode shows what is left over from the first.
            again = not played or played[-1][1][0].done or number == MOVES_TO_TRY * 4 // 5
            action = None if again else decide(env)
            call = ("reset", SEED + number) if action is None else ("step", action)
            played.append((call, _seen(env, call)))
    return played


def _repeats(nursery: Nursery, played: Played) -> bool:
    """In another process, as a worker will."""
    with Remote(nursery, patience=1) as env:
        return all(_seen(env, call) == seen for call, seen in played)


def _seen(env: Remote, call: Call) -> tuple[Moment, int]:
    moment, patch = env.ask(call, ("patch",))
    return moment, zlib.crc32(patch.image)


def defaults(adapter: Adapter, tried: Trial, pace: str | None = None) -> dict[str, Any]:
    facts = tried.facts
    is_quick = facts.frames_a_second >= LEAST_FPS_OF_REAL_TIME
    real_time = is_quick if adapter.real_time is None else adapter.real_time
    pace = pace or ("real-time" if real_time else "turns")
    fastest = TICKS_PER_SECOND if pace == "real-time" else STEPS_A_SECOND_IN_TURNS
    columns, rows = _squares(facts)
    return {
        "pace": pace,
        "steps_per_second": max(min(round(facts.frames_a_second), fastest), 1),
        "keep": "actions" if tried.repeatable else "frames",
        "columns": columns,
        "rows": rows,
    }


def _squares(facts: Facts) -> list[int]:
    if not facts.grid:
        return [max(round(SQUARES_ACROSS * side / max(facts.size)), 1) for side in facts.size]
    # A heatmap is smoothed over its squares, so a small grid's are split, around a middle one.
    parts = -(-LEAST_SQUARES // max(facts.grid)) | 1
    return [side * parts for side in facts.grid]


def findings(name: str, adapter: Adapter, nursery: Nursery) -> Findings:
    found = Findings(name)
    try:
        tried = trial(adapter, nursery)
    except GameError as error:
        found.problems.append(str(error))
        return found
    facts, settings = tried.facts, defaults(adapter, tried)
    at_rest = "space" if settings["pace"] == "turns" else "no key"
    found.repeatable, found.actions = tried.repeatable, len(facts.controls)
    found.facts = {
        "pace": settings["pace"],
        "steps_per_second": settings["steps_per_second"],
        "picture": "{} × {}".format(*facts.size),
        "ms_per_step": round(tried.seconds_a_move * 1000, 1),
        "keys": [f"{'+'.join(c['keys']) or at_rest}: {c['label']}" for c in facts.controls],
    }
    found.lacks = list(_lacks(adapter, tried, settings))
    found.problems = [
        fault for name in adapter.agents if (fault := fault_of(name, adapter, nursery))
    ]
    return found


def _lacks(adapter: Adapter, tried: Trial, settings: dict[str, Any]) -> Iterator[str]:
    if not tried.repeatable:
        yield (
            "The same seed and actions gave another run, so its frames are kept, runs are not "
            "verified, and agents may meet other luck. Draw all chance from `self.np_random`."
        )
    if tried.facts.unnamed:
        yield "Its actions have no names. Give an adapter `controls`."
    if not adapter.instructions:
        yield "It has no instructions. Give an adapter `instructions`, or the study such a step."
    if not any(moment.place for moment in tried.moments):
        yield "It has no position, so no heatmaps or automatic judge. Give an adapter `position`."
    if not adapter.agents:
        yield "Only `wanderer` and `random` play it. Give an adapter `agents`."
    if (
        settings["pace"] == "real-time"
        and tried.seconds_a_move * settings["steps_per_second"] > 0.5
    ):
        yield "One player takes most of a core here. Lower `steps_per_second`, or play in turns."


def fault_of(name: str, adapter: Adapter, nursery: Nursery) -> str:
    """Why one of the adapter's agents cannot take a step, if so."""
    try:
        if isinstance(agent := adapter.agents[name], Recorded):
            return "" if agent.episodes else f"The agent {name} has no episodes."
        with Remote(nursery) as env:
            env.ask(("reset", SEED), ("act", name))
    except (ValueError, OSError) as error:
        return f"The agent {name} cannot play. {error}"
    return ""
