"""An interval for a mean rating of partners, or for a difference of two.

Two ratings may be related if they come from one draw, or if one person is in both, as the judge or
as the partner. So the variance is cluster-robust by draw, plus the covariance between draws that
share a person, as for dyadic data:

    draws  = Σ u² over draws
    people = Σ over people of ((Σ u)² - Σ u²), with one u for each of that person's draws

A u is how far the estimate moves without those ratings (the jackknife). `people` is taken as 0 if
it is negative. The two parts are then pooled as those of `analysis.intervals` are.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.cells import fold
from analysis.intervals import (
    DEFAULT_METHOD,
    Codes,
    Estimate,
    Method,
    Part,
    Sample,
    Values,
    distinct,
    kish_df,
)

# What makes a table of ratings one of a live test.
COLUMNS = ("draw", "partner")
NOBODY = -1


class Partners(NamedTuple):
    """The ratings of one kind of partner. Judges and partners share their codes."""

    value: Values
    judge: Codes
    # NOBODY for an agent, and for a person who has withdrawn.
    partner: Codes
    draw: Codes

    @property
    def by_draw(self) -> Sample:
        return Sample(self.value, self.judge, self.draw, self.draw)


def is_live(ratings: pd.DataFrame) -> bool:
    return all(column in ratings for column in COLUMNS)


def partners(*sources: pd.DataFrame) -> list[Partners]:
    """From tables with the columns judge, partner, draw, source and rating."""
    rows = pd.concat(sources)
    partner = rows["partner"].astype(object).replace("", None)
    # A table may give an agent's own name as the partner.
    partner = partner.where(partner.map(_folded) != rows["source"].map(_folded))
    people = pd.factorize(pd.concat([rows["judge"].astype(object), partner]))[0]
    columns = rows["rating"].to_numpy(float), *np.split(people, 2), pd.factorize(rows["draw"])[0]
    of_source = np.repeat(np.arange(len(sources)), list(map(len, sources)))
    return [
        Partners._make(column[of_source == index] for column in columns)
        for index in range(len(sources))
    ]


def _folded(name: object) -> str:
    return fold(str(name))


def estimate(
    sample: Partners,
    baseline: Partners | None = None,
    method: Method = DEFAULT_METHOD,
) -> Estimate | None:
    """The sample's mean, less the baseline's. None with under two draws in either."""
    samples = [sample] if baseline is None else [sample, baseline]
    if any(distinct(each.draw) < 2 for each in samples):
        return None
    signed = list(zip((1, -1), samples, strict=False))
    between, within, df = _people(signed)
    parts = (*_draws(signed), Part(max(between, 0), df))
    means = [float(each.value.mean()) for each in samples]
    return Estimate(means[0] - sum(means[1:]), parts, method, within)


def _draws(signed: Sequence[tuple[int, Partners]]) -> list[Part]:
    """A part for each sample. A draw that is in both, as two agents' may be, is split evenly."""
    count = max(each.draw.max() for _, each in signed) + 1
    moved, sizes = np.zeros(count), []
    for sign, each in signed:
        sizes.append(np.bincount(each.draw, minlength=count))
        sums = np.bincount(each.draw, each.value - each.value.mean(), count)
        moved += sign * sums / (len(each.value) - sizes[-1])
    shares = moved**2 / np.count_nonzero(sizes, axis=0).clip(1)
    return [Part(float(shares[size > 0].sum()), kish_df(size)) for size in sizes]


def _people(signed: Sequence[tuple[int, Partners]]) -> tuple[float, float, float]:
    """The covariance between draws that share a person, what was taken off it, and its df."""
    people, draws, moves, dfs = [], [], [], []
    for sign, each in signed:
        both = np.concatenate([each.judge, each.partner])
        is_known = both != NOBODY
        person, rating = both[is_known], np.tile(np.arange(len(each.value)), 2)[is_known]
        size = np.bincount(person)
        others = (len(each.value) - size[person]).clip(1)
        people.append(person)
        draws.append(each.draw[rating])
        moves.append(sign * (each.value - each.value.mean())[rating] / others)
        dfs.append(kish_df(size))
    person, draw, moved = map(np.concatenate, (people, draws, moves))
    in_draw = np.unique(person * (draw.max() + 1) + draw, return_inverse=True)[1]
    whole, within = (float(np.sum(np.bincount(code, moved) ** 2)) for code in (person, in_draw))
    # With one round the two are the same sum, but for rounding.
    return (0 if np.isclose(whole, within, 1e-9, 0) else whole - within), within, min(dfs)
