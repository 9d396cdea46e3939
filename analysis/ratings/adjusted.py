"""The difference in mean rating between two sources' clips of equal score."""

import numpy as np
import pandas as pd

from analysis.contrasts import Contrast
from analysis.intervals import (
    Codes,
    Estimate,
    Method,
    Part,
    Sample,
    Values,
    kish_df,
    residual_variance,
)
from analysis.ratings.contrasts import samples_by_source
from analysis.verdict import too_few

# Below this, a sum of squares is only what rounding left.
NO_VARIATION = 1e-9


def at_equal_score(
    ratings: pd.DataFrame, a: str, b: str, human: str, method: Method
) -> Contrast | None:
    """Analysis of covariance, with one slope of `rating` on `score` within both sources.

    The interval is the verdict's, with the slope fitted again without each cluster and each judge.
    None if a score is missing, if they vary in under two clusters, or if their ranges do not meet.
    """
    rows = [ratings[ratings["source"] == name] for name in (a, b)]
    scores = [each["score"].to_numpy(float) for each in rows]
    if any(not len(each) or np.isnan(each).any() for each in scores):
        return None
    of = samples_by_source(ratings, [a, b], human)
    made = [of[a], of[b]]
    if too_few(made) or max(map(np.min, scores)) > min(map(np.max, scores)):
        return None
    by_cluster, by_judge = (_sums(made, scores, by) for by in ("cluster", "judge"))
    whole = by_cluster.sum(axis=-1, keepdims=True)
    [difference] = _difference(whole)
    clusters, judges = (
        ((_difference(whole - sums) - difference) ** 2).sum() for sums in (by_cluster, by_judge)
    )
    if not clusters + judges > NO_VARIATION:
        return None
    # A clip's mean holds its score, so the slope does not change what is left within clips.
    residual = residual_variance(made)
    parts = Part(clusters, _df(by_cluster)), Part(max(judges - residual, 0), _df(by_judge))
    result = Estimate(float(difference), parts, method, residual)
    return Contrast.estimated(a, b, result)


def _sums(made: list[Sample], scores: list[Values], by: str) -> Values:
    """Of 1, x, y, xx and xy: an array of kinds by sources by clusters (or judges)."""
    codes: list[Codes] = [getattr(each, by) for each in made]
    count, centre = max(map(np.max, codes)) + 1, scores[0].mean()
    sums = []
    for sample, score, code in zip(made, scores, codes, strict=True):
        x, y = score - centre, sample.value
        sums.append([np.bincount(code, each, count) for each in (None, x, y, x * x, x * y)])
    return np.array(sums, float).swapaxes(0, 1)


def _difference(sums: Values) -> Values:
    """NaN where the scores do not vary."""
    n, x, y, xx, xy = sums
    spread = (xx - x * x / n).sum(axis=0)
    slope = (xy - x * y / n).sum(axis=0) / np.where(spread > NO_VARIATION, spread, np.nan)
    of_a, of_b = (y - slope * x) / n
    return np.asarray(of_a - of_b)


def _df(sums: Values) -> float:
    return min(kish_df(sizes.astype(np.intp)) for sizes in sums[0])
