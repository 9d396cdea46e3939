"""What can be seen from a cell: a cone ahead and a small circle around, blocked by walls."""

from functools import cache, lru_cache
from itertools import compress

from scavenge.cells import around, mask_of
from scavenge.level import Level
from scavenge.rules import HEADINGS, Rules


class Sight:
    """Remembers its answers, as sight is most of what a run costs."""

    def __init__(self, level: Level, rules: Rules) -> None:
        self._level = level
        # Rays are shifted by this much, so that those going up and left have bits too.
        self._origin = rules.sight_range * (level.width + 1)
        self._rays = [
            (dx, dy, mask_of(self._origin + y * level.width + x for x, y in between(dx, dy)))
            for dx, dy in _offsets(rules.sight_range)
        ]
        self._cones = [
            [_in_view(dx, dy, heading, rules) for dx, dy, _ in self._rays]
            for heading in range(len(HEADINGS))
        ]
        self._all_round = all(map(all, self._cones))
        self._bits = [1 << self._origin + dy * level.width + dx for dx, dy, _ in self._rays]
        self._unblocked = cache(self._trace)
        self.visible = cache(self._look)

    def _look(self, cell: int, heading: int) -> int:
        if heading and self._all_round:
            return self.visible(cell, 0)
        floor = sum(compress(self._unblocked(cell), self._cones[heading])) << cell >> self._origin
        # A wall shows wherever the floor beside it does, so that rooms have unbroken outlines.
        return floor | around(floor, self._level.width) & self._level.walls

    def _trace(self, cell: int) -> list[int]:
        """For each ray the bit of its end, or 0. One that leaves the map meets the outer wall."""
        walls = self._level.walls << self._origin >> cell
        rays = zip(self._rays, self._bits, strict=True)
        return [0 if walls & ray else bit for (_, _, ray), bit in rays]


@lru_cache(maxsize=32)
def sight_of(level: Level, rules: Rules) -> Sight:
    return Sight(level, rules)


def _offsets(radius: int) -> list[tuple[int, int]]:
    span = range(-radius, radius + 1)
    return [(dx, dy) for dy in span for dx in span if _within(dx, dy, radius)]


def _within(dx: int, dy: int, radius: int) -> bool:
    return dx * dx + dy * dy <= radius * radius + radius


def between(dx: int, dy: int) -> list[tuple[int, int]]:
    """The tiles on the line to an offset, the last one included."""
    steps = max(abs(dx), abs(dy))
    return [(_share(dx, step, steps), _share(dy, step, steps)) for step in range(1, steps + 1)]


def _share(length: int, step: int, steps: int) -> int:
    rounded = (2 * abs(length) * step + steps) // (2 * steps)
    return rounded if length > 0 else -rounded


def _in_view(dx: int, dy: int, heading: int, rules: Rules) -> bool:
    ahead = dx * HEADINGS[heading][0] + dy * HEADINGS[heading][1]
    in_cone = ahead > 0 and (ahead * 100) ** 2 >= (rules.sight_cosine * 256) ** 2 * (dx**2 + dy**2)
    return in_cone or _within(dx, dy, rules.sight_around)
