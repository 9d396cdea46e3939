"""The base of agents that choose navigation goals and leave the walking to a path follower."""

from abc import abstractmethod
from random import Random

from agents.agent import Agent
from agents.navigation.occupancy_map import OccupancyMap
from agents.navigation.path_follower import NavGoal, PathFollower
from agents.navigation.paths import UNREACHABLE
from scavenge.items import BASE, TARGET, Item
from scavenge.rules import TICKS_PER_SECOND, TILE
from scavenge.view import Briefing, View

# Ticks between decisions while nothing happens.
DECISION_TICKS = TICKS_PER_SECOND // 2
# The share of top speed that is kept up along a path with corners.
_PACE = 0.9

HOUSE_GOALS, TERRAIN_GOALS = ("scavenge", "shopping-list"), ("explore", "hunt", "search")
# Walkers take no notice of guards. To them, the exit is a shelter to be in by the end.
SHELTER_GOALS = (*HOUSE_GOALS, "sneak")
_ALL_SUPPLIES = ("scavenge", "together")


class Walker(Agent):
    def __init__(self, briefing: Briefing, random: Random, **settings: float) -> None:
        super().__init__(briefing, random, **settings)
        self.rules = briefing.rules
        self.grid = OccupancyMap(briefing)
        self.follower = PathFollower(self.grid, briefing.rules)
        self._next_decision = 0
        self._bag: tuple[Item, ...] = ()

    @abstractmethod
    def decide(self, view: View) -> NavGoal:
        """Asked twice a second, after each event, and when the place to look at is seen."""

    def act(self, view: View) -> int:
        if view.events or (view.partners and self._overtaken(view)):
            self.decide_now()
        if view.held_for:
            return 0
        if self.grid.update(view):
            self.follower.map_changed()
            verb, cell = self.follower.nav_goal
            if verb == "look" and view.seen >> cell & 1:
                self.decide_now()
        if view.tick >= self._next_decision:
            self._next_decision = view.tick + DECISION_TICKS
            self.follower.take(self.decide(view))
        return self.follower.keys(view)

    def decide_now(self) -> None:
        self._next_decision = 0

    def _overtaken(self, view: View) -> bool:
        """Whether a partner took the item that it is after, or had taken one that it picked up."""
        before, self._bag = self._bag, view.bag
        verb, cell = self.follower.nav_goal
        gone = verb == "fetch" and all(item.cell != cell for item in view.items)
        return gone or view.bag != before

    def wanted(self, view: View) -> list[Item]:
        """The seen items that count for the goal."""
        if self.briefing.goal in _ALL_SUPPLIES:
            return list(view.items)
        kinds = self.briefing.shopping_list or (TARGET, BASE)
        return [item for item in view.items if item.kind in kinds]

    def fitting(self, view: View) -> list[Item]:
        room = self.room_in_bag(view)
        return [item for item in self.wanted(view) if item.weight <= room]

    def worth_looking_on(self, view: View) -> bool:
        """Whether something on the list is still to be found, and might fit."""
        found = view.delivered + len(view.bag) + len(self.wanted(view))
        return found < len(self.briefing.shopping_list) and self.room_in_bag(view) > 0

    def can_reach(self, cell: int, view: View) -> bool:
        """As far as it knows. A way that was guessed may turn out to be closed."""
        return self.grid.towards(1 << cell).distance(view.cell) != UNREACHABLE

    def needs_shelter(self, view: View) -> bool:
        """Whether there is anything to gain by being inside at the end."""
        return self.briefing.goal in (*_ALL_SUPPLIES, "sneak") or bool(view.bag)

    def time_is_short(self, view: View) -> bool:
        """Whether to leave for the shelter, for an agent with the parameter `spare_seconds`."""
        if not self.needs_shelter(view):
            return False
        distance = self.grid.towards(self.grid.shelter).distance(view.cell)
        spare = self.settings["spare_seconds"]
        return self.seconds_left(view) <= self.walking_seconds(distance) + spare

    def scouting(self, view: View) -> bool:
        return view.tick < self.rules.scouting_ticks

    def seconds_left(self, view: View) -> float:
        return (self.rules.last_tick - view.tick) / TICKS_PER_SECOND

    def room_in_bag(self, view: View) -> int:
        return self.rules.bag_weight - sum(item.weight for item in view.bag)

    def walking_seconds(self, distance: int) -> float:
        """An estimate for a path's length in half tiles, from rest."""
        rules = self.rules
        slower_by = max(rules.top_speed - rules.start_speed, 0)
        lost_ticks = slower_by**2 / (2 * max(rules.acceleration, 1) * rules.top_speed)
        return (distance * TILE / 2 / (_PACE * rules.top_speed) + lost_ticks) / TICKS_PER_SECOND
