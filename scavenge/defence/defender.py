"""A seat that can strike, be hit and fall."""

from scavenge.level import Level
from scavenge.rules import DefenceRules
from scavenge.seat import Seat
from scavenge.sight import Sight


class Defender(Seat):
    """One that has fallen lies where it is, until `held_for` runs out."""

    def __init__(self, number: int, level: Level, rules: DefenceRules, sight: Sight) -> None:
        super().__init__(number, level, (), sight)
        self.health = rules.health
        # Ticks until it can strike again.
        self.recovery = 0
        self.near_ally = False
        # The cells that it last entered, oldest first. Empty unless the rules have trails.
        self.trail: tuple[int, ...] = ()

    def numbers(self) -> tuple[int, ...]:
        own = self.health, self.recovery, self.near_ally, self.visible.bit_count()
        return (*super().numbers(), *own, *self.trail)

    def restore(self, other: Seat) -> None:
        assert isinstance(other, Defender)
        super().restore(other)
        self.health, self.recovery = other.health, other.recovery
        self.near_ally, self.trail = other.near_ally, other.trail
