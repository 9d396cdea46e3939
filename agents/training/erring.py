"""Fitting the errors by indirect inference: which settings make the agent slip as the runs do."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import lsq_linear

from agents.episodes import Episode, Progress, draw_episodes
from agents.errors import PARAMETERS
from agents.training.slips import Slips, slips_of
from scavenge.recording import Recording

Array = NDArray[np.float64]
Play = Callable[[dict[str, float], Episode], Recording]

# How far the settings are scattered around the estimate in each round, as a share of their range.
SCATTER = (1.0, 0.4, 0.3, 0.3)
LEAST_RUNS = 5
# A parameter is not identified if its standard error is more than this share of its range.
WIDEST = 0.15

# In the order of `PARAMETERS` and of the fields of `Slips`.
STATISTICS = (
    "Refusals for each pick-up",
    "Share of pick-ups not made from memory",
    "Share of walks with a turning back",
    "Share of straight walking between lanes",
    "Walk from the shelter's door to a delivery (tiles)",
    "Spread of the time in hand at the end (s)",
)

TOO_RARE = f"fewer than {LEAST_RUNS} runs give an occasion for it, so it is set to 0"
TOO_WEAK = "it changes the play too little to be measured in so few runs"
OUT_OF_BOUNDS = "the runs ask for its upper bound or more, and it was left at the bound"
CONFOUNDED = (
    "runs show only when a player reached the shelter, which the choice to evacuate varies too. "
    "It was set to make that time vary as nearly as it could as it does in the runs"
)

_HIGH = np.array([each.high for each in PARAMETERS.values()])
# The prior is wide: it only keeps a setting that the runs say nothing about from a bound.
_PRIOR, _PRIOR_SD = np.array([each.default for each in PARAMETERS.values()]) / _HIGH, 0.5
# Shrinks the effects of the other settings on a statistic, which are small and mostly chance.
_RIDGE = 10
# Someone who gives up early has not misjudged the time by that much.
_MOST_SECONDS = 10


class _Estimate(NamedTuple):
    """As shares of each parameter's range."""

    point: Array
    standard_error: Array


def runs_to_play(demonstrations: int) -> int:
    """More would add little, as the chance in the demonstrations would then outweigh theirs."""
    return (len(SCATTER) + 1) * min(max(demonstrations // 2, 12), 50)


def fit_errors(
    target: Sequence[Recording], play: Play, seed: int, progress: Progress
) -> tuple[dict[str, float], list[dict[str, Any]]]:
    """The settings, and a row for each with its statistic in the target and in fresh runs.

    A row's `unidentified` says why the runs do not tell the parameter's value, if they do not.
    """
    count = runs_to_play(len(target))
    episodes = draw_episodes([run.setup for run in target], count, f"errors/{seed}")
    Random(seed).shuffle(episodes)
    slips: list[Slips] = []

    def read(run: Recording) -> None:
        slips.append(slips_of(run))
        progress(len(slips) / (len(target) + count))

    def play_at(points: Array) -> None:
        for point in points:
            read(play(_settings(point), episodes.pop()))

    for run in target:
        read(run)
    wanted = _statistics(slips)
    shown = np.isfinite(wanted).sum(axis=0) >= LEAST_RUNS
    # What never happens in the runs is left out, rather than made rare.
    free = shown & (np.nansum(wanted, axis=0) > 0)
    size, rng = count // (len(SCATTER) + 1), np.random.default_rng(Random(seed).getrandbits(64))
    estimate, tried = _Estimate(_PRIOR * free, np.zeros(len(free))), np.empty((0, len(free)))
    for scatter in SCATTER:
        low, high = (np.clip(estimate.point + side * scatter, 0, 1) * free for side in (-1, 1))
        tried = np.vstack([tried, rng.uniform(low, high, (size, len(free)))])
        play_at(tried[-size:])
        estimate = _solve(tried, _statistics(slips[len(target) :]), wanted, free)
    play_at(np.tile(estimate.point, (size, 1)))

    settings, reached = _settings(estimate.point), _statistics(slips[-size:])
    return settings, [
        {"parameter": name, "value": value, "sign": STATISTICS[at]}
        | {"standard_error": float(estimate.standard_error[at] * _HIGH[at]) if free[at] else None}
        | {"target": _mean(wanted[:, at]), "reached": _mean(reached[:, at])}
        | {"unidentified": _doubt(name, estimate, at) if shown[at] else TOO_RARE}
        for at, (name, value) in enumerate(settings.items())
    ]


def _solve(tried: Array, found: Array, wanted: Array, free: NDArray[np.bool_]) -> _Estimate:
    """Regresses each statistic on all settings, and finds where they give the wanted means."""
    rows, goals = [*np.eye(len(free)) / _PRIOR_SD], [*_PRIOR * free / _PRIOR_SD]
    for at in free.nonzero()[0]:
        seen, theirs = np.isfinite(found[:, at]), wanted[np.isfinite(wanted[:, at]), at]
        design, ours = np.column_stack([tried[seen], np.ones(seen.sum())]), found[seen, at]
        if len(ours) <= design.shape[1] or not np.ptp(ours):
            continue
        penalty = np.diag([_RIDGE * (other != at) + 1e-9 for other in range(len(free))] + [0])
        weights = np.linalg.solve(design.T @ design + penalty, design.T @ ours)
        variance = np.sum((ours - design @ weights) ** 2) / (len(ours) - design.shape[1])
        chance = np.sqrt(theirs.var(ddof=1) / len(theirs) + variance / len(ours))
        rows.append(weights[:-1] / chance)
        goals.append((theirs.mean() - weights[-1]) / chance)
    matrix = np.array(rows)
    point = lsq_linear(matrix, goals, bounds=(0, 1), method="bvls").x.clip(0, 1) * free
    return _Estimate(point, np.sqrt(np.linalg.inv(matrix.T @ matrix).diagonal()) * free)


def _statistics(runs: Sequence[Slips]) -> Array:
    """A row a run, with NaN for what it does not show. The time in hand becomes its spread."""
    table = np.array(runs, float)
    in_hand = table[:, -1]
    if np.isfinite(in_hand).any():
        table[:, -1] = np.minimum(abs(in_hand - np.nanmedian(in_hand)), _MOST_SECONDS)
    return table


def _doubt(name: str, estimate: _Estimate, at: int) -> str:
    if name == "time_error":
        return CONFOUNDED
    if estimate.standard_error[at] > WIDEST:
        return TOO_WEAK
    return OUT_OF_BOUNDS if estimate.point[at] == 1 else ""


def _settings(point: Array) -> dict[str, float]:
    return dict(zip(PARAMETERS, (point * _HIGH).round(3).tolist(), strict=True))


def _mean(values: Array) -> float | None:
    return float(np.nanmean(values)) if np.isfinite(values).any() else None
