"""How often one run's next move is foretold by another run's, from the same place.

A move begins where an avatar enters a square, and is the compass direction in which it first gets
`STRIDE` squares away. Its situation is the seat, the square, and how many moves that seat has begun
there before. Predictability is the share of agreeing moves, among all pairs of runs on one level in
one situation: Simpson's index of the moves, given the situation.

A guess from all the other runs would improve with their number and length. A guess from one other
run does not, since a situation occurs at most once in a run, and counts only where both met it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import atan2, sqrt, tau

import numpy as np
from numpy.typing import NDArray

from analysis.errors import NotEstimable
from analysis.heatmaps import Grid, Size, squares_of

STRIDE, DIRECTIONS = 2, 8
# Fewer pairs of moves than this would give an interval that cannot be trusted.
LEAST_PAIRS = 30

# Each is its situation times `DIRECTIONS`, plus its direction.
Moves = NDArray[np.int64]


def moves_of(places: Grid, size: Size) -> Moves:
    """`places` is indexed by moment, seat and axis, in squares. NaN is out of the game."""
    seats, squares = places.shape[1], size[0] * size[1]
    moves = []
    for seat in range(seats):
        path, visits = places[:, seat], Counter[int]()
        for square, direction in _moves(path[~np.isnan(path[:, 0])], size):
            situation = (visits[square] * seats + seat) * squares + square
            moves.append(situation * DIRECTIONS + direction)
            visits[square] += 1
    return np.array(moves, np.int64)


def pseudovalues(levels: Sequence[Sequence[Moves]]) -> Grid:
    """One for each run, in order. Every level has the same number of runs, and at least three.

    Their mean is the predictability, and its standard error is that of a jackknife over the runs of
    each level. So they can be treated as a sample: for an interval, or paired with another's.
    """
    agreeing = np.array([_shared(runs) for runs in levels])
    met = np.array([_shared([run // DIRECTIONS for run in runs]) for runs in levels])
    # Each pair was counted for both of its runs.
    if (pairs := met.sum() / 2) < LEAST_PAIRS or met.max() == pairs:
        raise NotEstimable("Its runs made too few moves from the same places.")
    without = _without_each(agreeing) / _without_each(met)
    runs, in_all = met.shape[1], met.size
    scale = sqrt(in_all * (in_all - 1) * (runs - 1) / runs)
    influence = without.mean(axis=1, keepdims=True) - without
    return np.ravel(agreeing.sum() / met.sum() + scale * influence)


def _without_each(counts: Grid) -> Grid:
    """The sum over all pairs if a run is left out, and the rest of its level make up its weight."""
    runs, by_level = counts.shape[1], counts.sum(axis=1, keepdims=True) / 2
    return np.asarray(by_level.sum() - by_level + (by_level - counts) * runs / (runs - 2))


def _moves(path: Grid, size: Size) -> Iterator[tuple[int, int]]:
    squares = squares_of(path, size)
    under_way_until: dict[int, int] = {}
    for entry in np.flatnonzero(np.diff(squares, prepend=-1)):
        square = int(squares[entry])
        # Wavering on the edge of a square is one move, not many.
        if entry < under_way_until.get(square, 0):
            continue
        offsets = path[entry:] - path[entry]
        if steps := int(np.argmax(offsets[:, 0] ** 2 + offsets[:, 1] ** 2 >= STRIDE**2)):
            under_way_until[square] = int(entry) + steps
            x, y = offsets[steps]
            yield square, round(atan2(y, x) / tau * DIRECTIONS) % DIRECTIONS


def _shared(runs: Sequence[Moves]) -> Grid:
    """For each run, how many times its values occur in the others."""
    _, codes, counts = np.unique(np.concatenate(runs), return_inverse=True, return_counts=True)
    owners = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
    return np.bincount(owners, counts[codes] - 1, len(runs)).astype(float)
