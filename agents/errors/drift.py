"""Drifting from the shortest line."""

from dataclasses import dataclass
from random import Random

from agents.errors.ground import Place, Way, is_open, room_ahead
from agents.errors.mistake import Mistake
from scavenge.keys import USE, direction
from scavenge.rules import BODY, TILE
from scavenge.view import Briefing, View

# How early or late a turn may be, and how far to the side it may veer.
_MISJUDGED, _VEER = 3 * TILE // 4, (TILE // 2, TILE)
# It notices what is in its way from this far, and veers only into a lane that is clear for longer.
_FORESIGHT, _LANE = 2 * TILE, 4 * TILE
# Between a wall and the body of an avatar that stands in the middle of a tile.
_SLACK = TILE // 2 - BODY
# A straight walk of this long may veer.
_STRAIGHT_TICKS = 6
# After it has noticed that it is off its line, it steers exactly for this long.
_CAREFUL_TICKS = 12


@dataclass(slots=True)
class _Axis:
    # The true place at the last tick.
    place: int | None = None
    # The believed place less the true one, and what that is growing towards.
    error: int = 0
    aim: int = 0

    def follow(self, place: int) -> None:
        """At half the walk at most, so that the agent never seems to go backwards."""
        step = 0 if self.place is None else abs(place - self.place) // 2
        self.error += min(max(self.aim - self.error, -step), step)
        self.place = place

    def hold(self, error: int) -> None:
        self.error = self.aim = error


class Drift(Mistake):
    """Misjudges its own place, so it turns early or late, or veers, and walks beside its line.

    Noise in the keys would be corrected at once, and look like a tremor. A wrong belief lasts
    until a door, a piece of furniture or an item calls for the true place.
    """

    def __init__(self, size: float, briefing: Briefing, random: Random) -> None:
        super().__init__(size, briefing, random)
        self._axes = _Axis(), _Axis()
        # The way that the agent wants, and since when.
        self._way: Way = (0, 0)
        self._since = self._careful_until = 0

    def see(self, view: View) -> View:
        (across, down), (dx, dy) = self._axes, self._way
        across.follow(view.x)
        down.follow(view.y)
        if dx:
            self._look_ahead(view, across, down, (dx, 0))
        if dy:
            self._look_ahead(view, down, across, (0, dy))
        if not (across.error or down.error):
            return view
        x, y = view.x + across.error, view.y + down.error
        if not is_open(self.briefing, view, (view.x, view.y), (x, y)):
            self._correct(view, across, down)
            return view
        return view._replace(x=x, y=y, cell=y // TILE * self.briefing.width + x // TILE)

    def press(self, keys: int, view: View) -> int:
        before, self._way = self._way, direction(keys)
        if self._way != before:
            self._since = view.tick
            for axis, old, new in zip(self._axes, before, self._way, strict=True):
                if new and new != old:
                    axis.aim = self.random.randint(-_MISJUDGED, _MISJUDGED) * self._errs(view)
        elif view.tick == self._since + _STRAIGHT_TICKS and self._way.count(0) == 1:
            self._veer(view)
        if keys & USE or not keys:
            is_off = any(axis.error for axis in self._axes)
            for axis in self._axes:
                axis.hold(0)
            # The agent looks again from its true place, and may find itself out of reach.
            return keys & ~USE if is_off else keys
        return keys

    def _errs(self, view: View) -> bool:
        return view.tick >= self._careful_until and self.random.random() < self.size

    def _veer(self, view: View) -> None:
        beside = self._axes[bool(self._way[0])]
        if abs(beside.error) > _SLACK or not self._errs(view):
            return
        distance = self.random.randint(*_VEER)
        for shift in self.random.sample((distance, -distance), 2):
            lane = _shifted(view, self._way, shift)
            if room_ahead(self.briefing, view, lane, self._way, _LANE) == _LANE:
                beside.hold(beside.error - shift)
                return

    def _look_ahead(self, view: View, along: _Axis, beside: _Axis, way: Way) -> None:
        room = room_ahead(self.briefing, view, (view.x, view.y), way, _FORESIGHT)
        if room == _FORESIGHT:
            return
        # It turns late only as far as there is room.
        sign, latest = sum(way), room // 2 + _SLACK
        along.aim = max(along.aim * sign, -latest) * sign
        along.error = max(along.error * sign, -latest) * sign
        on_line = _shifted(view, way, beside.error)
        if room_ahead(self.briefing, view, on_line, way, _FORESIGHT) > room:
            self._correct(view, beside)

    def _correct(self, view: View, *axes: _Axis) -> None:
        self._careful_until = view.tick + _CAREFUL_TICKS
        for axis in axes:
            axis.hold(0)


def _shifted(view: View, way: Way, distance: int) -> Place:
    """The avatar's place, moved at right angles to its way."""
    return view.x + distance * abs(way[1]), view.y + distance * abs(way[0])
