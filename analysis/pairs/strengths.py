"""Each source's strength, and each difference between two, as far as the pairs tell them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analysis.contrasts import Contrast
from analysis.intervals import Values
from analysis.pairs.choices import Choices, Tally
from analysis.pairs.davidson import fit
from analysis.pairs.intervals import estimates
from analysis.pairs.links import Links, links

NEVER_MET = "They never met, not even through other sources."
UNDECIDED = "No pair between them was decided, directly or through other sources."
SWEPT = "A clean sweep parts them, so the difference has a bound but no size."
UNORDERED = "Only clean sweeps link them, and those do not say which is higher."


class Strength(NamedTuple):
    strength: float
    low: float
    high: float


class Strengths(NamedTuple):
    links: Links
    # Of the sources that have one. Their mean is 0.
    of: dict[str, Strength]
    # Each two sources once, the higher as `a`. Across a clean sweep, only `low` and `p` are sound.
    contrasts: list[Contrast]
    # The chance of a tie between equally strong sources.
    tie_rate: float | None


def strengths(choices: Choices, sources: Sequence[str]) -> Strengths:
    """No pair may set a source against itself."""
    tally = choices.tally(len(sources))
    linked = links(tally)
    same, above, identity = linked.same_tier, linked.above, np.eye(len(sources))
    found: dict[frozenset[str], Contrast] = {}
    of, tie_rate = {}, None

    a, b = np.nonzero(np.triu(same, 1))
    if len(a):
        within = choices.where(same[choices.left, choices.right])
        model = fit(within.tally(len(sources)))
        scaled = _on_the_scale(linked, tally)
        from_their_mean = identity[scaled] - identity[scaled].sum(axis=0) / max(len(scaled), 1)
        result = estimates(within, model, np.r_[identity[a] - identity[b], from_their_mean])
        numbers = np.c_[result.value, *result.interval(), result.p_value()].tolist()
        tests = np.c_[result.value / result.error, result.df].tolist()
        for one, other, row, (t, df) in zip(a.tolist(), b.tolist(), numbers, tests, strict=False):
            contrast = Contrast(sources[one], sources[other], *row)._replace(t=t, df=df)
            found[frozenset(contrast[:2])] = contrast if row[0] >= 0 else contrast.swapped()
        of = {
            sources[at]: Strength(*row[:3])
            for at, row in zip(scaled, numbers[len(a) :], strict=True)
        }
        tie_rate = float(model.moments.tied[0, 0])

    a, b = np.nonzero(above)
    if len(a):
        result = estimates(choices, fit(_with_upsets(tally, linked)), identity[a] - identity[b])
        # Far apart in a chain of sweeps, the softened order could even be the other way round.
        result = result._replace(value=np.maximum(result.value, 0))
        numbers = np.c_[result.value, *result.interval(), result.p_value()].tolist()
        for one, other, row in zip(a.tolist(), b.tolist(), numbers, strict=True):
            contrast = Contrast(sources[one], sources[other], *row)._replace(reason=SWEPT)
            found[frozenset(contrast[:2])] = contrast

    for one, other in zip(*np.nonzero(np.triu(~(same | above | above.T))), strict=True):
        reason = UNDECIDED if tally.ties[one, other] or not tally.wins.any() else UNORDERED
        if linked.group[one] != linked.group[other]:
            reason = NEVER_MET
        contrast = Contrast(sources[one], sources[other], reason=reason)
        found[frozenset(contrast[:2])] = contrast
    return Strengths(linked, of, list(found.values()), tie_rate)


def _on_the_scale(linked: Links, tally: Tally) -> list[int]:
    """The largest tier, if there is just one such and all the sources are linked.

    A source with hardly any pairs is left off: through their mean it would blur every strength.
    """
    sizes = np.bincount(linked.tier[~tally.scarce])
    if linked.group.any() or (sizes == sizes.max()).sum() > 1:
        return []
    return np.flatnonzero((linked.tier == sizes.argmax()) & ~tally.scarce).tolist()


def _with_upsets(tally: Tally, linked: Links) -> Tally:
    """As if each tier had lost one more pair to each tier that never beat it.

    A sweep is at least as strong evidence as that, so the lower bound from this tally holds for it.
    """
    unbeaten: Values = tally.met * (~linked.same_tier & (tally.wins == 0))
    in_tier = linked.same_tier.astype(float)
    between_tiers = in_tier @ unbeaten @ in_tier
    return tally._replace(wins=tally.wins + unbeaten / np.maximum(between_tiers, 1))
