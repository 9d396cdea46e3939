"""From a path to direction keys."""

from agents.navigation.paths import CostMap
from scavenge.cells import centre, mask_of
from scavenge.keys import DOWN, LEFT, RIGHT, UP
from scavenge.rules import BODY, TILE

# Clockwise from east.
DIRECTIONS = (RIGHT, RIGHT | DOWN, DOWN, DOWN | LEFT, LEFT, LEFT | UP, UP, UP | RIGHT)
# This close to the middle of a lane the body touches neither side.
_LEEWAY = TILE // 2 - BODY - 10


class Route:
    """Heads for each corner of a path in turn, so keys are held for whole stretches."""

    def __init__(self, path: list[int], costs: CostMap) -> None:
        self._cells = mask_of(path)
        self._clear = costs.clear & self._cells
        bends = [
            cell
            for before, cell, after in zip(path, path[1:], path[2:], strict=False)
            if cell - before != after - cell
        ]
        # The next corner is the last.
        self._corners = [centre(cell, costs.width) for cell in reversed(bends + path[-1:])]

    @property
    def guessed(self) -> bool:
        """Whether it crosses slow or unseen cells, so that a better map may give a better way."""
        return self._clear != self._cells

    def keys(self, x: int, y: int) -> int:
        """No keys once the end is reached."""
        while self._corners:
            corner_x, corner_y = self._corners[-1]
            dx, dy = corner_x - x, corner_y - y
            across = RIGHT if dx > _LEEWAY else LEFT if dx < -_LEEWAY else 0
            along = DOWN if dy > _LEEWAY else UP if dy < -_LEEWAY else 0
            if across or along:
                return across | along
            self._corners.pop()
        return 0
