"""Raiders, and the waves in which they come."""

from typing import NamedTuple

from scavenge.cells import cells_of, centre
from scavenge.guards import PATROL, Foe, Spot
from scavenge.level import Level
from scavenge.rng import Rng
from scavenge.rules import TICKS_PER_SECOND, DefenceRules

_FIRST_WAVE_TICK = 2 * TICKS_PER_SECOND
# Between two raiders of one wave.
_FILE_TICKS = 12


class Arrival(NamedTuple):
    tick: int
    wave: int
    entrance: int
    # The cell of the shelter that it makes for.
    post: int


def arrivals(level: Level, rules: DefenceRules, rng: Rng) -> tuple[Arrival, ...]:
    """In order of time. Each wave comes through two entrances, which the seed picks."""
    shelter, found = [*cells_of(level.shelter)], []
    for wave in range(rules.waves):
        start = _FIRST_WAVE_TICK + wave * rules.wave_seconds * TICKS_PER_SECOND
        entrances = rng.shuffled(level.entrances)[:2]
        for place in range(rules.defenders + rules.extra_raiders + wave * rules.wave_growth):
            entrance, post = entrances[place % len(entrances)], shelter[rng.below(len(shelter))]
            found.append(Arrival(start + place * _FILE_TICKS, wave + 1, entrance, post))
    due = (each for each in found if each.tick < rules.last_tick)
    return tuple(sorted(due, key=lambda each: each.tick))


class Raider(Foe):
    """Where a guard would patrol, it marches on the shelter and shoots at it."""

    def __init__(self, number: int, arrival: Arrival, level: Level, rules: DefenceRules) -> None:
        self._mark = Spot(*centre(arrival.post, level.width))
        super().__init__(arrival.entrance, arrival.post, level, rules)
        self._face(arrival.post, 180)
        self.number = number
        self.health = rules.raider_health

    def numbers(self) -> tuple[int, ...]:
        return (*super().numbers(), self.health)

    def _do_duty(self) -> bool:
        self.state = PATROL
        if self.sees(self._mark):
            return self.attack(self._mark)
        self._march(1)
        return False
