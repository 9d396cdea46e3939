"""Whether two groups have the same mean map.

The statistic is Chen and Qin's (2010): the squared distance between the two means, from products
of different units only, over its standard error. A plain distance would also answer to unequal
spread, and a player's mean of several runs always spreads less than a single run of an agent.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dtrmm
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
    # A square in which nothing happened adds nothing to any product.
    units = both[:, np.unique(both.indices)].toarray()
    units -= units.mean(axis=0)
    products = units @ units.T
    np.fill_diagonal(products, 0)

    # The first is the true one.
    labellings = np.tile(np.repeat([1.0, 0.0], sizes), (1 + permutations, 1))
    rng.permuted(labellings[1:], axis=1, out=labellings[1:])
    pairs = np.array([[sizes[0] * (sizes[0] - 1)], [sizes[1] * (sizes[1] - 1)], [np.prod(sizes)]])
    distance = np.dot([1, 1, -2], _sums(products, labellings) / pairs)
    products **= 2
    variance = np.dot([2, 2, 4], _sums(products, labellings) / pairs**2)
    statistic = np.divide(
        distance, np.sqrt(np.abs(variance)), out=np.zeros_like(distance), where=variance > 0
    )
    return PermutationResult(float(np.mean(statistic >= statistic[0] - 1e-9)), *sizes)


def _sums(products: Grid, labellings: Grid) -> Grid:
    """For each labelling: the sum within the first group, within the second, and between them."""
    # The products are symmetric, so one triangle of them gives half of each sum in half the time.
    first = 2 * np.einsum("ij,ij->j", dtrmm(1, products.T, labellings.T), labellings.T)
    between = labellings @ products.sum(axis=1) - first
    return np.array([first, products.sum() - first - 2 * between, between])
