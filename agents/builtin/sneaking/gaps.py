"""A search in space and time for a way between moving cones."""

from collections.abc import Iterable

from agents.navigation.occupancy_map import OccupancyMap
from scavenge.cells import beside
from scavenge.view import View


def unseen_way(grid: OccupancyMap, view: View, dangers: Iterable[int]) -> list[int]:
    """The cells to walk before the first wait.

    `dangers` has the watched cells at each step from now. A step is one tile, or a wait. Of the
    ways that stay unseen wherever one can, it takes one that ends nearest to the exit.
    """
    reached = [1 << view.cell]
    for danger in dangers:
        cells = beside(reached[-1], grid.width) & grid.walkable
        reached.append(cells & ~danger or cells)
        if reached[-1] & grid.shelter:
            break

    cell = grid.towards(grid.shelter).nearest(reached.pop())
    way, stride = [cell], 0
    for before in reversed(reached):
        # Walking early and waiting late, with few turns.
        strides = (0, stride, 1, -1, grid.width, -grid.width)
        for stride in strides:
            if before >> cell - stride & 1:
                break
        cell -= stride
        way = [cell, *way] if stride else [cell]
    return way
