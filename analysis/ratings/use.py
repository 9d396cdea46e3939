"""Whether judges use a value as a rating.

A real end of a scale goes to the clips that the other judges rate most extremely. A code for no
answer goes to any clip.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# Distinct ratings, in rising order.
Values = NDArray[np.float64]

# In standard errors.
SURE = 3
# Many ends are tried, and each rating also counts among the others of its clip.
SURELY_NOT = 4.5
# The share of the ratings that stands for an end of the scale, where its last point has fewer.
TAIL = 0.05


class Use:
    def __init__(self, table: pd.DataFrame) -> None:
        self._ratings: Values = table["rating"].to_numpy(float)
        self._clips = table.groupby(["source", "clip"]).ngroup().to_numpy()

    def surely_ratings(self, end: Values) -> bool:
        """Whether each of these values goes to clips that are more extreme than the average."""
        ratings, others, rest = self._seen_from(end)
        at_end = np.unique(ratings[~rest])
        return len(at_end) == len(end) and all(
            _lead(others[ratings == each], others[rest]) > SURE for each in at_end
        )

    def surely_codes(self, ends: Sequence[Values]) -> Values:
        """If any end goes to ordinary clips: the one without which the judges agree best."""
        if not any(map(self._is_ordinary, ends)):
            return np.empty(0)
        return max(ends, key=self._agreement)

    def _is_ordinary(self, end: Values) -> bool:
        ratings, others, rest = self._seen_from(end)
        if rest.all() or not rest.any():
            return False
        next_to_it = others[rest & (ratings >= np.quantile(ratings[rest], 1 - TAIL))]
        halfway = (next_to_it.mean() + others[rest].mean()) / 2
        return _lead(next_to_it, others[~rest]) > SURELY_NOT and others[~rest].mean() < halfway

    def _agreement(self, end: Values) -> float:
        ratings, others, rest = self._seen_from(end)
        both = np.array([ratings[rest], others[rest]])
        return float(np.corrcoef(both)[0, 1]) if rest.any() and both.std(axis=1).all() else -1

    def _seen_from(self, end: Values) -> tuple[Values, Values, NDArray[np.bool_]]:
        """Each rating, the mean of its clip's others less `end`, and whether it is not of `end`.

        The scale is turned so that `end` is its top. A clip's only rating is left out.
        """
        rest = ~np.isin(self._ratings, end)
        ratings = self._ratings * (1 if end[-1] == self._ratings.max() else -1)
        count, total = (
            np.bincount(self._clips, own)[self._clips] - own for own in (1 * rest, ratings * rest)
        )
        known = count > 0
        return ratings[known], total[known] / count[known], rest[known]


def _lead(first: Values, second: Values) -> float:
    """By how many standard errors the first mean is the higher, as in a pooled t test."""
    if not (len(first) and len(second) and (spread := np.append(first, second).std(ddof=1)) > 1e-9):
        return 0
    error = spread * np.sqrt(1 / len(first) + 1 / len(second))
    return float((first.mean() - second.mean()) / error)
