"""One player's part of a world: an avatar, a bag, and what they have seen."""

from scavenge import tiles
from scavenge.cells import centre
from scavenge.items import Item
from scavenge.level import Level
from scavenge.movement import Avatar
from scavenge.rules import TILE
from scavenge.sight import Sight


class Seat:
    def __init__(self, number: int, level: Level, items: tuple[Item, ...], sight: Sight) -> None:
        self.number = number
        self._level, self._items = level, items
        # Every seat starts on the same spot, so that none has an advantage.
        self.avatar = Avatar(*centre(level.start, level.width))
        self.cell = level.start
        self.bag: tuple[int, ...] = ()
        self.held_for = 0
        self.visible = sight.visible(self.cell, self.avatar.heading)
        self.seen = self.visible | level.known_at_start
        # One press does one thing, but may come a little early: it waits until the key is let go.
        self.use_spent = False
        self.in_contact = False

    @property
    def load(self) -> int:
        return sum(self._items[index].weight for index in self.bag)

    @property
    def sheltered(self) -> bool:
        return self._level.kinds[self.cell] == tiles.SHELTER

    def in_sight(self, x: int, y: int) -> bool:
        return bool(self.visible >> y // TILE * self._level.width + x // TILE & 1)

    def numbers(self) -> tuple[int, ...]:
        avatar = self.avatar
        return (
            *(avatar.x, avatar.y, avatar.heading, avatar.speed, self.held_for),
            *(self.use_spent, self.in_contact, self.seen.bit_count()),
        )

    def restore(self, other: "Seat") -> None:
        avatar, theirs = self.avatar, other.avatar
        avatar.x, avatar.y = theirs.x, theirs.y
        avatar.heading, avatar.speed = theirs.heading, theirs.speed
        self.cell, self.bag, self.held_for = other.cell, other.bag, other.held_for
        self.visible, self.seen = other.visible, other.seen
        self.use_spent, self.in_contact = other.use_spent, other.in_contact
