"""Plans trips as `greedy` does, with what its partners leave."""

from random import Random

from agents.agent import Parameter
from agents.builtin.greedy import Greedy, Trip
from agents.builtin.teammate.division import Division
from agents.navigation.path_follower import DELIVER, SHELTER, NavGoal
from agents.navigation.paths import UNREACHABLE
from scavenge.cells import cells_of
from scavenge.items import Item
from scavenge.view import Briefing, View

_PATCH_RADIUS = 4
# Unseen ground that a partner has been over, or is about to, counts for this much.
_LEFT_OVER = 0.25
# A look is of use only with this many seconds left over to fetch what it shows.
_SECONDS_TO_FETCH = 1.0


class Teammate(Greedy):
    name = "teammate"
    version = 1
    goals = ("together",)
    parameters = {
        **Greedy.parameters,
        # The share of a trip's worth that it gives up to keep out of a partner's room.
        "courtesy": Parameter(0.3, 0.0, 1.0),
        # A partner who has stood still for this long is after nothing. At 0 it reads nobody.
        "patience": Parameter(1.5, 0.0, 10.0),
        # How much better another trip must be, as a share, before it changes its mind.
        "commitment": Parameter(0.15, 0.0, 1.0),
        # The longest detour that it makes to look for something to fill its bag with.
        "detour_seconds": Parameter(1.5, 0.0, 10.0),
    }

    def __init__(self, briefing: Briefing, random: Random, **settings: float) -> None:
        super().__init__(briefing, random, **settings)
        self._division = Division(self.grid, self.rules, random, self.settings["patience"])
        self._leaving = False

    def act(self, view: View) -> int:
        self._division.watch(view)
        return super().act(view)

    def wanted(self, view: View) -> list[Item]:
        return [item for item in view.items if not self._division.is_theirs(item, view)]

    def decide(self, view: View) -> NavGoal:
        self._division.update(view)
        if self.scouting(view):
            return self._scout(view)
        if not view.bag:
            self._set_out = view.tick
        seconds = self.seconds_left(view) - self.settings["spare_seconds"]
        home = self._seconds_home(view.cell)
        self._leaving = self._leaving or seconds <= home
        if self._leaving:
            return SHELTER
        if self._planned_for != (news := (self.wanted(view), view.bag)):
            self._planned_for, self._trip = news, self._best_trip(view, seconds)
        trip = self._trip
        to_look = min(self._time_to_look(trip, view), seconds - _SECONDS_TO_FETCH)
        if look := self._look(view, to_look):
            self._planned_for = None
            return look
        if trip and trip.items:
            return NavGoal("fetch", trip.items[0].cell)
        return DELIVER if view.bag and seconds > home + 1 else SHELTER

    def _time_to_look(self, trip: Trip | None, view: View) -> float:
        """How long a walk to something unseen, and home from there, may take instead."""
        if self._better_to_look(trip, view):
            return self.rules.seconds
        homeward = self.follower.nav_goal == DELIVER and view.bag
        if (trip and trip.items) or not self.room_in_bag(view) or homeward:
            return 0
        return self._seconds_home(view.cell) + self.settings["detour_seconds"]

    def _rate(self, trip: Trip, spent: float) -> float:
        rate = super()._rate(trip, spent)
        if any(self._division.their_ground >> item.cell & 1 for item in trip.items):
            rate *= 1 - self.settings["courtesy"]
        going_for = NavGoal("fetch", trip.items[0].cell) if trip.items else DELIVER
        return rate * (1 + self.settings["commitment"] * (going_for == self.follower.nav_goal))

    def _look(self, view: View, seconds: float) -> NavGoal | None:
        """Of the frontier that leaves time to get home, the place with most behind it."""
        if seconds <= 0:
            return None
        grid, theirs = self.grid, self._division.their_ground
        verb, last = self.follower.nav_goal
        walk = grid.towards(1 << view.cell).distance
        if verb == "look" and not (view.seen | theirs) >> last & 1 and walk(last) != UNREACHABLE:
            return self.follower.nav_goal
        worth = {}
        for cell in cells_of(grid.frontier_cells):
            there = self.walking_seconds(walk(cell))
            if there + (home := self._seconds_home(cell)) < seconds:
                worth[cell] = self._promise(cell) / (there + home / 2)
                if verb == "look":
                    # Or it would swing between the doors on either side of a hall.
                    worth[cell] *= 1 + grid.alignment(view, cell) / 2
        if not worth:
            return None
        if view.tick == 0:
            # All start on one spot, so only chance can send two of its kind different ways.
            return NavGoal("look", *self.random.choices(list(worth), list(worth.values())))
        return NavGoal("look", max(worth, key=worth.__getitem__))

    def _promise(self, cell: int) -> float:
        patch, division = self.grid.unseen_patch(cell, _PATCH_RADIUS), self._division
        fresh = (patch & ~division.searched).bit_count()
        promise = fresh + _LEFT_OVER * (patch.bit_count() - fresh)
        return promise * (_LEFT_OVER if division.their_ground >> cell & 1 else 1)
