"""How often the intervals of time to detection cover the truth: `-m benchmarks.detection`."""

import argparse
import warnings
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import ndtr
from scipy.stats import CensoredData, ecdf

from analysis.intervals import Values
from analysis.summary import Summary
from analysis.time_to_detection import time_to_detection

SOURCES = ("human", "agent")
# Of the logarithm of the time to a first mark.
JUDGE_SD, JUDGE_BY_SOURCE_SD, CLIP_SD, PLAYER_SD, VIEWING_SD = 0.5, 0.3, 0.4, 0.3, 0.7


@dataclass(frozen=True)
class Design:
    judges: int
    trials: int
    # Two of them come from each player.
    sets: int
    # The share of judges who never mark anything.
    silent: float = 0.1
    # Of those who do mark, the median seconds to the first mark, for each source.
    medians: tuple[float, float] = (25, 10)
    shortest_clip: float = 30


DESIGNS = {
    "25 judges, 6 sets": Design(25, 6, 6),
    "60 judges, 20 sets": Design(60, 8, 20),
    "10 judges, 60 sets": Design(10, 30, 60),
    "60 judges, clips of 10 to 30 s": Design(60, 8, 20, shortest_clip=10),
    "60 judges, rare marks": Design(60, 8, 20, silent=0.6, medians=(90, 40)),
    "60 judges, a plain machine": Design(60, 8, 20, silent=0, medians=(25, 2)),
}


def simulate(design: Design, rng: np.random.Generator) -> pd.DataFrame:
    judge, turn = np.divmod(np.arange(design.judges * design.trials), design.trials)
    source = (judge + turn) % 2
    orders = rng.permuted(np.tile(np.arange(design.sets), (design.judges, 1)), axis=1)
    clip_set = orders[judge, turn]
    log = np.log(design.medians)[source] + rng.normal(0, VIEWING_SD, len(judge))
    log += rng.normal(0, JUDGE_SD, design.judges)[judge]
    log += rng.normal(0, JUDGE_BY_SOURCE_SD, (design.judges, 2))[judge, source]
    log += rng.normal(0, CLIP_SD, (design.sets, 2))[clip_set, source]
    log += rng.normal(0, PLAYER_SD, design.sets)[clip_set // 2] * (source == 0)
    mark = np.where((rng.random(design.judges) < design.silent)[judge], np.inf, np.exp(log))
    length = rng.uniform(design.shortest_clip, 30, design.sets)[clip_set]
    return pd.DataFrame(
        {
            "judge": judge,
            "clip": clip_set,
            "set": clip_set,
            "source": np.array(SOURCES)[source],
            "player": np.where(source == 0, (clip_set // 2).astype(str), ""),
            "seconds": np.minimum(mark, length),
            "detected": mark < length,
            "clip_seconds": length,
        }
    )


def true_survival(design: Design, source: str, seconds: Values | float) -> Values:
    spreads = [JUDGE_SD, JUDGE_BY_SOURCE_SD, CLIP_SD, VIEWING_SD, PLAYER_SD * (source == "human")]
    median = design.medians[SOURCES.index(source)]
    lasting = ndtr(np.log(median / np.asarray(seconds)) / np.linalg.norm(spreads))
    return np.asarray(design.silent + (1 - design.silent) * lasting)


def covered(design: Design, viewings: pd.DataFrame) -> dict[str, list[bool]]:
    found, hits, means = time_to_detection(viewings, "human"), defaultdict(list), {}
    horizon = found["horizon"]
    for source, row in found["sources"].items():
        midpoints = (np.arange(1000) + 0.5) * horizon / 1000
        means[source] = true_survival(design, source, midpoints).mean() * horizon
        if not row["has_intervals"]:
            continue
        for nth, at in enumerate(row["undetected"], 1):
            truth = true_survival(design, source, at["seconds"])
            hits[f"share: {source}, {nth}"].append(at["low"] <= truth <= at["high"])
        hits[f"restricted mean: {source}"].append(_holds(row, "restricted_mean", means[source]))
        if true_survival(design, source, horizon) < 0.5:
            median = brentq(lambda t, s=source: true_survival(design, s, t) - 0.5, 0.01, horizon)
            hits[f"median: {source}"].append(_holds(row, "median", median))
    if (agent := found["sources"]["agent"])["difference_low"] is not None:
        hits["difference"].append(_holds(agent, "difference", means["agent"] - means["human"]))
    hits["Greenwood"].append(_greenwood_covers(design, viewings, found["times"][-2]))
    return hits


def _holds(row: Summary, name: str, truth: float) -> bool:
    """An end that is missing lies beyond the clips."""
    low, high = (
        np.inf if row[end] is None else row[end] for end in (f"{name}_low", f"{name}_high")
    )
    return bool(low <= truth <= high)


def _greenwood_covers(design: Design, viewings: pd.DataFrame, time: float) -> bool:
    """The usual interval, for comparison. It takes every viewing as independent."""
    rows = viewings[viewings["source"] == "human"]
    curve = ecdf(CensoredData.right_censored(rows["seconds"], ~rows["detected"])).sf
    with warnings.catch_warnings(action="ignore"):
        band = curve.confidence_interval(0.95, method="log-log")
    truth = true_survival(design, "human", time)
    return bool(band.low.evaluate(time) <= truth <= band.high.evaluate(time))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000, help="for each design")
    studies, table = parser.parse_args().studies, {}
    for name, design in DESIGNS.items():
        hits = defaultdict(list)
        for seed in range(studies):
            viewings = simulate(design, np.random.default_rng(seed))
            for figure, results in covered(design, viewings).items():
                hits[figure] += results
        shares = pd.Series({figure: np.mean(each) for figure, each in hits.items()})
        table[name] = shares.groupby(lambda figure: figure.split(":")[0], sort=False).min()
    print("The least coverage among the sources, and for shares among the three times:")
    print(pd.DataFrame(table).T.to_string(float_format="{:.1%}".format, na_rep="-"))


if __name__ == "__main__":
    main()
