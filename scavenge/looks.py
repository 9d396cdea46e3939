"""Which avatar looks how. It follows from the seed, so it says nothing of who plays."""

from scavenge.rng import Rng
from scavenge.setup import Setup

# The later looks come into the draw only where they are needed, so stored runs keep theirs.
_USUAL_LOOKS = 4


def looks_of(setup: Setup) -> tuple[int, ...]:
    """For each seat, an index of `art.character.LOOKS`. Whoever plays alone has the first."""
    if setup.seats == 1:
        return (0,)
    # Not the seed itself, which lays out the items.
    choice = range(max(setup.seats, _USUAL_LOOKS))
    return tuple(Rng(~setup.seed).shuffled(choice)[: setup.seats])
