"""Where to look next. An explorer picks a cell of the frontier, or None if it finds none."""

from collections.abc import Mapping
from functools import lru_cache
from random import Random

from agents.navigation.occupancy_map import OccupancyMap
from agents.navigation.paths import UNREACHABLE, CostMap, DistanceField
from scavenge.cells import cells_of, spread
from scavenge.view import View

_PATCH_RADIUS = 4


def any_nearby(grid: OccupancyMap, view: View, random: Random) -> int | None:
    """A random cell of the frontier, the nearer and the more behind it the likelier."""
    worth = _worth(grid, view)
    return random.choices(list(worth), [each**4 for each in worth.values()])[0] if worth else None


def most_revealing(grid: OccupancyMap, view: View) -> int | None:
    """The cell of the frontier with the most behind it for the walk."""
    worth = _worth(grid, view)
    return max(worth, key=worth.__getitem__, default=None)


def _worth(grid: OccupancyMap, view: View) -> Mapping[int, float]:
    return worth_of(grid.frontier_cells, grid.unseen, grid.costs, view.cell)


# Runs on one level uncover it in much the same way.
@lru_cache(maxsize=256)
def worth_of(frontier: int, unseen: int, costs: CostMap, start: int) -> Mapping[int, float]:
    """For each cell that can be reached, the unseen cells behind it over the distance to it."""
    from_start = DistanceField(costs, 1 << start)
    return {
        cell: spread(1 << cell, unseen, _PATCH_RADIUS, costs.width).bit_count() / distance
        for cell in cells_of(frontier)
        if (distance := from_start.distance(cell)) != UNREACHABLE
    }
