"""The area under the ROC curve, from comparisons between the runs of different players."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

Values = NDArray[np.float64]
Indices = NDArray[np.intp]


class Auc(NamedTuple):
    auc: float
    low: float
    high: float
    # Against 0.5.
    p: float


class Tally:
    """Counts how often an agent's run scores above a target's, and which players took part."""

    def __init__(self, is_agent: NDArray[np.bool_], players: Indices) -> None:
        self._is_agent, self._players = is_agent, players
        self._wins, self._comparisons = np.zeros((2, players.max() + 1))

    def add(self, runs: Indices, scores: Values) -> None:
        """A player's runs are not compared with their matched runs, which are easier to tell."""
        agent, players = self._is_agent[runs], self._players[runs]
        compared = players[agent, None] != players[~agent]
        ours, theirs = scores[agent, None], scores[~agent]
        # In halves, as a tie is half a win. Bytes are several times as quick as floats.
        halves = compared * np.add(ours > theirs, ours >= theirs, dtype=np.int8)
        for total, pairs, unit in (self._wins, halves, 0.5), (self._comparisons, compared, 1):
            np.add.at(total, players[agent], unit * pairs.sum(axis=1, dtype=np.int32))
            np.add.at(total, players[~agent], unit * pairs.sum(axis=0, dtype=np.int32))

    def estimate(self, inflation: float = 1) -> Auc:
        """Wilson's 95% interval, at the sample size that the jackknife over players implies.

        That size is at most what independent runs would give, so an AUC of 1 still has an interval.
        """
        wins, comparisons = self._wins.sum() / 2, self._comparisons.sum() / 2
        auc = wins / comparisons
        without = (wins - self._wins) / np.maximum(comparisons - self._comparisons, 1)
        variance = (len(without) - 1) * without.var()
        sides = self._is_agent, ~self._is_agent
        if variance > 1e-12:
            size = min(auc * (1 - auc) / variance, 3 / sum(1 / side.sum() for side in sides))
        else:
            size = 3 / sum(1 / len(set(self._players[side])) for side in sides)
        size /= inflation

        df = min(len(set(self._players[side])) for side in sides) - 1
        pull = stdtrit(df, 0.975) ** 2 / size
        middle = (auc + pull / 2) / (1 + pull)
        half_width = np.sqrt(pull * auc * (1 - auc) + pull**2 / 4) / (1 + pull)
        p = 2 * stdtr(df, -abs(2 * auc - 1) * np.sqrt(size))
        low, high = np.clip([middle - half_width, middle + half_width], 0, 1).round(12)
        return Auc(float(auc), float(low), float(high), float(p))
