"""Sentences on what a table of pairs cannot tell, and on what its intervals leave out."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.special import bdtr

from analysis.pairs.choices import LEAST_PAIRS, Choices, Tally
from analysis.pairs.strengths import Strengths
from analysis.tables import listed
from analysis.verdict import LEAST_JUDGES

# A source that is on one side in this share of at least this many pairs is not so by chance.
LOPSIDED, LOPSIDED_PAIRS = 0.9, 20
# The chance of so lopsided a record between two equal sources, for it to count in a circle.
CLEAR_LEAD = 0.005


def caveats(
    pairs: pd.DataFrame,
    choices: Choices,
    names: Sequence[str],
    found: Strengths | None,
    sides: Mapping[str, Any],
    labels: Mapping[str, str],
) -> list[str]:
    """`choices` and `names` are of the pairs with two different sources."""
    if not found:
        return ["No pair has two different sources, so there is nothing to rank."]
    sources = np.array([labels.get(name, name) for name in names], object)
    tally, notes = choices.tally(len(names)), []
    if apart := [labels.get(name, name) for name in sides["same_source"] if name not in names]:
        notes.append(f"Not ranked, having never met another source: {listed(apart)}.")
    if not tally.wins.any():
        return [*notes, "Every pair of two sources is a tie, so there are no strengths or ranks."]
    if tally.scarce.any():
        scarce = listed(sources[tally.scarce])
        notes.append(
            f"In under {LEAST_PAIRS} pairs, too few for a strength or a sound rank: {scarce}."
        )
    notes += [*_links(sources, tally, found), *_circles(sources, tally)]
    if any(each.p is not None for each in found.contrasts):
        notes += _left_out(pairs[pairs["left"] != pairs["right"]], choices, sources)
    return [*notes, *_sides(choices, sources, sides["all"])]


def _links(sources: np.ndarray, tally: Tally, found: Strengths) -> Iterator[str]:
    group, tier, above = found.links
    if group.any():
        groups = listed((f"({listed(sources[group == each])})" for each in np.unique(group)), "; ")
        yield (
            f"These groups of sources never met: {groups}. So there are no strengths or ranks, "
            "only differences within a group. Add pairs that link the groups."
        )
    elif unmet := int((tally.met == 0).sum() - len(sources)) // 2:
        yield (
            f"{unmet} of the {len(found.contrasts)} pairings of sources never met. "
            "Each is compared through the opponents that link it."
        )
    if not above.any():
        return
    # The largest tier needs no sentence: those of the others place it.
    tiers = sorted(set(tier), key=lambda each: ((tier == each).sum(), -above[each].sum()))
    for each in tiers[:-1]:
        inside = tier == each
        met = tally.met[inside].any(axis=0)
        told = [
            f"{verb} a pair against {listed(sources[met & others])}"
            for verb, others in (("never lost", above[each]), ("never won", above[:, each]))
            if (met & others).any()
        ]
        if told:
            yield f"A clean sweep: {listed(sources[inside])} {', and '.join(told)}."
    yield (
        "A sweep cannot tell how large the gap is, and a short one may be chance. So no strength "
        "is given across one, and a difference has only a bound."
    )


def _circles(sources: np.ndarray, tally: Tally) -> Iterator[str]:
    wins = tally.wins.astype(int)
    beats = bdtr(wins.T, wins + wins.T, 0.5) < CLEAR_LEAD
    circle = connected_components(beats, connection="strong")[1]
    for each in np.flatnonzero(np.bincount(circle) > 1):
        yield (
            f"These beat each other in a circle: {listed(sources[circle == each])}. No one order "
            "fits them, so read their win rates against each other, not their strengths or ranks."
        )


def _left_out(pairs: pd.DataFrame, choices: Choices, sources: np.ndarray) -> Iterator[str]:
    if (judges := pairs["judge"].nunique()) == 1:
        yield "There is one judge, so the intervals hold for that judge alone, not for others."
    elif judges < LEAST_JUDGES:
        yield f"With {judges} judges, the intervals can say little of how judges differ."

    if pairs["player"].nunique() == 1:
        yield "There is one player, so the intervals leave out how players differ."
    for shared in "player", "set":
        if pairs[shared].nunique() == 2:
            yield f"With 2 {shared}s, the intervals can say little of how {shared}s differ."

    unknown = np.r_[choices.left_cluster, choices.right_cluster] < 0
    if pairs[["left_clip", "right_clip", "set", "player"]].isna().all(axis=None):
        yield (
            "The table names no clips (left_clip, right_clip), sets or players, so the intervals "
            "leave out how clips differ. If clips were shown more than once, they are too narrow."
        )
    elif unknown.any():
        theirs = sources[np.unique(np.r_[choices.left, choices.right][unknown])]
        yield (
            "The intervals leave out how clips differ where a source has only one clip, or clips "
            f"that are not named: {listed(theirs)}."
        )


def _sides(choices: Choices, sources: np.ndarray, lean: Mapping[str, Any]) -> Iterator[str]:
    left, right = (np.bincount(side, minlength=len(sources)) for side in choices[:2])
    shown = left + right
    if (stuck := (np.maximum(left, right) >= LOPSIDED * shown) & (shown >= LOPSIDED_PAIRS)).any():
        yield (
            f"Nearly always on the same side: {listed(sources[stuck])}. If judges saw the clips "
            "that way, a liking for one side would pass for strength."
        )
    elif not lean["low"] <= 0.5 <= lean["high"]:
        yield (
            f"Judges chose the left clip in {lean['left']:.0%} of the pairs that they decided. "
            "Where sides are balanced, a liking for one side only draws the strengths together."
        )
