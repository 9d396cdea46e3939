"""Every two sources' mean ratings against each other, with the verdict's interval."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from analysis.contrasts import Contrast
from analysis.intervals import Method, Sample, estimate
from analysis.verdict import NO_SPREAD, samples, too_few


def rating_contrasts(
    ratings: pd.DataFrame, sources: Sequence[str], human: str, method: Method
) -> list[Contrast]:
    """One for each two of `sources`, the earlier as `a`. With the humans, it is the verdict's.

    Two agents' clips of one set share a cluster, and so do the sets of one player.
    """
    if len(sources) < 2:
        return []
    return contrasts_of(samples_by_source(ratings, sources, human), human, method)


def samples_by_source(
    ratings: pd.DataFrame, sources: Sequence[str], human: str
) -> dict[str, Sample]:
    # The humans come last even if there are none, since the last sample names the players.
    names = [*(name for name in sources if name != human), human]
    made = samples(*(ratings[ratings["source"] == name] for name in names))
    of = dict(zip(names, made, strict=True))
    return {name: of[name] for name in sources}


def contrasts_of(of: Mapping[str, Sample], human: str, method: Method) -> list[Contrast]:
    return [
        _contrast(b, a, of[b], of[a], method, peers=False).swapped()
        if a == human
        else _contrast(a, b, of[a], of[b], method, peers=b != human)
        for a, b in combinations(of, 2)
    ]


def _contrast(a: str, b: str, of_a: Sample, of_b: Sample, method: Method, peers: bool) -> Contrast:
    difference = float(of_a.value.mean() - of_b.value.mean())
    if reason := too_few([of_a, of_b], "A comparison"):
        return Contrast(a, b, difference, reason=reason)
    if not (np.ptp(of_a.value) or np.ptp(of_b.value)):
        return Contrast(a, b, difference, reason=NO_SPREAD)
    result = estimate(of_a, of_b, method, peers=peers)
    assert result
    return Contrast.estimated(a, b, result)
