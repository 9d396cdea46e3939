"""Where guards will be looking, judged from how they have been seen to walk."""

from functools import lru_cache
from typing import NamedTuple

from agents.navigation.occupancy_map import OccupancyMap
from scavenge.guards import PATROL, TURN
from scavenge.rules import TILE, Rules
from scavenge.view import Sighting

# Ticks that a guard is expected to stand at the end of its route.
_REST = 40

# A cell and a facing.
Pose = tuple[int, int]


class _Leg(NamedTuple):
    """A straight walk to where the guard is expected to turn."""

    start: int
    direction: int
    # From one cell's number to the next.
    stride: int
    tiles: int

    def walked(self, ticks: int, speed: int) -> tuple[int, int]:
        """Where the guard gets to, and for how many ticks it has then been at the end."""
        tiles = (ticks * speed + TILE // 2) // TILE
        if tiles < self.tiles:
            return self.start + tiles * self.stride, 0
        beyond = max(ticks * speed - self.tiles * TILE, 0)
        return self.start + self.tiles * self.stride, beyond // speed


class Forecast:
    """Expects a guard to walk on as far as a wall, or a place where one has turned, and back."""

    def __init__(self, grid: OccupancyMap, rules: Rules) -> None:
        self._grid, self._speed = grid, rules.guard_speed
        # The way that a guard last walked in each cell.
        self._directions: dict[int, int] = {}
        self._ends: set[int] = set()

    def notice(self, guard: Sighting) -> None:
        if guard.state == PATROL and not guard.walking:
            self._ends.add(self._cell(guard))
        elif guard.state == PATROL:
            self._directions[self._cell(guard)] = guard.facing

    def poses(self, guard: Sighting, moments: range) -> tuple[Pose, ...]:
        """After each of these numbers of ticks."""
        cell = self._cell(guard)
        last = guard.facing if guard.walking else self._directions.get(cell, guard.facing + 180)
        direction = round(last / 90) % 4 * 90
        if guard.walking:
            there, rested = self._leg(cell, direction), None
        else:
            there, rested = _Leg(cell, direction, 0, 0), (guard.facing - direction) % 360 // TURN
        back = self._leg(there.start + there.tiles * there.stride, (direction + 180) % 360)
        return _poses(there, rested, back, self._speed, moments)

    def _leg(self, start: int, direction: int) -> _Leg:
        grid = self._grid
        stride = (1, grid.width, -1, -grid.width)[direction // 90]
        cell = start
        while grid.walkable >> cell + stride & 1:
            cell += stride
            if cell in self._ends:
                break
        return _Leg(start, direction, stride, (cell - start) // stride)

    def _cell(self, guard: Sighting) -> int:
        return guard.y // TILE * self._grid.width + guard.x // TILE


@lru_cache(maxsize=4096)
def _poses(
    there: _Leg, rested: int | None, back: _Leg, speed: int, moments: range
) -> tuple[Pose, ...]:
    """`rested` is how long the guard has been standing, or None if it is still walking `there`."""

    def after(ticks: int) -> Pose:
        if rested is None:
            cell, resting = there.walked(ticks, speed)
        else:
            cell, resting = there.start, rested + ticks
        if resting > _REST:
            return back.walked(resting - _REST, speed)[0], back.direction
        return cell, there.direction + min(resting * TURN, 180)

    return tuple(map(after, moments))
