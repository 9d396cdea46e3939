"""Goal recognition: what a partner is after, judged from how it moves and what it carries."""

from collections import deque
from collections.abc import Iterator

from agents.navigation.occupancy_map import OccupancyMap
from agents.navigation.paths import STRAIGHT, UNREACHABLE
from scavenge.items import Item
from scavenge.rules import Rules
from scavenge.view import Partner

# How many of the cells last walked show where it is going.
_TRAIL = 4
# It heads for a place if this share of its last steps brought it nearer.
_DIRECTNESS = 0.6
_AT_HAND = 2 * STRAIGHT


class Reading:
    """Of one partner, on the reader's own map. Distances are in half tiles."""

    def __init__(self, grid: OccupancyMap, rules: Rules, partner: Partner) -> None:
        self._grid, self._bag_weight = grid, rules.bag_weight
        self._partner = partner
        self._trail = deque([partner.cell], maxlen=_TRAIL)
        # The house's hall, where all start, is nobody's.
        self._start = partner.cell
        self.idle_ticks = 0

    def watch(self, partner: Partner) -> None:
        self._partner = partner
        self.idle_ticks = 0 if partner.speed or partner.held_for else self.idle_ticks + 1
        if partner.held_for:
            # The way that it came says nothing about what it will do next.
            self._trail.clear()
        if not self._trail or partner.cell != self._trail[-1]:
            self._trail.append(partner.cell)

    @property
    def room_in_bag(self) -> int:
        return self._bag_weight - sum(item.weight for item in self._partner.bag)

    def distance(self, cell: int) -> int:
        return self._grid.towards(1 << self._partner.cell).distance(cell)

    def heads_for(self, cell: int) -> bool:
        if (left := self.distance(cell)) <= _AT_HAND:
            return True
        walked = self.distance(self._trail[0])
        gained = self._grid.towards(1 << self._trail[0]).distance(cell) - left
        return left != UNREACHABLE and gained >= _DIRECTNESS * walked > 0

    def room_around(self, cell: int) -> int:
        region = self._grid.region_of(cell)
        return 0 if region >> self._start & 1 else region

    @property
    def room(self) -> int:
        return self.room_around(self._partner.cell)

    def trip(self, items: tuple[Item, ...]) -> Iterator[tuple[Item, int]]:
        """The items with which it will probably fill its bag, each with the walk until then."""
        space, room, cell, walk = self.room_in_bag, self.room, self._partner.cell, 0
        left = [item for item in items if item.weight <= space]
        likely = [item for item in left if room >> item.cell & 1 or self.heads_for(item.cell)]
        while likely:
            field = self._grid.towards(1 << cell)
            leg, item = min((field.distance(item.cell), item) for item in likely)
            space, cell, walk = space - item.weight, item.cell, walk + leg
            yield item, walk
            likely = left = [each for each in left if each != item and each.weight <= space]
