"""Fitting the hands: each parameter is moved until the agent's keys show what the runs show."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from agents.episodes import Episode, Progress, draw_episodes, part_of
from agents.hands import PARAMETERS
from agents.training.key_timing import TICK_MS, statistics_of, timing_of
from scavenge.recording import Recording

ROUNDS, RUNS_A_ROUND = 10, 10
LEAST_MOMENTS = 10

# Each is in its parameter's unit.
STATISTICS = {
    "start_ms": "Time to the first key (ms)",
    "reaction_ms": "Quick reversals of direction (ms)",
    "hold_ms": "Length of a tap (ms)",
    "overshoot_ms": "Release of a direction key after use (ms)",
    "hesitation": "Share of releases followed by a pause",
    "pause_ms": "Length of a pause (ms)",
    "margin": "Time in the shelter at the end (s)",
}
# How far a parameter must move to move its statistic by 1, where that is more than 1: reactions
# hide some pauses, and the latest releases come after the avatar has moved on.
_GAINS = {"hesitation": 2, "overshoot_ms": 1.5}

TOO_RARE = f"the runs show it fewer than {LEAST_MOMENTS} times, so it keeps its default"
UNDER_A_TICK = "taps last one tick, as they do at any value up to about 30 ms"
OUT_OF_BOUNDS = "the runs ask for its upper bound or more, and it was left at the bound"
CONFOUNDED = (
    "runs show only when a player reached the shelter, which spare_seconds and the choice to "
    "evacuate decide too. It was set to bring the agent there as near to that time as it could"
)


def fit_hands(
    target: Sequence[Recording],
    play: Callable[[dict[str, float], Episode], Recording],
    seed: int,
    progress: Progress,
) -> tuple[dict[str, float], list[dict[str, Any]]]:
    """The settings, and a row for each with its statistic in the target and in fresh runs.

    A row's `unidentified` says why the runs do not tell the parameter's value, if they do not.
    """
    reading = len(target) / (len(target) + 4 * ROUNDS * RUNS_A_ROUND)
    timings = []
    for run in target:
        timings.append(timing_of(run))
        progress(reading * len(timings) / len(target))
    shown = statistics_of(timings)
    # Every run shows its start and its end, however few runs there are.
    enough = min(LEAST_MOMENTS, len(target))
    wanted = {name: each.value for name, each in shown.items() if each.moments >= enough}
    settings = {name: _bounded(name, wanted.get(name, p.default)) for name, p in PARAMETERS.items()}
    adjusted = set(wanted)
    # Unless a reaction can hide it, the start shows as it is, and playing would only add chance.
    if settings["start_ms"] > 2 * settings["reaction_ms"]:
        adjusted.remove("start_ms")
    setups = [each.setup for each in target]
    episodes = draw_episodes(setups, (ROUNDS + 1) * RUNS_A_ROUND, f"hands/{seed}")
    Random(seed).shuffle(episodes)

    def played(number: int) -> dict[str, float]:
        own = episodes[number * RUNS_A_ROUND : (number + 1) * RUNS_A_ROUND]
        found = statistics_of([timing_of(play(settings, episode)) for episode in own])
        part_of(progress, reading, 1)((number + 1) / (ROUNDS + 1))
        return {name: each.value for name, each in found.items()}

    for number in range(ROUNDS):
        found = played(number)
        # Later steps are shorter, so that they average out the chance in each round's runs.
        share = 1.5 / (number + 2)
        for name in adjusted & found.keys():
            step = share * _GAINS.get(name, 1) * (wanted[name] - found[name])
            settings[name] = _bounded(name, settings[name] + step)
    reached = played(ROUNDS)
    return settings, [
        {"parameter": name, "value": settings[name], "sign": label}
        | {"target": wanted.get(name), "reached": reached.get(name)}
        | {"unidentified": _doubt(name, settings[name], wanted)}
        for name, label in STATISTICS.items()
    ]


def _doubt(name: str, value: float, wanted: Mapping[str, float]) -> str:
    if name not in wanted:
        return TOO_RARE
    if name == "margin":
        return CONFOUNDED
    if name == "hold_ms" and wanted[name] < 1.05 * TICK_MS:
        return UNDER_A_TICK
    return OUT_OF_BOUNDS if value == PARAMETERS[name].high else ""


def _bounded(name: str, value: float) -> float:
    return round(min(max(value, PARAMETERS[name].low), PARAMETERS[name].high), 3)
