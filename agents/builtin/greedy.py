"""Plans each trip for weight per second, and leaves for the shelter just in time."""

from collections.abc import Iterator
from functools import cache
from random import Random
from typing import ClassVar, NamedTuple

from agents.agent import Parameter
from agents.builtin.walker import DECISION_TICKS, SHELTER_GOALS, Walker
from agents.navigation.frontier_cells import most_revealing
from agents.navigation.path_follower import DELIVER, SHELTER, NavGoal
from agents.navigation.paths import STRAIGHT
from scavenge.items import Item
from scavenge.rules import TICKS_PER_SECOND
from scavenge.view import Briefing, View

# After its first item, a trip goes on to one of this many nearest.
_BRANCHES = 4


class Trip(NamedTuple):
    items: tuple[Item, ...]
    weight: int
    # From now until the shelter is reached.
    seconds: float


class Greedy(Walker):
    name = "greedy"
    version = 1
    goals: ClassVar[tuple[str, ...]] = SHELTER_GOALS
    parameters = {
        # It plans to be in the shelter this long before the end.
        "spare_seconds": Parameter(0.5, 0.0, 10.0),
        # Below this weight a second, looking for nearer items is better than fetching known ones.
        "least_rate": Parameter(0.3, 0.0, 1.0),
    }

    def __init__(self, briefing: Briefing, random: Random, **settings: float) -> None:
        super().__init__(briefing, random, **settings)
        self._set_out = briefing.rules.scouting_ticks
        self._planned_for: object = None
        self._trip: Trip | None = None

    def decide(self, view: View) -> NavGoal:
        if self.scouting(view):
            return self._scout(view)
        if not view.bag:
            self._set_out = view.tick
        seconds = self.seconds_left(view) - self.settings["spare_seconds"]
        nav_goal = self.follower.nav_goal
        if nav_goal == SHELTER or seconds <= self._seconds_home(view.cell):
            return SHELTER
        # Planning again only on news keeps it from wavering between trips of equal worth.
        if self._planned_for != (view.items, view.bag):
            self._planned_for = (view.items, view.bag)
            self._trip = self._best_trip(view, seconds)
        trip = self._trip
        if self._better_to_look(trip, view) and (look := self._look(view, seconds)):
            self._planned_for = None
            return look
        if trip and trip.items:
            return NavGoal("fetch", trip.items[0].cell)
        # What is carried in at the end counts, so the last load need not be handed over.
        return DELIVER if view.bag and seconds > self._seconds_home(view.cell) + 1 else SHELTER

    def _better_to_look(self, trip: Trip | None, view: View) -> bool:
        if self.briefing.shopping_list:
            return not (trip and trip.items) and self.worth_looking_on(view)
        poor = not trip or trip.weight < self.settings["least_rate"] * trip.seconds
        return poor and not view.bag

    def _scout(self, view: View) -> NavGoal:
        """Looks around, and is on its way to the first item when the clock starts."""
        almost_over = self.rules.scouting_ticks - view.tick <= 2 * DECISION_TICKS
        if not almost_over and (look := self._look(view, self.rules.seconds)):
            return look
        trip = self._best_trip(view, self.rules.seconds)
        return NavGoal("fetch", trip.items[0].cell) if trip else self.follower.nav_goal

    def _look(self, view: View, seconds: float) -> NavGoal | None:
        verb, cell = self.follower.nav_goal
        unfinished = verb == "look" and not view.seen >> cell & 1
        target = cell if unfinished else most_revealing(self.grid, view)
        if target is None:
            return None
        there = self.walking_seconds(self.grid.towards(1 << target).distance(view.cell))
        return NavGoal("look", target) if there + self._seconds_home(target) < seconds else None

    def _seconds_home(self, cell: int) -> float:
        home = self.grid.towards(self.grid.drop_off | self.grid.shelter)
        return self.walking_seconds(home.distance(cell) + STRAIGHT)

    def _best_trip(self, view: View, seconds: float) -> Trip | None:
        """Of the trips that end in time, the one with most weight a second since setting out."""
        spent = max(view.tick - self._set_out, 0) + self.rules.delivery_ticks
        trips = [trip for trip in self._trips(view, seconds) if trip.weight]
        if self.briefing.shopping_list:
            # All of a list has to be fetched in the end, so a light trip saves nothing.
            return max(trips, key=lambda trip: (trip.weight, -trip.seconds), default=None)
        return max(trips, key=lambda trip: self._rate(trip, spent / TICKS_PER_SECOND), default=None)

    def _rate(self, trip: Trip, spent: float) -> float:
        return trip.weight / (trip.seconds + spent)

    def _trips(self, view: View, seconds: float) -> Iterator[Trip]:
        pickup = self.rules.pickup_ticks / TICKS_PER_SECOND
        home, wanted = cache(self._seconds_home), self.wanted(view)

        @cache
        def nearest_first(cell: int) -> list[tuple[float, Item]]:
            # An item is taken from a tile away.
            field = self.grid.towards(1 << cell)
            walks = [(max(field.distance(item.cell) - STRAIGHT, 0), item) for item in wanted]
            return [(self.walking_seconds(walk) + pickup, item) for walk, item in sorted(walks)]

        def extend(items: tuple[Item, ...], cell: int, load: int, spent: float) -> Iterator[Trip]:
            if spent + home(cell) > seconds:
                return
            yield Trip(items, load, spent + home(cell))
            if room := self.rules.bag_weight - load:
                fitting = [
                    (leg, item)
                    for leg, item in nearest_first(cell)
                    if item.weight <= room and item not in items
                ]
                for leg, item in fitting[: _BRANCHES if items else None]:
                    yield from extend((*items, item), item.cell, load + item.weight, spent + leg)

        return extend((), view.cell, sum(item.weight for item in view.bag), 0.0)
