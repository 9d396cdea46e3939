"""Changing its mind."""

from collections import deque
from random import Random

from agents.errors.mistake import Mistake
from agents.navigation.occupancy_map import OccupancyMap
from scavenge.items import CLUE, Item
from scavenge.rules import TICKS_PER_SECOND
from scavenge.view import Briefing, View

# Where it is heading is read from its walk over this many ticks.
_WALK_TICKS = 12
# If the new plan brings nothing for this long, the old one is open again.
_RESOLVE_TICKS = 8 * TICKS_PER_SECOND
_DEEDS = frozenset(("pickup", "deliver", "tag", "refuse"))


class Wavering(Mistake):
    """Gives up the items that it is walking towards, until it has done something else.

    An agent does not say which item it is after, so all that it has come nearer to are hidden.
    """

    def __init__(self, size: float, briefing: Briefing, random: Random) -> None:
        super().__init__(size, briefing, random)
        self._grid = OccupancyMap(briefing)
        self._walk = deque[int](maxlen=_WALK_TICKS)
        self._due = briefing.rules.scouting_ticks + self.ticks_to_next()
        self._given_up: frozenset[Item] = frozenset()
        self._until = 0
        self._all: tuple[Item, ...] | None = None
        self._rest: tuple[Item, ...] = ()

    def see(self, view: View) -> View:
        if view.held_for or not _DEEDS.isdisjoint(view.events):
            self._walk.clear()
            self._until = 0
        self._walk.append(view.cell)
        # Looking only now and then saves searching the map at every tick.
        if view.tick >= max(self._due, self._until) and view.tick % _WALK_TICKS == 0:
            self._reconsider(view)
        if view.tick >= self._until:
            return view
        if view.items is not self._all:
            self._all = view.items
            self._rest = tuple(item for item in view.items if item not in self._given_up)
        return view._replace(items=self._rest)

    def _reconsider(self, view: View) -> None:
        """Waits for a moment with a choice: something to give up, and something to turn to."""
        if len(self._walk) < _WALK_TICKS or not (options := self._options(view)):
            return
        self._grid.update(view)
        then, now = (self._grid.towards(1 << self._walk[at]).distance for at in (0, -1))
        ahead = frozenset(item for item in options if now(item.cell) < then(item.cell))
        if 0 < len(ahead) < len(options):
            self._given_up, self._all = ahead, None
            self._until = view.tick + _RESOLVE_TICKS
            self._due = view.tick + self.ticks_to_next()

    def _options(self, view: View) -> list[Item]:
        room = self.briefing.rules.bag_weight - sum(item.weight for item in view.bag)
        listed = self.briefing.shopping_list
        return [
            item
            for item in view.items
            if item.weight <= room and (item.kind in listed if listed else item.kind != CLUE)
        ]
