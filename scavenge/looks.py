"""Which avatar looks how. It follows from the seed, so it says nothing of who plays."""

from scavenge.art.character import LOOKS
from scavenge.rng import Rng
from scavenge.setup import Setup


def looks_of(setup: Setup) -> tuple[int, ...]:
    """For each seat, an index of `LOOKS`. Whoever plays alone has the first."""
    if setup.seats == 1:
        return (0,)
    # Not the seed itself, which lays out the items.
    return tuple(Rng(~setup.seed).shuffled(range(len(LOOKS)))[: setup.seats])
