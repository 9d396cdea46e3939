"""How one seat played with the others, over a whole run. docs/measures.md defines every measure."""

from math import dist
from statistics import fmean

from scavenge.cells import cells_of, centre
from scavenge.defence.world import DefenceWorld
from scavenge.recording import Recording
from scavenge.rules import TICKS_PER_SECOND, TILE
from scavenge.seat import Seat
from scavenge.versions import new_world
from scavenge.world import Event, World

# A rival this near an item is a third of a second from taking it.
CONTEST_DISTANCE = 3 * TILE


def team_measures(recording: Recording) -> dict[str, float | None]:
    """Empty for one who plays alone."""
    world = new_world(recording.setup)
    if isinstance(world, DefenceWorld):
        return _of_a_squad(recording, world)
    own = world.seats[recording.seat]
    if not (others := [seat for seat in world.seats if seat is not own]):
        return {}
    rooms = enumerate(world.level.rooms)
    room_at = {cell: index for index, room in rooms for cell in cells_of(room.cells)}
    # A doorway belongs to the room just left.
    room_of = {seat: room_at[seat.cell] for seat in world.seats}
    distances, ticks_in_company, contested = [], 0, 0
    for keys in recording.ticks():
        if world.over:
            break
        logged = len(world.events)
        world.step(*keys)
        room_of = {seat: room_at.get(seat.cell, room) for seat, room in room_of.items()}
        ticks_in_company += any(room_of[seat] == room_of[own] for seat in others)
        distances.append(_tiles_apart(own, world))
        contested += sum(_was_contested(event, world) for event in world.events[logged:])

    def items(kind: str, seats: list[Seat]) -> list[int]:
        numbers = {seat.number for seat in seats}
        events = (each for each in world.events if each.kind == kind and each.seat in numbers)
        return [index for event in events for index in event.items]

    def haul(seats: list[Seat]) -> int:
        return sum(world.items[index].weight for index in items("deliver", seats))

    def rooms_gathered_in(seats: list[Seat]) -> set[int]:
        return {room_at[world.items[index].cell] for index in items("pickup", seats)}

    return {
        "share_of_haul": haul([own]) / haul(world.seats) if world.delivered else None,
        "distance_apart": fmean(distances) if distances else None,
        "seconds_in_same_room": ticks_in_company / TICKS_PER_SECOND,
        "rooms_shared": len(rooms_gathered_in([own]) & rooms_gathered_in(others)),
        "contested_items": contested,
    }


def _of_a_squad(recording: Recording, world: DefenceWorld) -> dict[str, float | None]:
    own, distances, ticks_near = world.defenders[recording.seat], [], 0
    for keys in recording.ticks():
        if world.over:
            break
        world.step(*keys)
        distances.append(_tiles_apart(own, world))
        ticks_near += own.near_ally
    downed = sum(event.kind == "down" and event.seat == own.number for event in world.events)
    return {
        "distance_apart": fmean(distances) if distances else None,
        "seconds_near_ally": ticks_near / TICKS_PER_SECOND,
        "share_of_raiders": downed / world.downed if world.downed else None,
    }


def _tiles_apart(own: Seat, world: World) -> float:
    """From the nearest of the others."""
    return min(dist(_place(own), _place(seat)) for seat in world.seats if seat is not own) / TILE


def _was_contested(event: Event, world: World) -> bool:
    if event.kind != "pickup":
        return False
    item = world.items[event.items[0]]
    return any(
        seat.number != event.seat
        and seat.visible >> item.cell & 1
        and seat.load + item.weight <= world.rules.bag_weight
        and dist(_place(seat), centre(item.cell, world.level.width)) <= CONTEST_DISTANCE
        for seat in world.seats
    )


def _place(seat: Seat) -> tuple[int, int]:
    return seat.avatar.x, seat.avatar.y
