"""Standard errors of strengths when judges and clips are crossed samples.

The variance is a sandwich, cluster-robust in two directions. With u for how far the pairs of one
cluster move the estimate:

    clips  = Σ u² over players (or sets, or clips), less what is counted twice where a pair's
             two clips are in different clusters
    judges = Σ u² over judges, less what `clips` already holds of each judge

Each Σ u² is raised for what the fit has absorbed. The total is at least the model's own variance.
Its degrees of freedom are Satterthwaite's, from the effective number of clusters in each part.
A part of two clusters is too often near 0 by chance to be weighed so, and leaves just one.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import stdtr, stdtrit

from analysis.intervals import Codes, Values
from analysis.pairs.choices import Choices
from analysis.pairs.davidson import Fit

# To bound the memory: the estimates, and the clusters times estimates, worked on at once.
BLOCK, CELLS = 1000, 1_000_000
# A cluster that alone decides an estimate has no residual to raise.
MOST_LEVERAGE = 0.9
# Between two clusters and three.
LEAST_TO_POOL = 2.5


class Estimates(NamedTuple):
    value: Values
    error: Values
    df: Values

    def interval(self) -> tuple[Values, Values]:
        half = stdtrit(self.df, 0.975) * self.error
        return self.value - half, self.value + half

    def p_value(self) -> Values:
        return 2 * stdtr(self.df, -np.abs(self.value) / self.error)


def estimates(choices: Choices, fit: Fit, weights: Values) -> Estimates:
    """Of weighted sums of the strengths, a row of `weights` for each."""
    blocks = np.array_split(weights, -(-len(weights) // BLOCK))
    return Estimates(*np.hstack([_estimates(choices, fit, block) for block in blocks]))


def _estimates(choices: Choices, fit: Fit, weights: Values) -> Estimates:
    sandwich, rows = _Sandwich(choices, fit, weights), np.arange(len(choices.lean))
    judge, left, right = choices.judge, choices.left_cluster, choices.right_cluster
    judges, judges_df, judges_count = sandwich.raised(rows, judge)
    clips, clips_df, clips_count = np.zeros_like(judges), judges_df, judges_count

    if (left >= 0).any() or (right >= 0).any():
        # A pair of which neither clip is known is a cluster by itself.
        alone = max(left.max(), right.max()) + 1 + rows
        low, high = np.minimum(left, right), np.maximum(left, right)
        high = np.where(high < 0, alone, high)
        two = rows[(low >= 0) & (low != high)]
        member, cluster = np.r_[rows, two], np.r_[high, low[two]]
        both = _crossed(low[two], high[two])

        clips, clips_df, clips_count = sandwich.raised(member, cluster)
        clips = np.maximum(clips - sandwich.plain(two, both), 0)
        if len(two):
            clips_df = np.fmin(clips_df, _df_by_source(choices, weights))
        held = sandwich.plain(member, _crossed(judge[member], cluster))
        held -= sandwich.plain(two, _crossed(judge[two], both))
        # Neither direction may count for less than it would alone.
        shared = np.clip(held, 0, np.minimum(clips, judges))
        coarser = clips_df < judges_df
        clips, judges = clips - shared * ~coarser, judges - shared * coarser

    total = clips + judges
    with np.errstate(invalid="ignore"):
        df = total**2 / (clips**2 / clips_df + judges**2 / judges_df)
    df = np.where(total > 1e-9 * sandwich.model, df, np.minimum(clips_df, judges_df))
    df = np.minimum(df, np.maximum(clips_df, judges_df))
    df = np.where(np.minimum(clips_count, judges_count) < LEAST_TO_POOL, 1, df)
    return Estimates(weights @ fit.strengths, np.sqrt(np.maximum(total, sandwich.model)), df)


class _Sandwich:
    def __init__(self, choices: Choices, fit: Fit, weights: Values) -> None:
        left, right, sources = choices.left, choices.right, len(fit.strengths)
        # How each estimate moves with each parameter's score.
        self._bread = fit.covariance[:, :-1] @ weights.T
        self.model: Values = (weights.T * self._bread[:-1]).sum(axis=0)

        lean = choices.lean - fit.moments.lean[left, right]
        tied = (choices.lean == 0) - fit.moments.tied[left, right]
        cells = np.tile(np.arange(len(lean)), 3), np.r_[left, right, np.full(len(lean), sources)]
        self._scores = csr_array((np.r_[lean, -lean, tied], cells), (len(lean), sources + 1))

        pairings, self._pairing = np.unique(
            np.minimum(left, right) * sources + np.maximum(left, right), return_inverse=True
        )
        a, b = np.divmod(pairings, sources)
        by_lean, by_tie = self._bread[a] - self._bread[b], self._bread[-1]
        # One pair's share of each estimate's variance under the model.
        self._leverage = (
            by_lean**2 * fit.moments.lean_variance[a, b, None]
            + 2 * by_lean * by_tie * fit.moments.covariance[a, b, None]
            + by_tie**2 * fit.moments.tied_variance[a, b, None]
        ) / self.model

    def plain(self, rows: Codes, cluster: Codes) -> Values:
        """Σ u²."""
        sums = _summing(cluster, rows, self._scores.shape[0]) @ self._scores
        return np.asarray((self._bread * ((sums.T @ sums) @ self._bread)).sum(axis=0))

    def raised(self, rows: Codes, cluster: Codes) -> tuple[Values, Values, Values]:
        """Σ u² / (1 - Σ leverage²), its degrees of freedom, and Kish's number of clusters."""
        counts = _summing(cluster, self._pairing[rows], len(self._leverage))
        first, second, third = np.zeros((3, len(self.model)))
        step = max(CELLS // len(self.model), 1)
        for start in range(0, counts.shape[0], step):
            leverage = counts[start : start + step] @ self._leverage
            squared = leverage**2
            first += leverage.sum(axis=0)
            second += squared.sum(axis=0)
            third += (squared * leverage).sum(axis=0)
        variance = self.plain(rows, cluster) / (1 - np.minimum(second, MOST_LEVERAGE))
        # The df are stricter than Kish's, as a large cluster's own effect outweighs its size.
        return variance, np.maximum(second / third - 1, 1), first**2 / second


def _df_by_source(choices: Choices, weights: Values) -> Values:
    """Welch's degrees of freedom. Where clips meet freely, an opponent's clips add none."""
    source = np.r_[choices.left, choices.right]
    cluster = np.r_[choices.left_cluster, choices.right_cluster]
    sizes = _summing(cluster[cluster >= 0], source[cluster >= 0], weights.shape[1])
    inverse_count = sizes.power(2).sum(axis=0) / np.maximum(sizes.sum(axis=0), 1) ** 2
    variances = weights**2 * inverse_count
    inverse_df = inverse_count / np.maximum(1 - inverse_count, inverse_count)
    with np.errstate(invalid="ignore"):
        return np.asarray(variances.sum(axis=1) ** 2 / (variances**2 @ inverse_df))


def _summing(cluster: Codes, column: Codes, columns: int) -> csr_array:
    codes, found = pd.factorize(cluster)
    return csr_array((np.ones(len(codes)), (codes, column)), (len(found), columns))


def _crossed(first: Codes, second: Codes) -> Codes:
    return np.asarray(pd.factorize(first * (second.max(initial=0) + 1) + second)[0])
