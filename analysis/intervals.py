"""An interval for a mean, or a difference of two, when judges and clips are crossed samples.

The variance is cluster-robust in two directions. With one u for each cluster:

    clips  = Σ u² over players (or, where none is known, sets or clips)
    judges = Σ u² over judges, less the residual variance that `clips` already holds

Summing by judge takes in both lenient judges and those who tell the sources apart better. A
cluster's u is how far the estimate moves without it (the jackknife). The parts rest on different
numbers of clusters, and there are two methods to allow for that:

    satterthwaite:  half width² = t²(df) × Σ part,  df = (Σ part)² / Σ (part² / df of the part)
    banerjee:       half width² = Σ t²(df of the part) × part

In Satterthwaite's denominator the judges' part is their whole sum, since that is what varies by
chance. His df is itself estimated, and from two clusters too roughly, so there Banerjee's is used.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import stdtr, stdtrit

Codes = NDArray[np.intp]
Values = NDArray[np.float64]
Method = Literal["satterthwaite", "banerjee"]

DEFAULT_METHOD: Method = "satterthwaite"
# Between the df of two clusters and of three.
LEAST_DF_TO_POOL = 1.5


class Sample(NamedTuple):
    """One source's ratings. The codes are shared with the sample that it is compared with."""

    value: Values
    judge: Codes
    clip: Codes
    cluster: Codes


class Part(NamedTuple):
    variance: float
    df: float


class Estimate(NamedTuple):
    value: float
    # Of each group of clusters, and last of the judges.
    parts: tuple[Part, ...]
    method: Method = "banerjee"
    # What was taken off the judges' part.
    residual: float = 0

    def half_width(self, level: float) -> float:
        variances, dfs = np.array(self.parts).T
        if df := self._pooled_df():
            return float(stdtrit(df, (1 + level) / 2) * np.sqrt(variances.sum()))
        return float(np.sqrt(stdtrit(dfs, (1 + level) / 2) ** 2 @ variances))

    def _pooled_df(self) -> float | None:
        """None if each part takes its own."""
        variances, dfs = np.array(self.parts).T
        total = variances.sum()
        if self.method == "banerjee" or dfs.min() < LEAST_DF_TO_POOL or not total:
            return None
        if variances[-1]:
            variances[-1] += self.residual
        return float(max(1 / ((variances / total) ** 2 / dfs).sum(), dfs.min()))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        half = self.half_width(level)
        return self.value - half, self.value + half

    def t_test(self) -> tuple[float, float] | tuple[None, None]:
        """Its t and df. Banerjee's method has neither."""
        if df := self._pooled_df():
            return self.value / float(np.sqrt(sum(part.variance for part in self.parts))), df
        return None, None

    def p_value(self) -> float:
        """The level at which the interval just touches 0, subtracted from 1."""
        least = 1e-12

        def gap(p: float) -> float:
            return self.half_width(1 - p) - abs(self.value)

        if not self.value:
            return 1.0
        t, df = self.t_test()
        if t and df:
            return max(float(2 * stdtr(df, -abs(t))), least)
        return least if gap(least) <= 0 else float(brentq(gap, least, 1, xtol=least))


def estimate(
    sample: Sample,
    baseline: Sample | None = None,
    method: Method = DEFAULT_METHOD,
    *,
    peers: bool = False,
) -> Estimate | None:
    """The sample's mean, less the baseline's. None with under two judges or clusters in either.

    The clusters are the humans' own, so one that both samples have takes the baseline's df. Between
    `peers` it takes the fewer, so that it does not matter which of them is the baseline.
    """
    samples = [sample] if baseline is None else [sample, baseline]
    if any(distinct(codes) < 2 for each in samples for codes in (each.judge, each.cluster)):
        return None
    clusters, cluster_sizes = _contributions(samples, [each.cluster for each in samples])
    judges, judge_sizes = _contributions(samples, [each.judge for each in samples])
    in_first, in_last = cluster_sizes[0] > 0, cluster_sizes[-1] > 0
    # A group's clusters vary as all of its sample's do, so a few of them do not mean few df.
    first_df, last_df = kish_df(cluster_sizes[0]), kish_df(cluster_sizes[-1])
    groups = [(in_last, last_df), (~in_last, first_df)]
    if peers:
        groups[:1] = (in_last & in_first, min(first_df, last_df)), (in_last & ~in_first, last_df)
    residual = residual_variance(samples)
    parts = (
        *(Part(float(clusters[group] @ clusters[group]), df) for group, df in groups),
        Part(max(float(judges @ judges) - residual, 0), min(map(kish_df, judge_sizes))),
    )
    means = [float(each.value.mean()) for each in samples]
    return Estimate(means[0] - sum(means[1:]), parts, method, residual)


def distinct(codes: Codes) -> int:
    return int(np.count_nonzero(np.bincount(codes)))


def _without_gaps(codes: Codes) -> Codes:
    renumbered: Codes = (np.bincount(codes) > 0).cumsum() - 1
    return renumbered[codes]


def _contributions(samples: Sequence[Sample], codes: Sequence[Codes]) -> tuple[Values, list[Codes]]:
    """How far the estimate moves without each cluster, and the cluster's size in each sample."""
    count = max(each.max() for each in codes) + 1
    total, sizes = np.zeros(count), []
    for sign, sample, code in zip((1, -1), samples, codes, strict=False):
        size, ratings = np.bincount(code, minlength=count), len(code)
        sums = np.bincount(code, sample.value - sample.value.mean(), count)
        total += sign * sums / (ratings - size)
        sizes.append(size)
    return total, sizes


def kish_df(sizes: Codes) -> float:
    """Kish's effective number of clusters, less one."""
    return max(float(sizes.sum() ** 2 / (sizes @ sizes)) - 1, 1) if sizes.any() else 1


def residual_variance(samples: Sequence[Sample]) -> float:
    """What remains of the estimate's variance with each judge's and clip's mean taken out."""
    value = np.concatenate([each.value for each in samples])
    judge = _without_gaps(np.concatenate([each.judge for each in samples]))
    clip = _without_gaps(np.concatenate([each.clip for each in samples]))
    df = len(value) - (judge.max() + 1) - (clip.max() + 1) + 1
    if df <= 0:
        return 0
    for code, sizes in [(each, np.bincount(each)) for each in (clip, judge)] * 10:
        value = value - (np.bincount(code, value) / sizes)[code]
    weights = np.concatenate([np.full(len(each.value), 1 / len(each.value)) for each in samples])
    return float((weights * value) @ (weights * value) * len(value) / df)
