"""Playing a plan, and keeping of each run only what is compared."""

from functools import partial
from hashlib import sha256
from math import nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.agent import AgentError
from agents.batch import MAX_WORKERS, in_processes
from agents.comparison.conditions import Condition
from agents.comparison.outcomes import GATHERED, outcomes_of
from agents.comparison.plan import Plan
from agents.episodes import Episode, Progress, check_count
from agents.registry import run_spec
from analysis.gatherings import LEAST_AVATARS, gathered
from analysis.heatmaps import Grid, Size, squares_of
from analysis.predictability import Moves, moves_of
from scavenge.defence.defender import Defender
from scavenge.recording import Recording, replay
from scavenge.rules import TILE
from scavenge.seat import Seat

# A number for each tile, in reading order.
Map = NDArray[np.float32]


class Run(NamedTuple):
    outcomes: dict[str, float]
    # The share of the avatars' time that was spent on each tile.
    presence: Map
    # The share of the run's time in which a gathered avatar was on each. None with too few seats.
    gatherings: Map | None
    moves: Moves
    # Equal for runs with the same level, paths and outcomes.
    digest: bytes


def play(plan: Plan, workers: int, progress: Progress) -> list[list[Run]]:
    """The runs of each condition, in the order of its episodes."""
    check_count("workers", workers, 1, MAX_WORKERS)
    asked = [(each, episode) for each in plan.conditions for episode in plan.episodes(each)]
    runs = []
    for run in in_processes(partial(_run, plan.within), asked, workers):
        runs.append(run)
        progress(len(runs) / len(asked))
    each = len(runs) // len(plan.conditions)
    return [runs[start : start + each] for start in range(0, len(runs), each)]


def places_in(recording: Recording) -> Grid:
    """By tick, seat and axis, in tiles. A defender is at NaN while it lies fallen."""
    return np.array([[*map(_place, world.seats)] for world in replay(recording)])


def _place(seat: Seat) -> tuple[float, float]:
    if isinstance(seat, Defender) and not seat.health:
        return nan, nan
    return seat.avatar.x / TILE, seat.avatar.y / TILE


def _run(within: float, asked: tuple[Condition, Episode]) -> Run:
    condition, (_, setup, seed) = asked
    try:
        recorder = run_spec(condition.agent, setup, seed)
    except AgentError as error:
        # To leave the run out would flatter the agent.
        raise AgentError(f"a run of {condition.name} failed: {error}") from error
    places, outcomes = places_in(recorder.recording()), outcomes_of(recorder.world)
    size, gatherings = (setup.level.width, setup.level.height), None
    present = places[~np.isnan(places[..., 0])]
    presence = _shares(squares_of(present, size), len(present), size)
    if setup.seats >= LEAST_AVATARS:
        together = gathered(places, within)
        outcomes[GATHERED] = float(together.any(axis=1).mean())
        # Two on one tile do not make it twice the time.
        visits = np.column_stack([together.nonzero()[0], squares_of(places[together], size)])
        gatherings = _shares(np.unique(visits, axis=0)[:, 1], len(places), size)
    digest = sha256(places.tobytes() + repr((setup.level.name, outcomes)).encode()).digest()
    return Run(outcomes, presence, gatherings, moves_of(places, size), digest)


def _shares(tiles: NDArray[np.intp], of: int, size: Size) -> Map:
    return (np.bincount(tiles, minlength=size[0] * size[1]) / of).astype(np.float32)
