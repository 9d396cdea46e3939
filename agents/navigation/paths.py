"""Shortest paths over sets of cells.

This is Dijkstra's algorithm with small whole costs, which lets it settle all cells at one
distance in a few operations on bit sets.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from scavenge.cells import cells_of

STRAIGHT, DIAGONAL = 2, 3
# The extra costs of a slow cell and of a tight one.
SLOW, TIGHT = 4, 1
UNREACHABLE = 10_000

Step = tuple[int, int]
# Clockwise from east, so that step `n` is heading `2 * n`.
STEPS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
_LEAST_TURN_FIRST = (0, 1, -1, 2, -2, 3, -3, 4)
# Larger maps are not remembered: their fields take much memory, and seldom come up twice.
_SMALL_MAP_CELLS = 1024


class CostMap(NamedTuple):
    width: int
    # Sets of cells. Neither may touch the edge of the map, or rows would wrap.
    clear: int
    slow: int
    # The clear cells to keep off where that is no great detour.
    tight: int = 0
    diagonals: bool = True


@dataclass(slots=True)
class _Remembered:
    # The list of the field that last worked these distances out. Other fields only read it.
    within: list[int]


@lru_cache(maxsize=512)
def remembered_distances(costs: CostMap, goals: int) -> _Remembered:
    """Shared by all equal fields, as the runs on a level uncover it in much the same way."""
    return _Remembered([goals])


class DistanceField:
    """Distances to a set of goal cells, worked out only as far as they are asked for."""

    def __init__(self, costs: CostMap, goals: int) -> None:
        self._costs, self._goals = costs, goals
        is_small = (costs.clear | costs.slow).bit_length() <= _SMALL_MAP_CELLS
        self._remembered = remembered_distances(costs, goals) if is_small else _Remembered([goals])
        # The cells at no more than each distance.
        self._within = self._remembered.within
        self._wider: Iterator[int] | None = None

    def distance(self, cell: int) -> int:
        """In half tiles. Slow cells count extra."""
        return self._least_distance(1 << cell)

    def nearest(self, cells: int) -> int:
        """Of those that are as near as each other, the first."""
        if (distance := self._least_distance(cells)) != UNREACHABLE:
            cells &= self._within[distance]
        return next(cells_of(cells))

    def within(self, distance: int) -> int:
        """The cells at no more than this distance."""
        if distance >= len(self._within):
            wider = self._wider or self._start_afresh()
            self._within += islice(wider, distance + 1 - len(self._within))
        return self._within[: distance + 1][-1]

    def path(self, start: int, heading: int) -> list[int]:
        """The cells from `start` to a goal, turning as little as it can. Empty if there is none."""
        left = self.distance(start)
        if left == UNREACHABLE:
            return []
        width, clear, slow, tight, diagonals = self._costs
        cell, cells, way = start, [start], heading // 2
        while left:
            left -= SLOW * (slow >> cell & 1) + TIGHT * (tight >> cell & 1)
            for turn in _LEAST_TURN_FIRST:
                dx, dy = STEPS[(way + turn) % len(STEPS)]
                cost = DIAGONAL if dx and dy else STRAIGHT
                if cost > left or not self._within[left - cost] >> cell + dy * width + dx & 1:
                    continue
                if cost == STRAIGHT:
                    break
                if diagonals and clear >> cell + dx & clear >> cell + dy * width & 1:
                    break
            cell, left, way = cell + dy * width + dx, left - cost, way + turn
            cells.append(cell)
        return cells

    def _least_distance(self, cells: int) -> int:
        if self._within[-1] & cells:
            return bisect_left(self._within, 1, key=cells.__and__)
        wider = self._wider or self._start_afresh()
        within = self._within
        for settled in wider:
            within.append(settled)
            if settled & cells:
                return len(within) - 1
        return UNREACHABLE

    def _start_afresh(self) -> Iterator[int]:
        """For when what is remembered does not go far enough."""
        self._wider = _widening(self._costs, self._goals)
        self._remembered.within = self._within = [self._goals]
        return self._wider


def _widening(costs: CostMap, goals: int) -> Iterator[int]:
    """The cells within a distance of 1, of 2 and so on, for as long as more may follow."""
    width, clear, slow, tight, diagonals = costs
    roomy = clear ^ tight
    # A diagonal step needs both cells beside it clear, so that it never cuts a corner.
    east, west = (clear >> 1, clear << 1) if diagonals else (0, 0)
    south, north = clear >> width, clear << width
    south_east, south_west = south & east, south & west
    north_east, north_west = north & east, north & west
    in_the_open = (south | north) & (east | west)
    # The cells that steps got to, oldest first. Each waits here until its cost has been paid.
    entered = deque([0] * (STRAIGHT + SLOW), STRAIGHT + SLOW)
    slant, settled, ring = width - 1, goals, goals
    diagonal = idle = 0
    while idle < DIAGONAL + SLOW:
        if ring:
            # A cell and the one to its south-west: moved north and east, they are its neighbours.
            pair = ring | ring << slant
            # The diagonal steps are those of the ring before, as they cost one more.
            entered.append(diagonal | pair >> width | pair << 1)
            diagonal = idle = 0
            if ring & in_the_open:
                down = (ring & south_east) << 2 | ring & south_west
                up = (ring & north_west) >> 2 | ring & north_east
                diagonal = down << slant | up >> slant
        else:
            entered.append(diagonal)
            diagonal, idle = 0, idle + 1
        wider = entered[SLOW] & roomy | entered[0] & slow | settled
        if tight:
            wider |= entered[SLOW - TIGHT] & tight
        settled, ring = wider, wider ^ settled
        yield settled
