"""How long each source lasts before a judge first marks it as a machine. See docs/detection.md.

A table has one row for each viewing: `judge`, `clip`, `source`, `seconds` (until the first mark,
or else the clip's end), `detected` and `clip_seconds`, and perhaps `set` and `player`.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.intervals import Sample, estimate
from analysis.ratings.contrasts import rating_contrasts
from analysis.summary import Summary
from analysis.survival import METHOD, Interval, KaplanMeier, band, median_interval, share_interval
from analysis.verdict import LEAST_CLIPS, LEAST_JUDGES, LEAST_PLAYERS, samples

ROUND_SECONDS = (1, 2, 5, 10, 20, 30, 60, 120)
# The number of times at which a band is computed.
BAND_POINTS = 31
# More could not be told apart in a figure.
MOST_STEPS = 400

_UNKNOWN = (None, None)


def time_to_detection(viewings: pd.DataFrame, human: str, order: Sequence[str] = ()) -> Summary:
    """All sources are summed up to one horizon, which half of each one's viewings reach."""
    by_source = {str(name): _Source(rows) for name, rows in viewings.groupby("source")}
    horizon = float(viewings.groupby("source")["clip_seconds"].quantile(0.5, "lower").min())
    times = [*[time for time in ROUND_SECONDS if time <= 0.75 * horizon][-2:], horizon]
    sources = {}
    for name in dict.fromkeys([human, *order, *by_source]):
        if source := by_source.get(name):
            humans = None if name == human else by_source.get(human)
            sources[name] = source.summary(times, horizon) | source.against(humans, horizon)
    return {
        "viewings": len(viewings),
        "judges": viewings["judge"].nunique(),
        "judges_who_marked": viewings.loc[viewings["detected"], "judge"].nunique(),
        "horizon": horizon,
        "times": times,
        "sources": sources,
    }


def between_agents(viewings: pd.DataFrame, a: str, b: str, human: str, horizon: float) -> Summary:
    """The restricted mean of `a`, less that of `b`."""
    by_source = {str(name): _Source(rows) for name, rows in viewings.groupby("source")}
    areas = pd.concat(
        each.rows.assign(rating=each.curve.area(horizon)) for each in by_source.values()
    )
    [found] = rating_contrasts(areas, [a, b], human, METHOD)
    low, high = _UNKNOWN
    if found.low is not None and all(by_source[name].has_enough(horizon) for name in (a, b)):
        low, high = np.clip([found.low, found.high], -horizon, horizon).tolist()
    return {"a": a, "b": b, "difference": found.difference, "low": low, "high": high}


def curve_of(viewings: pd.DataFrame) -> Summary:
    """One source's steps up to the end of its longest clip, and its band where it has one."""
    source, end = _Source(viewings), float(viewings["clip_seconds"].max())
    steps = len(source.curve.times)
    drawn = np.linspace(0, steps - 1, min(steps, MOST_STEPS)).round().astype(int)
    survival = [1.0, *source.curve.survival[drawn].tolist()]
    grid = np.linspace(0, end, BAND_POINTS).tolist()
    return {
        "times": [0.0, *source.curve.times[drawn].tolist(), end],
        "survival": [*survival, survival[-1]],
        "band": [(time, *edges) for time in grid if (edges := source.band(time))],
    }


class _Source:
    def __init__(self, viewings: pd.DataFrame) -> None:
        self.rows = viewings.assign(rating=0.0)
        [self.sample] = samples(self.rows)
        self.lengths = viewings["clip_seconds"].to_numpy(float)
        self.curve = KaplanMeier(
            viewings["seconds"].to_numpy(float), viewings["detected"].to_numpy(bool)
        )

    def summary(self, times: Sequence[float], horizon: float) -> Summary:
        sound = self.has_enough(horizon)
        area = self.curve.area(horizon)
        mean = share_interval(self.sample._replace(value=area / horizon)) if sound else None
        median_low, median_high = median_interval(self.curve, self.sample) if sound else _UNKNOWN
        return {
            "viewings": len(self.rows),
            "clips": self.rows["clip"].nunique(),
            "judges": self.rows["judge"].nunique(),
            "detected": int(self.curve.detected.sum()),
            "has_intervals": sound,
            "median": self.curve.median(),
            "median_low": median_low,
            "median_high": median_high,
            "undetected": [self._undetected(time, sound) for time in times],
            "restricted_mean": float(area.mean()),
            "restricted_mean_low": mean and mean[0] * horizon,
            "restricted_mean_high": mean and mean[1] * horizon,
        }

    def against(self, humans: "_Source | None", horizon: float) -> Summary:
        """Its restricted mean, less the humans'."""
        difference, interval = None, None
        if humans:
            both = self, humans
            agent, baseline = samples(
                *(each.rows.assign(rating=each.curve.area(horizon)) for each in both)
            )
            difference = float(agent.value.mean() - baseline.value.mean())
            varies = np.ptp(agent.value) or np.ptp(baseline.value)
            if varies and all(each.has_enough(horizon) for each in both):
                found = estimate(agent, baseline, METHOD)
                interval = found and np.clip(found.interval(), -horizon, horizon).tolist()
        low, high = interval or _UNKNOWN
        return {"difference": difference, "difference_low": low, "difference_high": high}

    def band(self, time: float) -> Interval | None:
        return band(self.curve, self.sample, time) if self.has_enough(time) else None

    def has_enough(self, time: float) -> bool:
        """Whether the clips that run for so long meet the verdict's minimums."""
        running = Sample._make(column[self.lengths >= time] for column in self.sample)
        least = (
            (running.judge, LEAST_JUDGES),
            (running.clip, LEAST_CLIPS),
            (running.cluster, LEAST_PLAYERS),
        )
        return all(len(np.unique(codes)) >= count for codes, count in least)

    def _undetected(self, time: float, sound: bool) -> Summary:
        low, high = (self.band(time) if sound else None) or _UNKNOWN
        share = float(np.clip(self.curve.at(time).mean(), 0, 1))
        return {"seconds": time, "share": share, "low": low, "high": high}
