"""One game's state, advanced a tick at a time by the keys that each seat holds."""

from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple, Self, TypeVar

from scavenge import tiles
from scavenge.cells import beside, centre
from scavenge.combat import Combat
from scavenge.goals import GOALS
from scavenge.items import CARRIED, DELIVERED, LYING
from scavenge.keys import USE
from scavenge.movement import move
from scavenge.rng import MASK, Rng
from scavenge.rules import HEADINGS, TILE
from scavenge.seat import Seat
from scavenge.setup import Setup
from scavenge.sight import sight_of

EventKind = Literal[
    "go", "half", "bump", "pickup", "refuse", "deliver", "tag", "spotted", "hit",
    "wave", "strike", "down", "fall", "breach",
]  # fmt: skip
AnySeat = TypeVar("AnySeat", bound=Seat)


class Event(NamedTuple):
    tick: int
    kind: EventKind
    x: int
    y: int
    # Indices into `World.items`.
    items: tuple[int, ...] = ()
    # Every seat has its own "go", "half", "wave" and "breach".
    seat: int = 0


class World:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.level = level = setup.level
        self.rules = rules = setup.rules
        self.goal = GOALS[setup.goal]
        self.items, self.wanted, self.quota = self.goal.lay_out(level, rules, Rng(setup.seed))
        self.combat = Combat(level, rules, Rng(setup.seed)) if self.goal.guarded else None
        self._sight = sight_of(level, rules)

        self.tick = 0
        self.over = False
        self.seats = [Seat(number, level, self.items, self._sight) for number in range(setup.seats)]
        self.avatar = self.seats[0].avatar
        self.states = [LYING] * len(self.items)
        self.delivered = 0
        self.events: list[Event] = []

        self._drop_off = beside(level.shelter, level.width)
        self._solid = level.kinds.translate(_only(tiles.HEAVY, tiles.WALL))
        self._locked = level.kinds.translate(_only(tiles.HEAVY, tiles.WALL, tiles.SHELTER))
        self._marked_ticks = (rules.scouting_ticks, rules.half_time_tick, rules.last_tick)

    @property
    def scouting(self) -> bool:
        return self.tick < self._marked_ticks[0]

    @property
    def achieved(self) -> bool:
        """Whether the goal was met before the time ran out."""
        if self.combat:
            return self.sheltered and not self.defeated
        if self.goal.until_revealed:
            return self.seen & self.level.reachable == self.level.reachable
        return 0 < self.quota <= self.delivered

    @property
    def defeated(self) -> bool:
        return self.combat is not None and not self.combat.health

    # Like `avatar`, these are the first seat's, which in most goals is the only one.

    @property
    def cell(self) -> int:
        return self.seats[0].cell

    @property
    def bag(self) -> tuple[int, ...]:
        return self.seats[0].bag

    @property
    def load(self) -> int:
        return self.seats[0].load

    @property
    def held_for(self) -> int:
        return self.seats[0].held_for

    @property
    def visible(self) -> int:
        return self.seats[0].visible

    @property
    def seen(self) -> int:
        return self.seats[0].seen

    @property
    def sheltered(self) -> bool:
        return self.seats[0].sheltered

    def in_sight(self, x: int, y: int) -> bool:
        return self.seats[0].in_sight(x, y)

    def step(self, *keys: int) -> None:
        """Takes the keys of each seat, in order."""
        seats = self.seats
        if len(keys) != len(seats):
            raise ValueError(f"expected the keys of {len(seats)} seats, not of {len(keys)}")
        if self.over:
            return
        self._advance(keys)
        self.tick += 1
        go, half, last = self._marked_ticks
        if self.tick in self._marked_ticks:
            for seat in seats:
                if self.tick in (go, half):
                    self._log(seat, "go" if self.tick == go else "half")
                elif seat.bag and seat.sheltered:
                    self._deliver(seat)
        self.over = self.tick == last or self.achieved or self.defeated

    def hash(self) -> int:
        """FNV-1a over the numbers that make up the state."""
        result = 0x811C9DC5
        for number in self._numbers():
            result = (result ^ number) * 0x01000193 & MASK
        return result

    def copy(self) -> Self:
        twin = type(self)(self.setup)
        twin.restore(self)
        return twin

    def restore(self, other: "World") -> None:
        """Takes on the state of a world of the same setup. Seats and avatars stay in place."""
        if self.combat:
            raise ValueError("a world with guards cannot be copied")
        self.tick, self.over, self.delivered = other.tick, other.over, other.delivered
        self.states, self.events = other.states.copy(), other.events.copy()
        for seat, theirs in zip(self.seats, other.seats, strict=True):
            seat.restore(theirs)

    def _numbers(self) -> list[int]:
        return [
            self.tick,
            *(number for seat in self.seats for number in seat.numbers()),
            len(self.events),
            *(item.cell for item in self.items),
            *self.states,
            # Whatever else is carried, the first seat has.
            *(index for seat in self.seats[1:] for index in seat.bag),
            *(self.combat.numbers() if self.combat else ()),
        ]

    def _advance(self, keys: Sequence[int]) -> None:
        scouting, using = self.tick < self._marked_ticks[0], []
        limit = self.rules.scouting_speed if scouting else self.rules.top_speed
        for seat in self.seats:
            held = keys[seat.number]
            if not held & USE:
                seat.use_spent = False
            if seat.held_for:
                seat.held_for -= 1
                continue
            self._walk(seat, held, limit)
            seat.visible = self._sight.visible(seat.cell, seat.avatar.heading)
            seat.seen |= seat.visible
            if not scouting and (self.goal.by_touch or (held & USE and not seat.use_spent)):
                using.append(seat)
        if using:
            for seat in self._in_turn(using):
                self._use(seat)
        if self.combat and not self.sheltered:
            for kind in self.combat.step(self.avatar):
                self._log(self.seats[0], kind)

    def _walk(self, seat: Seat, keys: int, limit: int) -> None:
        avatar, level, rules = seat.avatar, self.level, self.rules
        cluttered = level.kinds[seat.cell] == tiles.CLUTTER
        if cluttered:
            limit = min(limit, rules.clutter_speed)
        solid = self._locked if self.tick < self._marked_ticks[0] else self._solid
        contact = move(avatar, keys, limit, solid, level.width, rules) or cluttered
        if contact and not seat.in_contact:
            self._log(seat, "bump")
        seat.in_contact = contact
        seat.cell = avatar.y // TILE * level.width + avatar.x // TILE

    def _in_turn(self, seats: list[AnySeat]) -> list[AnySeat]:
        """The first gets an item that several reach for, so the order is drawn anew each tick."""
        if len(seats) < 2:
            return seats
        return Rng(self.setup.seed ^ self.tick * 0x9E3779B1).shuffled(seats)

    def _use(self, seat: Seat) -> None:
        if seat.bag and self._drop_off >> seat.cell & 1:
            self._deliver(seat)
            self._hold(seat, self.rules.delivery_ticks)
            return
        near = self._within_reach(seat)
        room = self.rules.bag_weight - seat.load
        for index in near:
            item = self.items[index]
            if item.kind in self.wanted and item.weight <= room:
                self._take(seat, index)
                self._hold(seat, self.rules.pickup_ticks)
                return
        if near and self.items[near[0]].weight:
            seat.use_spent = True
            self._log(seat, "refuse", near[0])

    def _within_reach(self, seat: Seat) -> list[int]:
        """Lying items that are ahead or underfoot, nearest first."""
        avatar = seat.avatar
        ahead_x, ahead_y = HEADINGS[avatar.heading]
        found = []
        for index, item in enumerate(self.items):
            if self.states[index] == LYING and seat.visible >> item.cell & 1:
                x, y = centre(item.cell, self.level.width)
                dx, dy = x - avatar.x, y - avatar.y
                distance = dx * dx + dy * dy
                facing = item.cell == seat.cell or dx * ahead_x + dy * ahead_y >= 0
                if facing and distance <= self.rules.reach**2:
                    found.append((distance, index))
        return [index for _, index in sorted(found)]

    def _take(self, seat: Seat, index: int) -> None:
        if self.items[index].weight:
            self.states[index] = CARRIED
            seat.bag += (index,)
            self._log(seat, "pickup", index)
        else:
            self.states[index] = DELIVERED
            self.delivered += 1
            self._log(seat, "tag", index)

    def _deliver(self, seat: Seat) -> None:
        for index in seat.bag:
            self.states[index] = DELIVERED
        self.delivered += len(seat.bag)
        self._log(seat, "deliver", *seat.bag)
        seat.bag = ()

    def _hold(self, seat: Seat, ticks: int) -> None:
        seat.use_spent = True
        seat.held_for = ticks
        seat.avatar.speed = 0

    def _log(self, seat: Seat, kind: EventKind, *items: int) -> None:
        avatar = seat.avatar
        self.events.append(Event(self.tick, kind, avatar.x, avatar.y, items, seat.number))


@cache
def _only(*kinds: int) -> bytes:
    """A translation table that turns these kinds of tile into 1, and all others into 0."""
    return bytes(kind in kinds for kind in range(256))
