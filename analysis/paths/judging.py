"""The automatic judge on paths: each source against the people, and they against each other."""

from typing import Any

import numpy as np
import pandas as pd

from analysis.automatic_judge import LEAST_PLAYERS, LEAST_RUNS, MOST_RUNS, judge, require_enough
from analysis.automatic_judge.classifier import cross_validate, normal_scores
from analysis.errors import NotEstimable
from analysis.paths import loggers
from analysis.paths.loggers import Lattice, Logger
from analysis.paths.measures import LABELS, measures_of
from analysis.paths.runs import Paths, digest_of

# How often the people are split in two.
SPLITS = 10
# One side's runs last this many times as long as the other's.
LONGER = 2

Found = dict[str, Any]


def against_people(
    paths: Paths, pair: dict[str, Logger], rng: np.random.Generator, notes: list[str]
) -> Found:
    """`pair` has the logger of the people, and then that of the source to be judged."""
    human, source = pair
    people, theirs = (_with_units(paths, name, human) for name in pair)
    # These hold only if the source is judged in the end.
    on_the_choice: list[str] = []
    people, theirs = _on_like_levels(people, theirs, rng, on_the_choice)
    if max(len(people), len(theirs)) > MOST_RUNS:
        on_the_choice.append(f"The judge takes at most {MOST_RUNS:,} runs of a source, at random.")
    people, theirs = _at_most(MOST_RUNS, people, rng), _at_most(MOST_RUNS, theirs, rng)
    try:
        for name, runs in (human, people), (source, theirs):
            require_enough(runs["player"].tolist(), name)
    except NotEstimable as error:
        return {"reason": str(error)}
    notes += on_the_choice

    interval = loggers.common_interval(*pair.values())
    lattice = loggers.common_lattice(*pair.values())
    theirs = _with_repeats_as_one(paths, theirs, notes)
    measured = [_measured(paths, runs, interval, lattice) for runs in (people, theirs)]
    notes += _on_loggers(pair, interval, lattice) + _on_lengths(people, theirs)
    both = pd.concat([measured[0].assign(is_agent=False), measured[1].assign(is_agent=True)])
    found = judge(both.reset_index(drop=True), LABELS, human, source, int(rng.integers(2**31)))
    return found | {"samples_per_second": 1 / interval}


def among_people(paths: Paths, human: str, logger: Logger, rng: np.random.Generator) -> Found:
    """Half of the players against the rest: the mean over several splits, also of the bounds."""
    runs = _at_most(MOST_RUNS, _with_units(paths, human, human), rng)
    measured = _measured(paths, runs, loggers.common_interval(logger), Lattice())
    players, scores = pd.factorize(runs["player"])[0], normal_scores(measured[list(LABELS)].values)
    found = []
    try:
        require_enough(players.tolist(), human, times=2)
        for _ in range(SPLITS):
            half = rng.permutation(players.max() + 1)[players] % 2 == 0
            found.append(cross_validate(scores, half, players, int(rng.integers(2**31)))[0])
    except NotEstimable as error:
        return {"reason": str(error)}
    auc, low, high, _ = np.mean(found, axis=0).tolist()
    return {"auc": auc, "low": low, "high": high}


def _with_units(paths: Paths, source: str, human: str) -> pd.DataFrame:
    """Its runs. One that names no player stands by itself, as do all if an agent is one player."""
    runs = paths.runs[paths.runs["source"] == source]
    is_one = source != human and runs["player"].nunique() == 1
    alone = (runs["player"] == "") | is_one
    own = "run " + runs.index.astype(str).to_numpy(object)
    return runs.assign(player=("player " + runs["player"]).mask(alone, own))


def _on_like_levels(
    people: pd.DataFrame, theirs: pd.DataFrame, rng: np.random.Generator, notes: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each level makes up the same share of both sides, or the judge could tell them by it."""
    sides, source = (people, theirs), theirs["source"].iloc[0]
    counts = pd.concat([side["level"].value_counts() for side in sides], axis=1, join="inner")
    shares = (counts / counts.sum()).min(axis=1)
    matched = []
    for side, total in zip(sides, counts.sum(), strict=True):
        shuffled = side.sample(frac=1, random_state=rng)
        wanted = shuffled["level"].map((shares * total).round().clip(lower=1)).fillna(0)
        matched.append(shuffled[shuffled.groupby("level").cumcount() < wanted].sort_index())
    if not (left_out := sum(map(len, sides)) - sum(map(len, matched))):
        return sides
    if any(len(side) < LEAST_RUNS or side["player"].nunique() < LEAST_PLAYERS for side in matched):
        notes.append(
            f"{source} and the people have too few runs on the same levels, so all were judged. "
            "The judge may be telling the levels apart."
        )
        return sides
    notes.append(
        f"Runs left out to judge {source} on the same mix of levels as the people: {left_out:,}."
    )
    return matched[0], matched[1]


def _with_repeats_as_one(paths: Paths, runs: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Runs on one path are held out together, or the judge would know them by heart."""
    ways = [digest_of(each) for each in loggers.sampled(paths, runs, loggers.FINEST)]
    if (different := len(set(ways))) == len(runs):
        return runs
    units = runs["player"].groupby(pd.Series(ways, runs.index)).transform("first")
    fact = (
        f"{runs['source'].iloc[0]} repeats itself: its {len(runs):,} judged runs take "
        f"{different:,} different path{'s' * (different > 1)}."
    )
    if units.nunique() < LEAST_PLAYERS:
        notes.append(
            f"{fact} That is too few to hold any out, so the judge has seen each before. Its AUC "
            "holds for these paths alone, and its interval and p-values are too sure."
        )
        return runs
    notes.append(f"{fact} The runs on one path are held out together, as a player's are.")
    return runs.assign(player=units)


def _at_most(count: int, runs: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    return runs.sample(count, random_state=rng).sort_index() if len(runs) > count else runs


def _measured(paths: Paths, runs: pd.DataFrame, interval: float, lattice: Lattice) -> pd.DataFrame:
    rows = [
        measures_of(each, 1 / interval) for each in loggers.sampled(paths, runs, interval, lattice)
    ]
    return pd.DataFrame(rows, runs.index).assign(player=runs["player"])


def _on_loggers(pair: dict[str, Logger], interval: float, lattice: Lattice) -> list[str]:
    notes, caution = [], "Some of what the judge finds may still be the logger's: log both alike."
    if loggers.are_by_moves(*pair.values()):
        notes.append(
            f"Rows seem to be moves on a grid ({loggers.each_logger(pair, 'rate')}), so their "
            "times count as play. If an agent's are made up, its speed and stops tell only that."
        )
    elif loggers.rates_differ(*pair.values()):
        notes.append(
            f"The sample rates differ ({loggers.each_logger(pair, 'rate')}), so both were judged "
            f"at {1 / interval:.3g} samples a second. {caution}"
        )
    if lattice.grain:
        notes.append(
            f"The rounding of positions differs ({loggers.each_logger(pair, 'rounding')}), so both "
            f"were rounded to {lattice.grain:g} for the judge."
        )
    return notes


def _on_lengths(people: pd.DataFrame, theirs: pd.DataFrame) -> list[str]:
    usual, own = people["seconds"].median(), theirs["seconds"].median()
    if max(usual, own) < LONGER * min(usual, own):
        return []
    return [
        f"A run of {theirs['source'].iloc[0]} usually lasts {own:.3g} s, and a person's "
        f"{usual:.3g} s. The judge is not told that, but the measures of short runs vary more, "
        "which it can notice."
    ]
