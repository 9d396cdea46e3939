"""The Kaplan-Meier estimator, with intervals for when judges and clips are crossed samples.

Greenwood's formula takes every viewing as independent. Here each viewing gets a pseudo-value
instead (the infinitesimal jackknife). These average to the estimate and vary as it does, so
`analysis.intervals` can treat them as it treats ratings.
"""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from analysis.intervals import Method, Sample, Values, estimate

Interval = tuple[float, float]

# The more cautious one, as times and rare marks are far from normal.
METHOD: Method = "banerjee"
_Z = float(ndtri(0.975))
_HALF = 0.5 + 1e-9


class KaplanMeier:
    """Where an event and a censoring fall at the same time, the event comes first."""

    def __init__(self, seconds: Values, detected: NDArray[np.bool_]) -> None:
        self.detected = detected
        self.times, events = np.unique(seconds[detected], return_counts=True)
        at_risk = len(seconds) - np.searchsorted(np.sort(seconds), self.times)
        self._hazard, self._left = events / at_risk, at_risk - events
        # Just after each of the times.
        self.survival = np.cumprod(1 - self._hazard)
        # For how many of the times each viewing was at risk.
        self._reached = np.searchsorted(self.times, seconds, side="right")

    def median(self) -> float | None:
        """When half are left, or the middle of a step that lies at a half. None if never."""
        times, left = self.times[self.survival <= _HALF], self.survival[self.survival <= _HALF]
        if not len(times):
            return None
        return float(times[:2].mean() if np.isclose(left[0], 0.5) else times[0])

    def at(self, time: float) -> Values:
        """Pseudo-values of the share that lasts beyond this time."""
        passed = self.times <= time
        share = float(np.prod(1 - self._hazard[passed]))
        return self._pseudo_values(share, np.where(passed, share, 0.0))

    def area(self, horizon: float) -> Values:
        """Pseudo-values of the restricted mean, which is the area under the curve up to there."""
        edges = np.minimum(np.r_[0, self.times, horizon], horizon)
        from_each_edge = np.cumsum((np.diff(edges) * np.r_[1, self.survival])[::-1])[::-1]
        return self._pseudo_values(from_each_edge[0], from_each_edge[1:])

    def _pseudo_values(self, value: float, at_stake: Values) -> Values:
        """`at_stake` is the part of the value that depends on lasting beyond each of the times."""
        # Where none is left, nothing is at stake.
        weight = at_stake / np.maximum(self._left, 1)
        expected = np.r_[0, np.cumsum(weight * self._hazard)][self._reached]
        observed = np.r_[0, weight][self._reached] * self.detected
        return np.asarray(value + len(self.detected) * (expected - observed))


def share_interval(shares: Sample) -> Interval | None:
    """The 95% interval of the mean of pseudo-values of a share. None with too few for one.

    It is Wilson's, for the number of independent viewings that would give the same precision, so
    it stays within 0 and 1. Where the viewings all agree, that number is taken to be the number
    of judges or of clusters, whichever is less.
    """
    if not (found := estimate(shares, method=METHOD)):
        return None
    share, half_width = min(max(found.value, 0), 1), found.half_width(0.95)
    size: float = min(len(np.unique(shares.judge)), len(np.unique(shares.cluster)))
    if half_width > 1e-9:
        size = min(share * (1 - share) * (_Z / half_width) ** 2, len(shares.value))
    pull = _Z**2 / size
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + sign * reach) / (1 + pull) for sign in (-1, 1))
    return max(float(low), 0), min(float(high), 1)


def band(curve: KaplanMeier, viewings: Sample, time: float) -> Interval | None:
    """The 95% interval of the share that lasts beyond a time.

    A curve at 1 or 0 shows no spread, so there the band keeps the edge of the nearest step.
    """
    steps = curve.times[curve.survival > 0]
    if not len(steps):
        return share_interval(viewings._replace(value=curve.at(time)))
    found = share_interval(viewings._replace(value=curve.at(np.clip(time, steps[0], steps[-1]))))
    if found and time < steps[0]:
        return found[0], 1
    if found and time >= curve.times[-1] > steps[-1]:
        return 0, found[1]
    return found


def median_interval(curve: KaplanMeier, viewings: Sample) -> tuple[float | None, float | None]:
    """Where each edge of the band falls to a half. None for one that never does."""

    def crossing(edge: int) -> float | None:
        def has_fallen(time: float) -> bool:
            edges = band(curve, viewings, time)
            return edges is not None and edges[edge] <= _HALF

        times = [0.0, *curve.times.tolist()]
        index = bisect_left(times, True, key=has_fallen)
        return times[index] if index < len(times) else None

    return crossing(0), crossing(1)
