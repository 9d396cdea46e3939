"""What a defender can do: walk somewhere, patrol, and fight the raider that it saw last."""

from math import atan2, hypot, tau
from random import Random

from agents.navigation.occupancy_map import OccupancyMap
from agents.navigation.path_follower import StuckDetector
from agents.navigation.paths import STRAIGHT
from agents.navigation.steering import DIRECTIONS, Route
from scavenge.cells import cells_of
from scavenge.guards import Placed, squared_distance
from scavenge.keys import USE
from scavenge.rules import HEADINGS, TICKS_PER_SECOND, TILE
from scavenge.view import Briefing, Sighting, View

# How long it goes after a raider that it no longer sees.
_MEMORY_TICKS = 2 * TICKS_PER_SECOND
# The share of its reach at which it stops to strike, as the raider may step back.
_CLOSE = 0.85


class Tactics:
    """`notice` comes first in every tick. Each of the other methods gives that tick's keys."""

    def __init__(self, briefing: Briefing, random: Random) -> None:
        self.grid = OccupancyMap(briefing)
        self._rules, self._random = briefing.rules, random
        self._goals, self._route = 0, Route([], self.grid.costs)
        self._stuck_detector, self._stuck = StuckDetector(), False
        self._point: int | None = None
        self._rest_until = self._seen_at = 0
        # The nearest raider in sight, or else the one that it has just lost.
        self.quarry: Sighting | None = None
        # The tick at which the shelter was last hit.
        self.breached_at: int | None = None

    def notice(self, view: View) -> None:
        self.view = view
        self.grid.update(view)
        self._stuck = self._stuck_detector.notice(view)
        if "breach" in view.events:
            self.breached_at = view.tick
        if view.guards:
            self.quarry = min(view.guards, key=lambda raider: squared_distance(raider, view))
            self._seen_at = view.tick
        elif self.quarry and (
            view.tick > self._seen_at + _MEMORY_TICKS or view.visible >> self.cell(self.quarry) & 1
        ):
            self.quarry = None

    def cell(self, place: Placed) -> int:
        return place.y // TILE * self.grid.width + place.x // TILE

    def go_to(self, cells: int) -> int:
        """No keys once it is on one of them."""
        view = self.view
        if cells != self._goals or self._stuck:
            path = self.grid.towards(cells).path(view.cell, view.heading)
            self._goals, self._route = cells, Route(path, self.grid.costs)
        return self._route.keys(view.x, view.y)

    def patrol(self, radius: float, rest_seconds: float) -> int:
        """Between random points that are up to `radius` tiles' walk from the shelter."""
        if self.view.tick < self._rest_until:
            return 0
        if self._point is None or not self._within(radius) >> self._point & 1:
            self._point = self._random.choice([*cells_of(self._within(radius))])
        if not (keys := self.go_to(1 << self._point)):
            seconds = rest_seconds * self._random.uniform(0.5, 1.5)
            self._point, self._rest_until = None, self.view.tick + round(seconds * TICKS_PER_SECOND)
        return keys

    def fight(self, raider: Sighting) -> int:
        """Closes in, faces it and strikes."""
        view = self.view
        self._point = None
        dx, dy = raider.x - view.x, raider.y - view.y
        distance, (ahead_x, ahead_y) = hypot(dx, dy), HEADINGS[view.heading]
        strike = USE if self.can_strike() else 0
        if distance > _CLOSE * self._rules.reach or raider not in view.guards:
            return self.go_to(1 << self.cell(raider)) | strike
        self._goals = 0
        if strike and dx * ahead_x + dy * ahead_y >= 0:
            return strike
        return _towards(dx, dy) | strike

    def away_from(self, raider: Sighting) -> int:
        self._goals = 0
        return _towards(self.view.x - raider.x, self.view.y - raider.y)

    def can_strike(self) -> bool:
        """Whether any raider is ahead and within reach."""
        view = self.view
        ahead_x, ahead_y = HEADINGS[view.heading]
        return any(
            squared_distance(raider, view) <= self._rules.reach**2
            and (raider.x - view.x) * ahead_x + (raider.y - view.y) * ahead_y >= 0
            for raider in view.guards
        )

    def _within(self, radius: float) -> int:
        """The open ground near the shelter, or the shelter itself if it has none."""
        grid = self.grid
        near = grid.towards(grid.shelter).within(round(STRAIGHT * radius))
        return near & grid.costs.clear & ~grid.shelter or grid.shelter


def _towards(dx: int, dy: int) -> int:
    return DIRECTIONS[round(atan2(dy, dx) / tau * len(DIRECTIONS)) % len(DIRECTIONS)]
