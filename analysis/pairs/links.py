"""Which sources the pairs put on one scale."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import NegativeCycleError, connected_components, shortest_path

from analysis.intervals import Codes
from analysis.pairs.choices import Tally


class Links(NamedTuple):
    # Sources of different groups never met, not even through others.
    group: Codes
    # A clean sweep parts two tiers: the likelihood grows without end as they move apart.
    tier: Codes
    # Whether a chain of clean sweeps puts the row's source above the column's.
    above: NDArray[np.bool_]

    @property
    def same_tier(self) -> NDArray[np.bool_]:
        return np.equal.outer(self.tier, self.tier)


def links(tally: Tally) -> Links:
    held_its_own = csr_array(tally.wins + tally.ties * _ties_link(tally))
    reaches = np.isfinite(shortest_path(held_its_own, unweighted=True))
    return Links(
        connected_components(csr_array(tally.met))[1].astype(np.intp),
        (reaches & reaches.T).argmax(axis=1),
        reaches & ~reaches.T,
    )


def _ties_link(tally: Tally) -> bool:
    """Whether some cycle of sources has more wins than ties along it.

    If none has, as when a beats or ties b but never loses, ever wider gaps with an ever greater
    readiness to tie explain the pairs ever better.
    """
    if (tally.wins * tally.wins.T).any():
        return True
    try:
        shortest_path(csr_array(np.where(tally.wins, -1.0, tally.ties > 0)), method="BF")
    except NegativeCycleError:
        return True
    return False
