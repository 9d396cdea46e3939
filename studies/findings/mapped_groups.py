"""The mean maps of a source's runs, or of a skill group's."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

import numpy as np
import pandas as pd

from analysis import heatmaps as binning
from analysis.heatmaps import Entropies, Grid, Numbers, Size, Table
from replays.layers import PRESENCE

# Fresh memory for a table of all the runs would cost more than the arithmetic.
RUNS_AT_ONCE = 2000


class Means(NamedTuple):
    of_runs: Grid
    of_units: Grid
    entropies: Entropies


class Group:
    """Its units are its players. A run without one is a unit by itself."""

    def __init__(
        self, runs: pd.DataFrame, count: Callable[[pd.DataFrame], Table], layer: str, size: Size
    ) -> None:
        """`count` gives the table of any of the runs."""
        self.runs, self._count, self._layer, self._size = runs, count, layer, size
        self._unit_of, units = pd.factorize(runs["player"])
        self.units = len(units)

    @cached_property
    def means(self) -> Means:
        """In the unit of the map."""
        within_unit = 1 / np.bincount(self._unit_of)[self._unit_of]
        sums, entropies = np.zeros((2, self._size[0] * self._size[1])), Entropies()
        for first in range(0, len(self.runs), RUNS_AT_ONCE):
            rows = slice(first, first + RUNS_AT_ONCE)
            counts, values = self._tables(self.runs.iloc[rows])
            sums += np.array([values.sum(axis=0), within_unit[rows] @ values])
            entropies.add(counts)
        of_runs, of_units = sums.reshape(2, *self._size[::-1])
        return Means(of_runs / len(self.runs), of_units / self.units, entropies)

    def unit_means(self, units: Numbers) -> Table:
        """A row for each of these, in their order."""
        place = pd.Index(units).get_indexer(pd.Index(self._unit_of))
        rows = np.flatnonzero(place >= 0)
        runs = self.runs.take(rows[place[rows].argsort(kind="stable")])
        return binning.unit_means(self._tables(runs)[1], runs["player"])

    def by_skill(self, skills: dict[UUID, str]) -> dict[str, "Group"]:
        if not skills:
            return {"": self}
        labels = np.array([skills.get(UUID(run), "no skill group") for run in self.runs["id"]])
        return {
            str(label): Group(self.runs[labels == label], self._count, self._layer, self._size)
            for label in np.unique(labels)
        }

    def _tables(self, runs: pd.DataFrame) -> tuple[Table, Table]:
        """Their counts, and the same in the unit of the map."""
        counts = self._count(runs)
        if self._layer == PRESENCE:
            return counts, binning.time_shares(counts) * 100
        return counts, binning.event_rates(counts, runs["seconds"])
