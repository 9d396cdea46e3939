"""Means and differences of samples whose values come in pairs, such as two runs on one seed."""

from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike
from scipy.special import bdtr, ndtri, stdtr, stdtrit

from analysis.heatmaps import Grid

# Enough that the least p stays under 0.05 after Holm's adjustment for 66 tests.
SIGN_FLIPS = 4_999
# So that the last digit of a sum is never taken for a difference.
_DECIMALS = 9


class Mean(NamedTuple):
    mean: float
    # Its 95% interval.
    low: float
    high: float


class Difference(NamedTuple):
    difference: float
    low: float
    high: float
    # None if no pair differs, which leaves nothing to test.
    p: float | None


def mean_of(values: ArrayLike) -> Mean:
    """With Student's t interval. It needs two values."""
    sample = np.asarray(values, float)
    if not np.ptp(sample):
        return Mean(*[float(sample[0])] * 3)
    mean, reach = float(sample.mean()), float(stdtrit(len(sample) - 1, 0.975)) * _error(sample)
    return Mean(mean, mean - reach, mean + reach)


def rate_of(values: ArrayLike) -> Mean:
    """Of values that are 0 or 1, with Wilson's interval, which has a width even if all agree."""
    sample = np.asarray(values, float)
    test = scipy.stats.binomtest(int(sample.sum()), len(sample))
    return Mean(float(sample.mean()), *map(float, test.proportion_ci(method="wilson")))


def mean_difference(values: ArrayLike, baseline: ArrayLike) -> Difference:
    """The paired t-test. Pairs that all differ by one amount have no t, and get the sign test."""
    differences = np.subtract(values, baseline, dtype=float).round(_DECIMALS)
    found, pairs = mean_of(differences), len(differences)
    if not np.ptp(differences):
        return Difference(*found, _sign_test(0, pairs) if found.mean else None)
    return Difference(*found, float(2 * stdtr(pairs - 1, -abs(found.mean) / _error(differences))))


def rate_difference(values: ArrayLike, baseline: ArrayLike) -> Difference:
    """Of values that are 0 or 1: McNemar's exact test, and Agresti and Min's interval.

    That is Wald's, with a half added to each of the four kinds of pair.
    """
    differences = np.subtract(values, baseline, dtype=float)
    gained, lost = int((differences > 0).sum()), int((differences < 0).sum())
    pairs = len(differences) + 2
    middle = (gained - lost) / pairs
    reach = float(ndtri(0.975)) * sqrt(((gained + lost + 1) / pairs - middle**2) / pairs)
    p = _sign_test(gained, lost) if gained or lost else None
    return Difference(float(differences.mean()), max(middle - reach, -1), min(middle + reach, 1), p)


def maps_differ(differences: Iterable[Grid], rng: np.random.Generator) -> float | None:
    """The p of a sign-flip test, whose statistic is the squared distance between the mean maps.

    Each level gives a table, with a row for each pair: one run's map less the other's. None if no
    pair differs.
    """
    distances = np.zeros(SIGN_FLIPS + 1)
    for table in differences:
        signs = rng.choice([-1.0, 1.0], (len(distances), len(table)))
        signs[0] = 1
        distances += (signs @ (table @ table.T) * signs).sum(axis=1)
    if not distances.any():
        return None
    return float(np.mean(distances >= distances[0] - 1e-9 * distances.max()))


def _error(sample: Grid) -> float:
    return float(sample.std(ddof=1)) / sqrt(len(sample))


def _sign_test(above: int, below: int) -> float:
    return min(2 * float(bdtr(min(above, below), above + below, 0.5)), 1.0)
