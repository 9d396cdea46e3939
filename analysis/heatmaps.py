"""Places, binned into a table with one row for each run and one column for each square."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, vstack
from scipy.special import entr

Grid = NDArray[np.float64]
Numbers = NDArray[np.intp]
# Columns and rows of squares.
Size = tuple[int, int]
Table: TypeAlias = "csr_array[np.float64, tuple[int, int]]"

# The most that one run can give one square: of its time, and of events.
MOST_TIME = 0.1
MOST_EVENTS = 3

_RUNS_AT_ONCE = 500


def squares_of(places: NDArray[Any], size: Size) -> Numbers:
    """Numbered in reading order. Each row of `places` starts with x and y, in squares."""
    return places[:, 1].astype(np.intp) * size[0] + places[:, 0].astype(np.intp)


def tally(runs: Iterable[Grid], size: Size) -> Table:
    """How many of each run's places lie in each square. It holds few runs in memory at a time."""
    squares = size[0] * size[1]
    rows = (np.bincount(squares_of(places, size), minlength=squares) for places in runs)
    parts = [csr_array((0, squares), dtype=float)]
    while some := list(islice(rows, _RUNS_AT_ONCE)):
        counts = np.concatenate(some)
        # Several times as fast as letting SciPy find what is not zero.
        filled = (counts > 0).nonzero()[0].astype(np.int32)
        starts = filled.searchsorted(np.arange(len(some) + 1) * squares).astype(np.int32)
        content = counts[filled].astype(float), filled % squares, starts
        parts.append(csr_array(content, (len(some), squares)))
    return vstack(parts, format="csr")


def standstills(path: NDArray[Any], steps: int, starts: Numbers | None = None) -> Numbers:
    """The samples at which a path has just stood still for `steps` steps, one for each stop.

    For several paths, laid end to end, `starts` has the first sample of each.
    """
    x, y = path[:, 0], path[:, 1]
    arrives = np.ones(len(path) + 1, bool)
    arrives[1:-1] = (x[1:] != x[:-1]) | (y[1:] != y[:-1])
    if starts is not None:
        arrives[starts] = True
    arrivals = arrives.nonzero()[0]
    return arrivals[:-1][arrivals[1:] - arrivals[:-1] > steps] + steps


def time_shares(counts: Table) -> Table:
    """The share of each run's time. What is clipped off is not given to other squares."""
    return _clipped(_divided(counts, counts.sum(axis=1)), MOST_TIME)


def event_rates(counts: Table, seconds: ArrayLike) -> Table:
    """Events a minute."""
    return _divided(_clipped(counts, MOST_EVENTS), np.divide(seconds, 60))


def unit_means(table: Table, units: pd.Series) -> Table:
    """One row for each unit: the mean of its runs."""
    codes, names = pd.factorize(units)
    weights = 1 / np.bincount(codes)[codes]
    return csr_array((weights, (codes, np.arange(len(codes)))), (len(names), len(codes))) @ table


def mean_grid(table: Table, size: Size) -> Grid:
    return np.reshape(table.sum(axis=0) / table.shape[0], size[::-1])


class Entropies:
    """Shannon's, in bits, of the runs that have any places. They can be added a few at a time."""

    def __init__(self) -> None:
        self._runs, self._nats, self._pooled = 0, 0.0, np.zeros(1)

    def add(self, counts: Table) -> Self:
        totals: Grid = counts.sum(axis=1)
        shares = _divided(counts, totals)
        self._runs += int(np.count_nonzero(totals))
        self._nats += entr(shares.data).sum()
        self._pooled = self._pooled + shares.sum(axis=0)
        return self

    @property
    def of_a_run(self) -> float | None:
        """The mean over the runs."""
        return float(self._nats / np.log(2) / self._runs) if self._runs else None

    @property
    def pooled(self) -> float | None:
        """That of all the runs' places together, with every run weighing the same."""
        if not self._runs:
            return None
        return float(entr(self._pooled / self._pooled.sum()).sum() / np.log(2))


def _divided(table: Table, by_row: ArrayLike) -> Table:
    return _with(table, table.data / np.repeat(by_row, np.diff(table.indptr)))


def _clipped(table: Table, most: float) -> Table:
    return _with(table, np.minimum(table.data, most))


def _with(table: Table, values: Grid) -> Table:
    return csr_array((values, table.indices, table.indptr), table.shape)
