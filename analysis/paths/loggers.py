"""How often and how finely each source was logged, and reading all as if one logger had done it.

Otherwise a judge could tell the loggers apart, and be taken to have told the players apart.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.paths.runs import GAP, Floats, Paths

# Paths are sampled no more often than this, in seconds, and for no longer than this.
FINEST, LONGEST = 0.1, 600
# With this many rows to a sample, it hardly matters where the samples fall among them.
DENSE = 4
# Rates that differ by less are the same.
ALIKE = 0.02
RUNS_LOOKED_AT = 300
# Fewer different coordinates may lie on a lattice by chance.
LEAST_COORDINATES = 6


class Lattice(NamedTuple):
    """The positions that a logger can write. A grain of 0 stands for any."""

    grain: float = 0
    origin: tuple[float, float] = (0, 0)

    def nearest(self, places: Floats) -> Floats:
        if not self.grain:
            return places
        # Halves go to even numbers, so the origin must be the logger's own, and not a grain away.
        return np.round((places - self.origin) / self.grain) * self.grain + self.origin


class Logger(NamedTuple):
    # The usual seconds between rows, and whether they are all alike.
    tick: float
    is_even: bool
    lattice: Lattice
    # It moves a square at a time, as in a grid world, so that its rows hold the whole path.
    is_stepwise: bool

    @property
    def rate(self) -> str:
        return f"{1 / self.tick:.3g} rows a second" + " at uneven times" * (not self.is_even)

    @property
    def rounding(self) -> str:
        return f"to {self.lattice.grain:g}" if self.lattice.grain else "hardly or not at all"


def loggers_of(paths: Paths) -> dict[str, Logger]:
    sources = paths.runs.groupby("source", sort=False)
    return {str(name): logger_of(paths, runs) for name, runs in sources}


def logger_of(paths: Paths, runs: pd.DataFrame) -> Logger:
    some = runs.iloc[:: math.ceil(len(runs) / RUNS_LOOKED_AT)]
    places, tick = paths.places[paths.indices(some)], float(runs["tick"].median())
    lattice, steps = _lattice_of(places), np.abs(np.diff(places, axis=0)).max(axis=1)
    is_stepwise = steps.any() and np.quantile(steps[steps > 0], 0.75) < 1.5 * lattice.grain
    if round(1 / tick) and abs(round(1 / tick) * tick - 1) < 0.005:
        tick = 1 / round(1 / tick)
    return Logger(tick, bool(runs["uneven"].mean() < 0.1), lattice, bool(is_stepwise))


def _lattice_of(places: Floats) -> Lattice:
    if not (span := np.ptp(places, axis=0).max()):
        return Lattice()
    # Any finer, and the error of a 32-bit float would hide the rounding.
    unit = 10.0 ** (math.ceil(math.log10(span)) - 6)
    whole = np.round((places - places[0]) / unit).astype(np.int64)
    grain = int(np.gcd.reduce(whole, axis=None))
    if grain == 1 or max(len(np.unique(axis)) for axis in whole.T) < LEAST_COORDINATES:
        return Lattice()
    size = float(f"{grain * unit:.6g}")
    x, y = (places[0] - np.round(places[0] / size) * size).round(9)
    return Lattice(size, (float(x), float(y)))


def common_interval(*loggers: Logger) -> float:
    """The shortest at which each logger's samples are rows of its own, or lie among many rows."""
    if are_by_moves(*loggers):
        return FINEST
    slowest, differ = max(each.tick for each in loggers), rates_differ(*loggers)

    def fits(logger: Logger, interval: float) -> bool:
        rows = interval / logger.tick
        return not differ or rows > DENSE - ALIKE or (logger.is_even and _is_whole(rows))

    intervals = (times * slowest for times in count(math.ceil(FINEST / slowest - ALIKE)) if times)
    return next(each for each in intervals if all(fits(logger, each) for logger in loggers))


def _is_whole(number: float) -> bool:
    return abs(number - round(number)) < 0.001


def are_by_moves(*loggers: Logger) -> bool:
    """A row is written at each move on a grid. Its time is then the player's, not the logger's."""
    return all(each.is_stepwise for each in loggers) and not all(each.is_even for each in loggers)


def rates_differ(*loggers: Logger) -> bool:
    ticks = [each.tick for each in loggers]
    return max(ticks) > (1 + ALIKE) * min(ticks) or len({each.is_even for each in loggers}) > 1


def common_lattice(*loggers: Logger) -> Lattice:
    """The coarsest, if they differ."""
    lattices = sorted(each.lattice for each in loggers)
    return lattices[-1] if lattices[0].grain != lattices[-1].grain else Lattice()


def each_logger(loggers: Mapping[str, Logger], what: str) -> str:
    """For a sentence. `what` is rate or rounding."""
    return "; ".join(f"{source}: {getattr(each, what)}" for source, each in loggers.items())


def sampled(
    paths: Paths,
    runs: pd.DataFrame,
    interval: float,
    lattice: Lattice = Lattice(),  # noqa: B008 (a tuple)
    every: float | None = None,
) -> Iterator[Floats]:
    """Each run's x and y, `interval` seconds apart, or joined by lines that are sampled `every`."""
    fields = (runs[name].tolist() for name in ("start", "end", "tick", "uneven", "seconds"))
    for start, end, tick, uneven, seconds in zip(*fields, strict=True):
        t, places = paths.t[start:end], lattice.nearest(paths.places[start:end])
        if seconds > (end - start - 0.9) * tick:
            t, places = _waiting_in_gaps(t, places, tick)
        elif uneven:
            t = _unrounded(t)
        times = _times(seconds, interval)
        places = _at(times, t, places)
        yield _at(_times(seconds, every), times, places) if every else places


def _times(seconds: float, interval: float) -> Floats:
    return np.arange(int(min(seconds, LONGEST) / interval + 1e-3) + 1, dtype=np.float64) * interval


def _at(times: Floats, t: Floats, places: Floats) -> Floats:
    found = np.empty((len(times), 2))
    found[:, 0], found[:, 1] = np.interp(times, t, places[:, 0]), np.interp(times, t, places[:, 1])
    return found


def _waiting_in_gaps(t: Floats, places: Floats, tick: float) -> tuple[Floats, Floats]:
    """Many loggers write no row while nothing moves. A gap with one step in it is such a wait."""
    steps, gaps = np.hypot(*np.diff(places, axis=0).T), np.diff(t) > (GAP + 1e-6) * tick
    at = np.flatnonzero(gaps & (steps <= GAP * steps[~gaps].max(initial=0))) + 1
    return np.insert(t, at, t[at] - tick), np.insert(places, at, places[at - 1], axis=0)


def _unrounded(t: Floats) -> Floats:
    """Even times that were written with few decimals would make an even pace look unsteady."""
    ticks, rate = np.diff(t), (len(t) - 1) / t[-1]
    # Rounding leaves two lengths of tick, one unit of the last decimal apart.
    if len(np.unique(ticks.round(6))) != 2 or not _is_whole(math.log10(slack := np.ptp(ticks))):
        return t
    evens = (np.arange(len(t)) / each for each in (max(round(rate), 1), rate))
    return next((even for even in evens if np.abs(t - even).max() <= slack), t)
