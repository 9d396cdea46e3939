"""The hand-written behaviour of `sneaker`, of which a policy can replace all or a part."""

from operator import or_
from random import Random

from py_trees.behaviour import Behaviour

from agents.agent import Agent, Parameter
from agents.builtin.nodes import Leaf, all_of, first_of, tick
from agents.builtin.sneaking.forecast import Forecast
from agents.builtin.sneaking.gaps import unseen_way
from agents.builtin.sneaking.watched import watched_in_turn
from agents.navigation.occupancy_map import OccupancyMap
from agents.navigation.steering import Route
from scavenge import tiles
from scavenge.guards import CHASE
from scavenge.rules import TICKS_PER_SECOND, TILE
from scavenge.view import Briefing, Sighting, View

DECISION_TICKS = 4
# A guard is near within its sight and this much more.
_NEAR = 3 * TILE
_DASH_TICKS = 2 * TICKS_PER_SECOND


class HandWritten(Agent):
    """Makes for the exit round what guards see, waits for gaps, and runs once it is chased."""

    name = "sneaker"
    version = 1
    goals = ("sneak",)
    parameters = {
        # It takes a guard's cone to be this many tiles longer, and this many degrees wider.
        "berth": Parameter(0.5, 0.0, 3.0),
        "wariness": Parameter(20.0, 0.0, 120.0),
        # It plans this many seconds ahead.
        "foresight": Parameter(3.0, 0.5, 6.0),
        # After about this many seconds without new ground, it makes a dash.
        "patience": Parameter(10.0, 0.0, 30.0),
    }

    def __init__(self, briefing: Briefing, random: Random, **settings: float) -> None:
        super().__init__(briefing, random, **settings)
        self.rules = briefing.rules
        self.grid = OccupancyMap(briefing)
        self.tree = self.behaviour()
        self.route = Route([], self.grid.costs)
        self._forecast = Forecast(self.grid, self.rules)
        self._near: list[Sighting] = []
        self._dash_until = self._restless_at = self._trodden = 0

    def behaviour(self) -> Behaviour:
        return first_of(
            "sneak",
            all_of("among guards", Leaf("is a guard near?", self._guard_is_near), self.tactics()),
            Leaf("head for the exit", self.head_for_exit),
        )

    def tactics(self) -> Behaviour:
        """The branch that acts near guards. When it fails, the agent runs for the exit."""
        return all_of(
            "evade",
            Leaf("still worth hiding?", self._worth_hiding),
            Leaf("slip past, or wait for a gap", self._slip_past),
        )

    def act(self, view: View) -> int:
        if view.tick % DECISION_TICKS == 0:
            self.view = view
            self.grid.update(view)
            for guard in view.guards:
                self._forecast.notice(guard)
            if not self._trodden >> view.cell & 1:
                self._trodden |= 1 << view.cell
                seconds = self.settings["patience"] * self.random.uniform(0.75, 1.25)
                self._restless_at = view.tick + round(seconds * TICKS_PER_SECOND)
            tick(self.tree)
        return self.keys(view)

    def keys(self, view: View) -> int:
        return self.route.keys(view.x, view.y)

    def _guard_is_near(self) -> bool:
        view, reach = self.view, self.rules.guard_sight + _NEAR
        self._near = [
            guard
            for guard in view.guards
            if (guard.x - view.x) ** 2 + (guard.y - view.y) ** 2 <= reach**2
        ]
        return bool(self._near)

    def _worth_hiding(self) -> bool:
        if self.view.tick >= self._restless_at:
            self._dash_until = self.view.tick + _DASH_TICKS
        chased = any(guard.state == CHASE for guard in self._near)
        return not chased and self.view.tick >= self._dash_until

    def _slip_past(self) -> bool:
        # Turning and gathering speed cost about a tick a tile.
        pace = TILE // self.rules.top_speed + 1
        moments = range(pace, round(self.settings["foresight"] * TICKS_PER_SECOND) + pace, pace)
        way = unseen_way(self.grid, self.view, self._dangers(moments))
        self.route = Route(way, self.grid.costs)
        return True

    def _dangers(self, moments: range) -> list[int]:
        """The cells that will be watched after each of these numbers of ticks."""
        grid, settings = self.grid, self.settings
        sight = self.rules.guard_sight + round(settings["berth"] * TILE)
        angle = self.rules.guard_angle + round(settings["wariness"])
        cover = grid.cells(tiles.WALL, tiles.THICKET)
        dangers = [0] * len(moments)
        for guard in self.view.guards:
            poses = self._forecast.poses(guard, moments)
            cones = watched_in_turn(poses, sight, angle, cover, grid.width)
            dangers = list(map(or_, dangers, cones))
        return dangers

    def head_for_exit(self) -> bool:
        path = self.grid.towards(self.grid.shelter).path(self.view.cell, self.view.heading)
        self.route = Route(path, self.grid.costs)
        return True
