"""A level as guards know it: where they can see, and how they get about."""

from functools import cache, lru_cache
from itertools import product

from scavenge import tiles
from scavenge.angles import UNIT, vector
from scavenge.cells import cells_of, mask_of
from scavenge.level import Level
from scavenge.rules import TILE

# A line of sight is tried at points no further apart than this.
STRIDE = TILE // 5


class GuardMap:
    def __init__(self, level: Level) -> None:
        self._width = width = level.width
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
        self._cover = frozenset(cells_of(level.cells(tiles.WALL, tiles.THICKET)))
        self._ways_to = cache(self._search)
        # Guards on patrol look along the same lines again and again.
        self._clear_share = lru_cache(maxsize=8192)(self.clear_share)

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
        width = self._width
        origin, footprint, points = _beam(facing, length, width)
        if cells << origin >> y // TILE * width + x // TILE & footprint:
            for dx, dy in points:
                cell = (y + dy) // TILE * width + (x + dx) // TILE
                if cell >= 0 and cells >> cell & 1:
                    return self._clear_share(x, y, dx, dy) == 1
        return False

    def next_cell(self, cell: int, target: int) -> int:
        """One step along a shortest way. The cell itself at the target, or if there is no way."""
        return self._ways_to(target).get(cell, cell)

    def _search(self, target: int) -> dict[int, int]:
        ways, queue = {target: target}, [target]
        for cell in queue:
            for other in self._neighbours[cell]:
                if other not in ways:
                    ways[other] = cell
                    queue.append(other)
        return ways


@lru_cache(maxsize=1024)
def _beam(facing: int, length: int, width: int) -> tuple[int, int, list[tuple[int, int]]]:
    """The offsets of its points, and all cells that they can lie in from anywhere in one cell.

    The cells are shifted by an origin, so that those up and to the left have bits too.
    """
    east, south = vector(facing)
    reaches = range(TILE, length + 1, TILE)
    points = [(east * reach // UNIT, south * reach // UNIT) for reach in reaches]
    origin = len(points) * (width + 1)
    footprint = mask_of(
        origin + (dy + down) // TILE * width + (dx + across) // TILE
        for dx, dy in points
        for across, down in product((0, TILE - 1), repeat=2)
    )
    return origin, footprint, points


def _entry(start: int, length: int, line: int) -> float:
    """The share of a move on one axis at which it enters a row or a column."""
    return ((line + (length < 0)) * TILE - start) / length if length else 0


@lru_cache(maxsize=4)
def guard_map_of(level: Level) -> GuardMap:
    return GuardMap(level)
