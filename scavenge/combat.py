"""All the guards of a run, their shots, and what these do to the player."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from scavenge import tiles
from scavenge.angles import UNIT, vector
from scavenge.guard_map import guard_map_of
from scavenge.guards import CHASE, Foe, Guard, Placed, squared_distance
from scavenge.level import Level
from scavenge.movement import Avatar
from scavenge.rng import Rng
from scavenge.rules import TILE, Rules

# A shot hits within this distance of the avatar's middle, on both axes.
_HIT = TILE * 2 // 5

Incident = Literal["spotted", "hit"]


class Shot(NamedTuple):
    x: int
    y: int
    # Units a tick.
    dx: int
    dy: int


def fired_by(foe: Foe, rules: Rules) -> Shot:
    dx, dy = (part * rules.shot_speed // UNIT for part in vector(foe.facing))
    return Shot(foe.x, foe.y, dx, dy)


def flown(shots: Iterable[Shot], level: Level) -> Iterator[Shot]:
    """A tick later, without those that met a wall."""
    for x, y, dx, dy in shots:
        if level.kinds[(y + dy) // TILE * level.width + (x + dx) // TILE] != tiles.WALL:
            yield Shot(x + dx, y + dy, dx, dy)


def meets(shot: Shot, place: Placed) -> bool:
    return abs(shot.x - place.x) <= _HIT and abs(shot.y - place.y) <= _HIT


def call_allies(caller: Foe, foes: Sequence[Foe], rules: Rules) -> None:
    """Counts its alarm down, and then calls the nearest that are free to its chase."""
    if not caller.alarm:
        return
    caller.alarm -= 1
    if not caller.alarm and caller.state == CHASE:
        free = (foe for foe in foes if foe.state != CHASE)
        nearest_first = sorted(free, key=lambda foe: squared_distance(foe, caller))
        for foe in nearest_first[: rules.alert_count]:
            foe.chase(caller.target)


class Combat:
    def __init__(self, level: Level, rules: Rules, rng: Rng) -> None:
        self._level, self._rules = level, rules
        self._map = guard_map_of(level)
        self.guards = [Guard(route, level, rules, rng) for route in level.patrol_routes]
        self.shots: list[Shot] = []
        self.health = rules.health

    @property
    def chasing(self) -> bool:
        return any(guard.state == CHASE for guard in self.guards)

    def showing_on(self, cells: int) -> tuple[list[Guard], list[Guard]]:
        """The guards who stand on these cells, and the others whose cone falls on them."""
        near, width = self._map.within_beam_of(cells, self._rules.guard_sight), self._level.width
        standing, shining = [], []
        for guard in self.guards:
            cell = guard.y // TILE * width + guard.x // TILE
            if near >> cell & 1:
                if cells >> cell & 1:
                    standing.append(guard)
                elif guard.shines_on(cells):
                    shining.append(guard)
        return standing, shining

    def numbers(self) -> list[int]:
        parts = [*(guard.numbers() for guard in self.guards), *(shot[:2] for shot in self.shots)]
        return [self.health, *(number for part in parts for number in part)]

    def step(self, avatar: Avatar) -> list[Incident]:
        incidents: list[Incident] = []
        for guard in self.guards:
            seen = guard.sees(avatar)
            if seen and guard.state != CHASE:
                incidents.append("spotted")
            if guard.step(avatar if seen else None):
                self.shots.append(fired_by(guard, self._rules))
            if guard.alarm:
                call_allies(guard, self.guards, self._rules)
        if not self.shots:
            return incidents
        flying, self.shots = self.shots, []
        for shot in flown(flying, self._level):
            if self.health and meets(shot, avatar):
                self.health = max(self.health - self._rules.shot_damage, 0)
                incidents.append("hit")
            else:
                self.shots.append(shot)
        return incidents
