"""Trying an environment out, for a new play step's defaults and for `checkgame`."""

import random
import time
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from replays.games import GameError
from replays.games.findings import Findings
from replays.games.gymnasium.adapter import Adapter
from replays.games.gymnasium.policies import Recorded
from replays.games.gymnasium.process.messages import Facts, Moment
from replays.games.gymnasium.process.remote import Call, Nursery, Remote
from replays.units import TICKS_PER_SECOND

SEED, MOVES_AT_A_GLANCE, MOVES_TO_CHECK = 1, 24, 150
LEAST_FPS_OF_REAL_TIME, STEPS_A_SECOND_IN_TURNS, SQUARES_ACROSS = 15, 4, 32


class Trial(NamedTuple):
    facts: Facts
    repeatable: bool
    moments: list[Moment]
    seconds_a_move: float


def trial(nursery: Nursery, moves: int = MOVES_AT_A_GLANCE) -> Trial:
    """Plays at random in one process, and then the same moves in another."""
    rng, calls, seen = random.Random(SEED), list[Call](), list[tuple[Moment, int]]()
    with Remote(nursery, patience=1) as env:
        _, facts = env.ask(("reset", SEED), ("facts",))
    with Remote(nursery, patience=1) as env:
        began = time.monotonic()
        for number in range(moves):
            # A second episode shows what is left over from the first.
            again = not seen or seen[-1][0].done or number == moves * 2 // 3
            action = rng.choice(facts.controls)["action"]
            calls.append(("reset", SEED + number) if again else ("step", action))
            seen.append(_seen(env, calls[-1]))
        seconds = (time.monotonic() - began) / moves
    with Remote(nursery, patience=1) as env:
        repeatable = all(_seen(env, call) == was for call, was in zip(calls, seen, strict=True))
    return Trial(facts, repeatable, [moment for moment, _ in seen], seconds)


def _seen(env: Remote, call: Call) -> tuple[Moment, int]:
    moment, patch = env.ask(call, ("patch",))
    return moment, zlib.crc32(patch.image)


def defaults(adapter: Adapter, tried: Trial, pace: str | None = None) -> dict[str, Any]:
    facts = tried.facts
    is_quick = facts.frames_a_second >= LEAST_FPS_OF_REAL_TIME
    real_time = is_quick if adapter.real_time is None else adapter.real_time
    pace = pace or ("real-time" if real_time else "turns")
    fastest = TICKS_PER_SECOND if pace == "real-time" else STEPS_A_SECOND_IN_TURNS
    squares = (max(round(SQUARES_ACROSS * side / max(facts.size)), 1) for side in facts.size)
    columns, rows = facts.grid or squares
    return {
        "pace": pace,
        "steps_per_second": max(min(round(facts.frames_a_second), fastest), 1),
        "keep": "actions" if tried.repeatable else "frames",
        "columns": columns,
        "rows": rows,
    }


def findings(name: str, adapter: Adapter, nursery: Nursery) -> Findings:
    found = Findings(name)
    try:
        tried = trial(nursery, MOVES_TO_CHECK)
    except GameError as error:
        found.problems.append(str(error))
        return found
    facts, settings = tried.facts, defaults(adapter, tried)
    found.repeatable, found.actions = tried.repeatable, len(facts.controls)
    found.facts = {
        "pace": settings["pace"],
        "steps_per_second": settings["steps_per_second"],
        "picture": "{} × {}".format(*facts.size),
        "ms_per_step": round(tried.seconds_a_move * 1000, 1),
        "keys": [f"{'+'.join(c['keys']) or 'no key'}: {c['label']}" for c in facts.controls],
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
