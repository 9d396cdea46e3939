"""What a player sees. It is all that an agent gets, and holds no way back to the world."""

from typing import NamedTuple

from scavenge.cells import cells_of, mask_of
from scavenge.combat import Combat, Shot
from scavenge.defence.world import DefenceWorld
from scavenge.guards import Foe
from scavenge.items import LYING, Item
from scavenge.rules import Rules
from scavenge.seat import Seat
from scavenge.world import Event, EventKind, World


class Briefing(NamedTuple):
    """What a player is told before the run."""

    goal: str
    rules: Rules
    width: int
    height: int
    # The kinds on the list, if the goal has one. Otherwise empty.
    shopping_list: tuple[str, ...]
    # The player's own, counted from 0.
    seat: int = 0


class Sighting(NamedTuple):
    """A guard or a raider, as it shows on the screen."""

    x: int
    y: int
    # In degrees, clockwise from east.
    facing: int
    # PATROL, CHASE or RETURN, of `scavenge.guards`.
    state: int
    walking: bool


class Partner(NamedTuple):
    """Another seat's avatar, which shows through the fog."""

    seat: int
    x: int
    y: int
    cell: int
    heading: int
    speed: int
    # Above 0 while it picks something up, delivers, or lies fallen.
    held_for: int
    bag: tuple[Item, ...]


class Siege(NamedTuple):
    """What the screen shows in `defend`, beyond the raiders in sight, which are `View.guards`."""

    shelter_health: int
    # The latest to have begun, counted from 1.
    wave: int
    downed: int
    # Ticks until the player can strike again.
    recovery: int
    near_ally: bool
    # The set of cells that bear an ally's trail.
    trails: int
    # Of each of `View.guards`, and of each of `View.partners`.
    raiders_health: tuple[int, ...]
    partners_health: tuple[int, ...]


class View(NamedTuple):
    tick: int
    x: int
    y: int
    cell: int
    heading: int
    speed: int
    # Ticks until the avatar can move again after a pick-up, a delivery or a fall.
    held_for: int
    bag: tuple[Item, ...]
    # The items that all seats together have delivered.
    delivered: int
    # The kind of each tile, UNSEEN where it has not been in sight yet.
    tiles: bytes
    # Sets of cells: in sight now, and in sight at some time.
    visible: int
    seen: int
    # The items lying on seen tiles. Like `tiles`, the same object for as long as it is unchanged.
    items: tuple[Item, ...]
    # What happened to this seat in the last tick.
    events: tuple[EventKind, ...]
    # Where the goal has guards: the health left, and the guards and shots that are in sight now.
    health: int = 0
    guards: tuple[Sighting, ...] = ()
    shots: tuple[Shot, ...] = ()
    # Guards that are out of sight, but whose cone falls on a place in sight.
    beams: tuple[Sighting, ...] = ()
    partners: tuple[Partner, ...] = ()
    siege: Siege | None = None


class Observer:
    """Looks at a world on a player's behalf. That may be a prediction, and roll back."""

    def __init__(self, world: World, seat: int = 0) -> None:
        self._world = world
        self._seat = world.seats[seat]
        self._others = [other for other in world.seats if other is not self._seat]
        self._seen = 0
        self._log: list[Event] = []
        self._told = 0
        self._known = bytearray(len(world.level.kinds))
        self._tiles = b""
        self._items: tuple[Item, ...] = ()
        self._bag: tuple[Item, ...] = ()

    def briefing(self) -> Briefing:
        world = self._world
        listed = world.wanted if world.setup.goal == "shopping-list" else ()
        size = world.level.width, world.level.height
        return Briefing(world.setup.goal, world.rules, *size, listed, self._seat.number)

    def look(self) -> View:
        world, seat = self._world, self._seat
        events: tuple[EventKind, ...] = ()
        if world.events != self._log:
            self._log = world.events.copy()
            own = [event.kind for event in self._log if event.seat == seat.number]
            events, self._told = tuple(own[self._told :]), len(own)
            self._refresh()
        elif seat.seen != self._seen:
            self._refresh()
        avatar = seat.avatar
        own_state = (
            world.tick,
            avatar.x,
            avatar.y,
            seat.cell,
            avatar.heading,
            avatar.speed,
            seat.held_for,
            self._bag,
            world.delivered,
            self._tiles,
            seat.visible,
            self._seen,
            self._items,
            events,
        )
        if combat := world.combat:
            return View(*own_state, *self._among_guards(combat))
        view = View(*own_state)
        if self._others:
            view = view._replace(partners=tuple(map(self._partner, self._others)))
        return self._under_siege(view, world) if isinstance(world, DefenceWorld) else view

    def _among_guards(
        self, combat: Combat
    ) -> tuple[int, tuple[Sighting, ...], tuple[Shot, ...], tuple[Sighting, ...]]:
        """A view's `health`, `guards`, `shots` and `beams`."""
        guards, beams = combat.showing_on(self._seat.visible)
        return (
            combat.health,
            tuple(map(_sighting, guards)) if guards else (),
            self._shots_in_sight(combat.shots) if combat.shots else (),
            tuple(map(_sighting, beams)) if beams else (),
        )

    def _shots_in_sight(self, shots: list[Shot]) -> tuple[Shot, ...]:
        return tuple(shot for shot in shots if self._seat.in_sight(shot.x, shot.y))

    def _under_siege(self, view: View, world: DefenceWorld) -> View:
        own = world.defenders[self._seat.number]
        allies = [each for each in world.defenders if each is not own]
        raiders = [each for each in world.raiders if own.in_sight(each.x, each.y)]
        siege = Siege(
            world.shelter_health,
            world.wave,
            world.downed,
            own.recovery,
            own.near_ally,
            mask_of(cell for ally in allies for cell in ally.trail),
            tuple(raider.health for raider in raiders),
            tuple(ally.health for ally in allies),
        )
        return view._replace(
            health=own.health,
            guards=tuple(map(_sighting, raiders)),
            shots=self._shots_in_sight(world.shots),
            siege=siege,
        )

    def _partner(self, seat: Seat) -> Partner:
        avatar, bag = seat.avatar, tuple(self._world.items[index] for index in seat.bag)
        place = avatar.x, avatar.y, seat.cell
        return Partner(seat.number, *place, avatar.heading, avatar.speed, seat.held_for, bag)

    def _refresh(self) -> None:
        world = self._world
        # What a rollback takes back has been on the screen all the same, so it stays seen.
        if revealed := self._seat.seen & ~self._seen:
            for cell in cells_of(revealed):
                self._known[cell] = world.level.kinds[cell]
            self._seen, self._tiles = self._seen | revealed, bytes(self._known)
        if not world.items:
            return
        states = zip(world.items, world.states, strict=True)
        lying = [item for item, state in states if state == LYING and self._known[item.cell]]
        # Sorted by place, because the order of the layout would tell about unseen items.
        items = tuple(sorted(lying, key=lambda item: item.cell))
        if items != self._items:
            self._items = items
        self._bag = tuple(world.items[index] for index in self._seat.bag)


def _sighting(foe: Foe) -> Sighting:
    return Sighting(foe.x, foe.y, foe.facing, foe.state, foe.walking)
