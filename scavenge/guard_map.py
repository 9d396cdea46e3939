"""A level as guards know it: where they can see, and how they get about."""

from collections import defaultdict
from functools import lru_cache

from scavenge import tiles
from scavenge.angles import UNIT, vector
from scavenge.cells import around, cells_of
from scavenge.level import Level
from scavenge.rules import TILE

# A line of sight is tried at points no further apart than this.
STRIDE = TILE // 5


class GuardMap:
    def __init__(self, level: Level) -> None:
        self._width = width = level.width
        # For each step from a cell's number to a neighbour's: east, south, and in degrees.
        self.directions = {1: (1, 0, 0), width: (0, 1, 90), -1: (-1, 0, 180), -width: (0, -1, 270)}
        walkable = {
            cell for cell, kind in enumerate(level.kinds) if kind not in (tiles.HEAVY, tiles.WALL)
        }
        self._neighbours = [
            [
                other
                for other in (cell - 1, cell + 1, cell - width, cell + width)
                if other in walkable
            ]
            for cell in range(len(level.kinds))
        ]
        cover = level.cells(tiles.WALL, tiles.THICKET)
        self._cover, self._open = frozenset(cells_of(cover)), ~cover
        # For each target, the next cell from each cell that has been searched so far.
        self._ways_to = defaultdict[int, dict[int, int]](dict)
        # Guards on patrol look along the same lines again and again.
        self._clear_share = lru_cache(maxsize=8192)(self.clear_share)
        self.within_beam_of = lru_cache(maxsize=1024)(self._within_beam_of)

    def cell_at(self, x: int, y: int) -> int:
        return y // TILE * self._width + x // TILE

    def clear_share(self, x: int, y: int, dx: int, dy: int) -> float:
        """How much of a line comes before the first wall or thicket. 1 is all of it."""
        own, steps = self.cell_at(x, y), max(abs(dx), abs(dy)) // STRIDE + 1
        cover, width = self._cover, self._width
        for step in range(1, steps + 1):
            row, column = (y + dy * step // steps) // TILE, (x + dx * step // steps) // TILE
            if (cell := row * width + column) in cover and cell != own:
                entry = max(_entry(x, dx, column), _entry(y, dy, row))
                return min(entry, (step - 0.01) / steps)
        return 1

    def shines_on(self, x: int, y: int, facing: int, length: int, cells: int) -> bool:
        """Whether a beam, tried a tile at a time, meets any of these cells before any cover."""
        for dx, dy in _beam(facing, length):
            cell = (y + dy) // TILE * self._width + (x + dx) // TILE
            if cell >= 0 and cells >> cell & 1:
                return self._clear_share(x, y, dx, dy) == 1
        return False

    def next_cell(self, cell: int, target: int) -> int:
        """One step along a shortest way. The cell itself at the target, or if there is no way."""
        ways = self._ways_to[target]
        if cell not in ways:
            ways |= self._search(target, cell)
        return ways.setdefault(cell, cell)

    def _within_beam_of(self, cells: int, length: int) -> int:
        """These cells, and all from which a beam might reach them. Some of those are too far."""
        for _ in range(length // TILE + 1):
            cells |= around(cells & self._open, self._width)
        return cells

    def _search(self, target: int, start: int) -> dict[int, int]:
        """Outwards from the target, and no further than `start`: most chases are short."""
        ways, queue = {target: target}, [target]
        for cell in queue:
            if cell == start:
                break
            for other in self._neighbours[cell]:
                if other not in ways:
                    ways[other] = cell
                    queue.append(other)
        return ways


@lru_cache(maxsize=1024)
def _beam(facing: int, length: int) -> list[tuple[int, int]]:
    """The offsets of its points."""
    east, south = vector(facing)
    return [
        (east * reach // UNIT, south * reach // UNIT) for reach in range(TILE, length + 1, TILE)
    ]


def _entry(start: int, length: int, line: int) -> float:
    """The share of a move on one axis at which it enters a row or a column."""
    return ((line + (length < 0)) * TILE - start) / length if length else 0


@lru_cache(maxsize=4)
def guard_map_of(level: Level) -> GuardMap:
    return GuardMap(level)
