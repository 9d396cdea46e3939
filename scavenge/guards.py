"""A guard, as a statechart. The raiders of `defend` share it.

    patrol --sees the player, or is alerted--> chase --finds nobody--> return --> patrol
                                                 ^--sees, or is alerted--'

On patrol it walks its route, and rests and turns round at each end. In a chase it closes in and
shoots while it sees the player; otherwise it goes to where they were last seen and looks about.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from scavenge.angles import in_cone, turned
from scavenge.cells import centre
from scavenge.guard_map import guard_map_of
from scavenge.level import Level
from scavenge.rng import Rng
from scavenge.rules import TICKS_PER_SECOND, TILE, Rules

PATROL, CHASE, RETURN = range(3)

# This near, it notices the player behind its back or in a thicket.
TOUCH = TILE * 3 // 4
_TOUCH_SQUARED = TOUCH**2
# It comes no nearer than this to shoot.
_STAND_OFF = 2 * TILE
# Degrees a tick. In a chase it turns, and walks, twice as fast.
TURN = 6
# The charge grows by the fire rate each tick, so a rate of 1 is one shot a minute.
_LOADED = 60 * TICKS_PER_SECOND


class Placed(Protocol):
    @property
    def x(self) -> int: ...

    @property
    def y(self) -> int: ...


class Spot(NamedTuple):
    x: int
    y: int


def squared_distance(one: Placed, other: Placed) -> int:
    return (one.x - other.x) ** 2 + (one.y - other.y) ** 2


class Foe(ABC):
    """The chase and the return. What it does on patrol is for each kind to say."""

    def __init__(self, cell: int, post: int, level: Level, rules: Rules) -> None:
        self._rules, self._width, self._map = rules, level.width, guard_map_of(level)
        self._sight_squared = rules.guard_sight**2
        # Where its duty takes it, and so where it returns to.
        self._post = post
        # The cell whose middle it is walking to, how far that is, and which way.
        self._next, self._to_go = cell, 0
        self._east = self._south = self._bearing = 0
        self._wait = self._charge = 0
        self.x, self.y = centre(cell, level.width)
        self.facing = 0
        self.state = PATROL
        # The cell that it is making for.
        self.target = post
        # Ticks until it calls its allies. At 0 it is not about to.
        self.alarm = 0
        self.walking = False

    def numbers(self) -> tuple[int, ...]:
        timers = self._wait, self._charge, self.alarm
        return self.x, self.y, self.facing, self.state, self.target, *timers

    def sees(self, place: Placed) -> bool:
        dx, dy = place.x - self.x, place.y - self.y
        distance = dx * dx + dy * dy
        return distance <= _TOUCH_SQUARED or (
            distance <= self._sight_squared
            and in_cone(self.facing, self._rules.guard_angle, dx, dy)
            and self._map.clear_share(self.x, self.y, dx, dy) == 1
        )

    def nearest_seen(self, places: Iterable[Placed]) -> Placed | None:
        seen = filter(self.sees, places)
        return min(seen, key=lambda place: squared_distance(self, place), default=None)

    def shines_on(self, cells: int) -> bool:
        """Whether the middle of its cone falls on any of these cells."""
        return self._map.shines_on(self.x, self.y, self.facing, self._rules.guard_sight, cells)

    def step(self, seen: Placed | None) -> bool:
        """One tick, with that player in sight or with none. Says whether it fires."""
        if seen:
            self.provoke(self._map.cell_at(seen.x, seen.y))
            return self.attack(seen)
        if self.state != CHASE:
            return self._do_duty()
        self._search()
        return False

    def provoke(self, cell: int) -> None:
        """Begins a chase of its own, to which it will call its allies."""
        if self.state != CHASE:
            self.alarm = self._rules.alert_ticks + 1
        self.chase(cell)

    def chase(self, cell: int) -> None:
        if self.state != CHASE:
            self.state, self._charge = CHASE, 0
        self.target, self._wait = cell, self._rules.search_ticks

    def attack(self, place: Placed) -> bool:
        """Says whether it fires."""
        dx, dy = place.x - self.x, place.y - self.y
        self.facing = turned(self.facing, dx, dy, 2 * TURN)
        self.walking = dx * dx + dy * dy > _STAND_OFF**2 and self._walk(2 * self._rules.guard_speed)
        fires, self._charge = divmod(self._charge + self._rules.guard_fire_rate, _LOADED)
        return fires > 0

    @abstractmethod
    def _do_duty(self) -> bool:
        """A tick on patrol or on the way back to it. Says whether it fires."""

    def _search(self) -> None:
        if self._march(2):
            return
        if self._wait:
            self._wait -= 1
            self.facing = (self.facing + TURN) % 360
        else:
            self.state, self.target = RETURN, self._post

    def _march(self, haste: int) -> bool:
        self.walking = self._walk(haste * self._rules.guard_speed)
        if self.facing != self._bearing and self._to_go:
            self.facing = turned(self.facing, self._east, self._south, haste * TURN)
        return self.walking

    def _face(self, cell: int, most: int) -> None:
        x, y = centre(cell, self._width)
        self.facing = turned(self.facing, x - self.x, y - self.y, most)

    def _walk(self, speed: int) -> bool:
        """Along one axis, from the middle of a tile to the next. Says whether it moved."""
        if (to_go := self._to_go) >= speed:
            self.x += self._east * speed
            self.y += self._south * speed
            self._to_go = to_go - speed
            return speed > 0
        if to_go:
            self._walk(to_go)
        here, self._next = self._next, self._map.next_cell(self._next, self.target)
        if here == self._next:
            return to_go > 0
        self._east, self._south, self._bearing = self._map.directions[self._next - here]
        self._to_go = TILE
        return self._walk(speed - to_go)


class Guard(Foe):
    def __init__(self, route: tuple[int, ...], level: Level, rules: Rules, rng: Rng) -> None:
        self._rng, self._ends = rng, (route[0], route[-1])
        cell = route[rng.below(len(route))]
        self._end = rng.below(2)
        super().__init__(cell, self._ends[self._end], level, rules)
        self.facing = (0 if route[1] - route[0] == 1 else 90) + (0 if self._end else 180)

    def _do_duty(self) -> bool:
        if self._wait:
            self._wait -= 1
            self._face(self.target, TURN)
        elif not self._march(1):
            self.state, self._end = PATROL, 1 - self._end
            self.target = self._post = self._ends[self._end]
            self._wait = TICKS_PER_SECOND + self._rng.below(TICKS_PER_SECOND)
        return False
