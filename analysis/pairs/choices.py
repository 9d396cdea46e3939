"""A table of pairs as arrays of codes, with the clusters that its rows share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.intervals import Codes, Values

REQUIRED = ("judge", "left", "right", "winner")
OPTIONAL = ("left_clip", "right_clip", "set", "player", "trial", "left_same_run", "right_same_run")
SIDES = ("left", "right")
# How far each answer leans to the left.
LEANS = {"left": 0.5, "tie": 0.0, "right": -0.5}
LEAST_PAIRS = 5


class Choices(NamedTuple):
    """Each array has an entry for each pair."""

    left: Codes
    right: Codes
    lean: Values
    judge: Codes
    # What a clip was sampled with: its player, else its set, else the clip itself. -1 if unknown.
    left_cluster: Codes
    right_cluster: Codes

    def where(self, kept: np.ndarray) -> "Choices":
        return Choices(*(column[kept] for column in self))

    def tally(self, sources: int) -> "Tally":
        def count(lean: float) -> Values:
            cells = (self.left * sources + self.right)[self.lean == lean]
            return np.bincount(cells, minlength=sources**2).reshape(sources, -1).astype(float)

        ties = count(LEANS["tie"])
        return Tally(count(LEANS["left"]) + count(LEANS["right"]).T, ties + ties.T)


class Tally(NamedTuple):
    """How often the row's source beat the column's, and how often they tied."""

    wins: Values
    ties: Values

    @property
    def met(self) -> Values:
        return self.wins + self.wins.T + self.ties

    @property
    def scarce(self) -> np.ndarray:
        """Which sources have hardly any pairs, where at least two others have enough."""
        few = self.met.sum(axis=1) < LEAST_PAIRS
        return np.asarray(few & ((~few).sum() >= 2))


def filled(table: pd.DataFrame) -> pd.DataFrame:
    """With every column, numbered rows, and None in each optional cell that is empty."""
    pairs = table.reindex(columns=[*REQUIRED, *OPTIONAL]).reset_index(drop=True).astype(object)
    return pairs.where(pairs.notna() & (pairs != ""), None)


def coded(pairs: pd.DataFrame, sources: Sequence[str]) -> Choices:
    """Of a `filled` table."""
    left, right = (pd.Index(sources).get_indexer(pd.Index(pairs[side])) for side in SIDES)
    lean = np.asarray(pairs["winner"].map(LEANS), np.float64)
    judge = pd.factorize(pairs["judge"])[0]
    if not judge.any():
        # One judge's trials stand in for judges: the pairs of one ordering still hang together.
        judge = _or_else(pd.factorize(pairs["trial"])[0], np.arange(len(pairs)))
    return Choices(left, right, lean, judge, *np.split(_clusters(pairs, np.r_[left, right]), 2))


def clips(pairs: pd.DataFrame, source: Codes) -> Codes:
    """The left clips and then the right ones. Two sources may number their clips alike."""
    name = pd.factorize(pd.concat([pairs[f"{side}_clip"] for side in SIDES]))[0]
    return np.where(name < 0, -1, pd.factorize(name * (source.max(initial=0) + 1) + source)[0])


def _clusters(pairs: pd.DataFrame, source: Codes) -> Codes:
    """A clip goes with its set, and a set with its player, unless it is shared by several."""
    # Cuts of one run to several lengths are placed as one clip.
    runs = {
        f"{side}_clip": pairs[f"{side}_same_run"].combine_first(pairs[f"{side}_clip"])
        for side in SIDES
    }
    cluster = clip = clips(pd.DataFrame(runs), source)
    in_set, player = (np.tile(pd.factorize(pairs[name])[0], 2) for name in ("set", "player"))
    player = np.where(player < 0, _sole(player, in_set), player)
    for group in in_set, player:
        wider = _or_else(np.where(clip < 0, group, _sole(group, clip)), cluster)
        # A source's clips in one cluster would hide how they vary.
        if (_spread(wider, source) >= np.minimum(_spread(cluster, source), 2)).all():
            cluster = wider
    # What is particular to a source's only clip cannot be told from its strength.
    return np.where(_spread(cluster, source)[source] < 2, -1, cluster)


def _sole(group: Codes, member: Codes) -> Codes:
    """The one group that each row's member is ever in, or -1."""
    known = pd.Series(group).where((group >= 0) & (member >= 0)).groupby(member)
    lowest, highest = known.transform("min"), known.transform("max")
    return lowest.where(lowest == highest, -1).to_numpy(np.intp)


def _spread(cluster: Codes, source: Codes) -> Codes:
    """In how many clusters each source is."""
    count = source.max(initial=0) + 1
    return np.bincount(pd.unique((cluster * count + source)[cluster >= 0]) % count, minlength=count)


def _or_else(codes: Codes, fallback: Codes) -> Codes:
    return np.where(codes < 0, fallback, codes + fallback.max(initial=0) + 1)
