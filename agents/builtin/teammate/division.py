"""The division of labour: which items and which ground are left to the partners."""

from functools import reduce
from operator import or_
from random import Random

from agents.builtin.teammate.reading import Reading
from agents.navigation.occupancy_map import OccupancyMap
from agents.navigation.paths import STRAIGHT
from scavenge.cells import around, cells_of
from scavenge.items import Item
from scavenge.rules import TICKS_PER_SECOND, Rules
from scavenge.view import View

# In a race as close as this it gives way by chance, or two of its kind would always do the same.
_CLOSE = STRAIGHT
# What is a partner's stays so for this long, so that a swerve does not put it back on offer.
_MEMORY_TICKS = TICKS_PER_SECOND


class Division:
    def __init__(self, grid: OccupancyMap, rules: Rules, random: Random, patience: float) -> None:
        self._grid, self._rules, self._random = grid, rules, random
        self._patience = patience * TICKS_PER_SECOND
        self._readings: list[Reading] = []
        # By the item's cell, a tick.
        self._theirs_until: dict[int, int] = {}
        # Each with the tick at which it is forgotten.
        self._grounds: list[tuple[int, int]] = []
        # The rooms that partners are in or head for, and the frontier that they will reach first.
        self.their_ground = 0
        # The cells around those where a partner has picked something up.
        self.searched = 0

    def is_theirs(self, item: Item, view: View) -> bool:
        return view.tick < self._theirs_until.get(item.cell, 0)

    def watch(self, view: View) -> None:
        """At each tick."""
        if not self._readings:
            self._readings = [Reading(self._grid, self._rules, each) for each in view.partners]
        for reading, partner in zip(self._readings, view.partners, strict=True):
            reading.watch(partner)
            if partner.held_for and partner.bag and self._patience:
                self.searched |= around(
                    around(1 << partner.cell, self._grid.width), self._grid.width
                )

    def update(self, view: View) -> None:
        """Before each decision."""
        self._grounds = [each for each in self._grounds if view.tick < each[0]]
        for reading in self._readings:
            if reading.idle_ticks < self._patience and reading.room_in_bag:
                self._grounds.append((view.tick + _MEMORY_TICKS, self._leave_to(reading, view)))
        self.their_ground = reduce(or_, (ground for _, ground in self._grounds), 0)

    def _leave_to(self, reading: Reading, view: View) -> int:
        """Notes the items that it would reach first, and gives its ground."""
        grid, rooms = self._grid, reading.room
        own_walk = grid.towards(1 << view.cell).distance
        handicap = self._random.uniform(-_CLOSE, _CLOSE)
        for number, (item, walk) in enumerate(reading.trip(view.items)):
            if walk + handicap < own_walk(item.cell):
                self._theirs_until[item.cell] = view.tick + _MEMORY_TICKS
                if number == 0:
                    rooms |= reading.room_around(item.cell)
        ground = around(rooms & ~grid.region_of(view.cell), grid.width)
        for cell in cells_of(grid.frontier_cells):
            if reading.distance(cell) + handicap < own_walk(cell) and reading.heads_for(cell):
                ground |= 1 << cell
        return ground
