"""What a player did in each part of a run. docs/measures.md defines every measure."""

from collections.abc import Iterator
from itertools import groupby
from math import hypot
from statistics import fmean
from typing import NamedTuple

from scavenge.cells import cells_of
from scavenge.keys import direction
from scavenge.recording import Recording
from scavenge.rules import TICKS_PER_SECOND, TILE, Rules
from scavenge.versions import new_world
from scavenge.world import Event, World

PAUSE_TICKS = TICKS_PER_SECOND // 2

Measures = dict[str, float | list[str]]


class _Tick(NamedTuple):
    part: str
    distance: float
    became_a_pause: bool
    turned: bool
    # The index of the room or, in a doorway, of the room just left.
    room: int
    seen: int
    events: list[Event]
    damage: int
    chased: bool


def measures(recording: Recording) -> dict[str, Measures]:
    """Keyed `scouting`, `first_half` and `second_half`. A part with no ticks is left out."""
    world = new_world(recording.setup)
    parts = groupby(_ticks(world, recording), key=lambda tick: tick.part)
    return {part: _measure(list(ticks), world) for part, ticks in parts}


def totals(recording: Recording) -> dict[str, float]:
    """Over the whole run: sums of the parts, but for `coverage`, which is that at the end."""
    summed: dict[str, float] = {"room_changes": 0}
    for part in measures(recording).values():
        for name, value in part.items():
            if isinstance(value, list):
                summed["room_changes"] += len(value) - 1
            elif name == "coverage":
                summed[name] = value
            elif name != "mean_load":
                summed[name] = summed.get(name, 0) + value
    return summed


def first_move_seconds(recording: Recording) -> float | None:
    """The time before a direction was first held, or None if none ever was."""
    moves = (tick for tick, keys in enumerate(recording.keys) if any(direction(keys)))
    return next((tick / TICKS_PER_SECOND for tick in moves), None)


def _ticks(world: World, recording: Recording) -> Iterator[_Tick]:
    seat = world.seats[recording.seat]
    avatar, rooms, combat = seat.avatar, world.level.rooms, world.combat
    room_at = {cell: index for index, room in enumerate(rooms) for cell in cells_of(room.cells)}
    room, still_for, last_held = room_at[seat.cell], 0, None
    for keys in recording.ticks():
        if world.over:
            return
        part = _part(world.tick, world.rules)
        x, y, busy, logged = avatar.x, avatar.y, seat.held_for, len(world.events)
        health = combat.health if combat else 0
        world.step(*keys)
        distance = hypot(avatar.x - x, avatar.y - y) / TILE
        still_for = 0 if distance or busy else still_for + 1
        turned = False
        if any(held := direction(keys[seat.number])):
            turned, last_held = last_held not in (None, held), held
        room = room_at.get(seat.cell, room)
        events = [event for event in world.events[logged:] if event.seat == seat.number]
        harm = (health - combat.health, combat.chasing) if combat else (0, False)
        paused = still_for == PAUSE_TICKS
        yield _Tick(part, distance, paused, turned, room, seat.seen, events, *harm)


def _part(tick: int, rules: Rules) -> str:
    if tick < rules.scouting_ticks:
        return "scouting"
    return "first_half" if tick < rules.half_time_tick else "second_half"


def _measure(ticks: list[_Tick], world: World) -> Measures:
    def weight(event: Event) -> int:
        return sum(world.items[index].weight for index in event.items)

    level = world.level
    events = [event for tick in ticks for event in tick.events]
    taken = [weight(event) for event in events if event.kind in ("pickup", "tag")]
    loads = [weight(event) for event in events if event.kind == "deliver"]
    among_guards = {
        "damage": sum(tick.damage for tick in ticks),
        "times_spotted": sum(event.kind == "spotted" for event in events),
        "seconds_chased": sum(tick.chased for tick in ticks) / TICKS_PER_SECOND,
    }
    among_raiders = {
        "damage": sum(event.kind == "hit" for event in events) * world.rules.shot_damage,
        "strikes": sum(event.kind in ("strike", "down") for event in events),
        "raiders_downed": sum(event.kind == "down" for event in events),
        "falls": sum(event.kind == "fall" for event in events),
    }
    return {
        "seconds": len(ticks) / TICKS_PER_SECOND,
        "items": len(taken),
        "weight": sum(taken),
        "deliveries": len(loads),
        "mean_load": fmean(loads) if loads else 0.0,
        "bumps": sum(event.kind == "bump" for event in events),
        "seconds_moving": sum(tick.distance > 0 for tick in ticks) / TICKS_PER_SECOND,
        "distance": sum(tick.distance for tick in ticks),
        "pauses": sum(tick.became_a_pause for tick in ticks),
        "turns": sum(tick.turned for tick in ticks),
        "rooms": [level.rooms[room].name for room, _ in groupby(tick.room for tick in ticks)],
        "coverage": (ticks[-1].seen & level.reachable).bit_count() / level.reachable.bit_count(),
        **(among_guards if world.combat else {}),
        **(among_raiders if level.entrances else {}),
    }
