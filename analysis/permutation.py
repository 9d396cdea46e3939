"""Whether two groups have the same mean map.

The statistic is Chen and Qin's (2010): the squared distance between the two means, from products
of different units only, over its standard error. A plain distance would also answer to unequal
spread, and a player's mean of several runs always spreads less than a single run of an agent.
"""

from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dsyrk, dtrmm
from scipy.sparse import vstack
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from analysis.errors import NotEstimable
from analysis.heatmaps import Grid, Numbers, Table

PERMUTATIONS = 999
# With fewer on both sides, no outcome can reach p < 0.05.
LEAST_UNITS = 4
# The work grows with the square of the units, so a larger group is sampled.
MOST_UNITS = 1_000


class PermutationResult(NamedTuple):
    p: float
    # How many units of each group were used.
    first: int
    second: int


def compare_maps(
    first: Table, second: Table, rng: np.random.Generator, permutations: int = PERMUTATIONS
) -> PermutationResult:
    """Each row is an independent unit."""
    drawn = draw_units((first.shape[0], second.shape[0]), rng)
    result: PermutationResult = compare_drawn(first[drawn[0]], second[drawn[1]], rng, permutations)
    return result


def draw_units(sizes: tuple[int, int], rng: np.random.Generator) -> list[Numbers]:
    """Which units of two groups of these sizes the test uses."""
    if min(sizes) < LEAST_UNITS:
        raise NotEstimable(
            f"A test needs at least {LEAST_UNITS} players and {LEAST_UNITS} different agent runs."
        )
    return [rng.permutation(size)[:MOST_UNITS] for size in sizes]


# On a busy machine, threads that wait for each other are far slower than one.
@ThreadpoolController().wrap(limits=1, user_api="blas")  # type: ignore[untyped-decorator]
def compare_drawn(
    first: Table, second: Table, rng: np.random.Generator, permutations: int = PERMUTATIONS
) -> PermutationResult:
    """Each has the rows that `draw_units` chose."""
    sizes = first.shape[0], second.shape[0]
    both = vstack([first, second], format="csr")
    if not both.nnz:
        return PermutationResult(1.0, *sizes)
    # A square in which nothing happened adds nothing to any product.
    units = both[:, np.unique(both.indices)].toarray()
    units -= units.mean(axis=0)

    labellings = _labellings(sizes, rng, permutations)
    pairs = np.array([[sizes[0] * (sizes[0] - 1)], [sizes[1] * (sizes[1] - 1)], [np.prod(sizes)]])
    distance = np.dot([1, 1, -2], _sums_of_products(units, labellings) / pairs)
    variance = np.dot([2, 2, 4], _sums_of_their_squares(units, labellings) / pairs**2)
    statistic = np.divide(
        distance, np.sqrt(np.abs(variance)), out=np.zeros_like(distance), where=variance > 0
    )
    return PermutationResult(float(np.mean(statistic >= statistic[0] - 1e-9)), *sizes)


def _labellings(sizes: tuple[int, int], rng: np.random.Generator, permutations: int) -> Grid:
    """1 for the units of the first group. The first row is the true one."""
    units = range(sum(sizes))
    # Drawn by chance from so few, they could give a p below the least that is possible.
    if comb(len(units), sizes[0]) <= 1 + permutations:
        return np.array([np.isin(units, each) for each in combinations(units, sizes[0])], float)
    labellings = np.tile(np.repeat([1.0, 0.0], sizes), (1 + permutations, 1))
    rng.permuted(labellings[1:], axis=1, out=labellings[1:])
    return labellings


def _sums_of_products(units: Grid, labellings: Grid) -> Grid:
    """For each labelling: the sum within the first group, within the second, and between them."""
    # The units are centred, so the second group's total is the opposite of the first's.
    totals, with_itself = np.square(labellings @ units).sum(axis=1), np.square(units).sum(axis=1)
    own = labellings @ with_itself
    return np.array([totals - own, totals - (with_itself.sum() - own), -totals])


def _sums_of_their_squares(units: Grid, labellings: Grid) -> Grid:
    """The same three sums."""
    # The products are symmetric, so one triangle of them gives half of each sum in half the time.
    triangle = dsyrk(1, units.T, trans=1)
    triangle **= 2
    np.fill_diagonal(triangle, 0)
    first = 2 * np.einsum("ij,ij->j", dtrmm(1, triangle, labellings.T), labellings.T)
    with_all = triangle.sum(axis=0) + triangle.sum(axis=1)
    between = labellings @ with_all - first
    return np.array([first, with_all.sum() - first - 2 * between, between])
