"""An occupancy grid map: what an agent knows of the level so far."""

from functools import cache, lru_cache
from math import hypot

from agents.navigation.paths import CostMap, DistanceField
from scavenge import tiles
from scavenge.cells import around, beside, flood, spread
from scavenge.rules import HEADINGS
from scavenge.view import Briefing, View


class OccupancyMap:
    """Its attributes are sets of cells. Paths may cross unseen cells, which count as slow."""

    def __init__(self, briefing: Briefing) -> None:
        self.width = width = briefing.width
        self.height = briefing.height
        self._inside = self.box(1, 1, width - 2, briefing.height - 2)
        self._scouting_ticks = briefing.rules.scouting_ticks
        self._tiles = b""
        self._locked = False
        self._fields: dict[int, DistanceField] = {}
        self.unseen = self.walkable = self.shelter = 0
        self.costs = CostMap(width, 0, 0)
        # The style of its paths, to be set before the run.
        self.diagonals, self.clear_of_walls = True, False

    def update(self, view: View) -> bool:
        """Says whether anything was new."""
        locked = view.tick < self._scouting_ticks
        if view.tiles is self._tiles and locked == self._locked:
            return False
        self._tiles, self._locked = view.tiles, locked
        self.unseen = self._inside & ~view.seen
        self.shelter = self.shelter or self.cells(tiles.SHELTER)
        clutter = self.cells(tiles.CLUTTER)
        clear = self.cells(tiles.FLOOR, tiles.DOOR, tiles.THICKET) | (0 if locked else self.shelter)
        self.walkable = clear | clutter
        tight = clear & around(self.cells(tiles.WALL), self.width) if self.clear_of_walls else 0
        self.costs = CostMap(self.width, clear, clutter | self.unseen, tight, self.diagonals)
        self._fields.clear()
        return True

    @property
    def frontier_cells(self) -> int:
        """The unseen cells next to ones that can be walked on."""
        return beside(self.walkable, self.width) & self.unseen

    @property
    def drop_off(self) -> int:
        return beside(self.shelter, self.width) & self.walkable

    def towards(self, goals: int) -> DistanceField:
        if goals not in self._fields:
            self._fields[goals] = DistanceField(self.costs, goals)
        return self._fields[goals]

    def unseen_patch(self, cell: int, radius: int) -> int:
        """The unseen cells that hang together with this one, within `radius` steps."""
        return spread(1 << cell, self.unseen, radius, self.width)

    def region_of(self, cell: int) -> int:
        """The known ground that is reached from a cell without passing a doorway."""
        return flood(1 << cell, self.walkable & ~self.cells(tiles.DOOR), self.width)

    def offset(self, start: int, end: int) -> tuple[int, int]:
        """In columns and rows."""
        return end % self.width - start % self.width, end // self.width - start // self.width

    def alignment(self, view: View, cell: int) -> float:
        """1 for a cell straight ahead, 0 to the side, and -1 straight behind."""
        (dx, dy), (ahead_x, ahead_y) = self.offset(view.cell, cell), HEADINGS[view.heading]
        return (dx * ahead_x + dy * ahead_y) / (hypot(dx, dy) * hypot(ahead_x, ahead_y) or 1)

    def box(self, left: int, top: int, right: int, bottom: int) -> int:
        row = (1 << right + 1) - (1 << left)
        return sum(row << y * self.width for y in range(top, bottom + 1))

    def cells(self, *kinds: int) -> int:
        return _cells_of_kinds(self._tiles, kinds)


@lru_cache(maxsize=16)
def _cells_of_kinds(known: bytes, kinds: tuple[int, ...]) -> int:
    return int(known.translate(_binary_digits(kinds))[::-1], 2)


@cache
def _binary_digits(kinds: tuple[int, ...]) -> bytes:
    return bytes(b"01"[kind in kinds] for kind in range(256))
