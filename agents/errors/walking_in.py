"""Walking into the shelter to deliver, though the doorway would do."""

from agents.errors.mistake import Mistake
from scavenge import tiles
from scavenge.keys import DOWN, LEFT, RIGHT, UP, USE, direction
from scavenge.rules import TICKS_PER_SECOND, TILE
from scavenge.view import View

# Whatever holds it up, the agent has its keys back after this long.
_MOST_TICKS = 2 * TICKS_PER_SECOND


class WalkingIn(Mistake):
    """When the agent would deliver from outside, it first walks on for a random distance."""

    # The key that leads in. 0 until it has set out with this load.
    _inwards = 0
    _start = (0, 0)
    _distance = 0.0
    _until = 0

    def press(self, keys: int, view: View) -> int:
        if not view.bag:
            self._inwards = self._until = 0
        elif keys & USE and not self._inwards and view.tiles[view.cell] != tiles.SHELTER:
            self._set_out(view)
        if view.tick >= self._until:
            return keys
        walked = abs(view.x - self._start[0]) + abs(view.y - self._start[1])
        goes_on = walked < self._distance and self._leads_in(self._inwards, view)
        return self._inwards | (0 if goes_on else USE)

    def _set_out(self, view: View) -> None:
        for key in (UP, DOWN, LEFT, RIGHT):
            if self._leads_in(key, view):
                self._inwards, self._start = key, (view.x, view.y)
                self._distance = self.random.expovariate(1) * self.size * TILE
                self._until = view.tick + _MOST_TICKS
                return

    def _leads_in(self, key: int, view: View) -> bool:
        dx, dy = direction(key)
        return view.tiles[view.cell + dy * self.briefing.width + dx] == tiles.SHELTER
