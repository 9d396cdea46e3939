"""Which sprites a world shows, and where. `static/js/game/figures.js` does the same.

But here a partner has no glow and no ring, which a judge could take for the mark.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from replays.overlays import Overlays
from scavenge.art.character import pose_at, sprite_name
from scavenge.art.effects import EFFECTS, GAINED, LOST, Part, Track, effects_on
from scavenge.art.guard import heading_of
from scavenge.art.landmarks import Landmarks, Point, middle
from scavenge.art.look import Sizes
from scavenge.combat import Shot
from scavenge.defence.defender import Defender
from scavenge.guards import Foe, Placed
from scavenge.items import LYING
from scavenge.rules import TILE
from scavenge.seat import Seat
from scavenge.world import Event, World

LONGEST_EFFECT = max(part.ticks for parts in EFFECTS.values() for part in parts)


class Figure(NamedTuple):
    """A sprite's centre and side, in tiles."""

    sprite: str
    x: float
    y: float
    size: float
    opacity: float = 1


def place_of(placed: Placed) -> Point:
    return placed.x / TILE, placed.y / TILE


def lying(world: World, viewer: Seat, sizes: Sizes, *, unseen_too: bool) -> Iterator[Figure]:
    for item, state in zip(world.items, world.states, strict=True):
        if state == LYING and (unseen_too or viewer.seen >> item.cell & 1):
            yield Figure(item.kind, *middle(item.cell, world.level.width), sizes.item)


def gates(world: World, marks: Landmarks) -> list[Figure]:
    return [Figure("gate", x, y, 1) for x, y in marks.gates if world.scouting]


def stash(world: World, marks: Landmarks, sizes: Sizes) -> Iterator[Figure]:
    saved = (index for event in world.events if event.kind == "deliver" for index in event.items)
    for index, (x, y) in zip(saved, marks.stash, strict=False):
        yield Figure(world.items[index].kind, x, y, sizes.stashed)


def characters(
    world: World, viewer: Seat, looks: tuple[int, ...], sizes: Sizes
) -> Iterator[Figure]:
    """Partners show through the fog, with what they carry. The viewer is marked, and on top."""
    partners = [seat for seat in world.seats if seat is not viewer]
    for seat in *partners, viewer:
        avatar = seat.avatar
        x, y = place_of(avatar)
        if partners and seat is viewer:
            yield Figure("mark", x, y - sizes.lift, sizes.mark)
        name = sprite_name(looks[seat.number], avatar.heading, pose_at(world.tick, avatar.speed))
        if isinstance(seat, Defender) and not seat.health:
            name = f"fallen-{looks[seat.number]}"
        yield Figure(name, x, y - sizes.lift, sizes.character)
        for place, index in enumerate(() if seat is viewer else seat.bag):
            along = (place - (len(seat.bag) - 1) / 2) * sizes.carried
            yield Figure(world.items[index].kind, x + along, y - sizes.carried_lift, sizes.carried)


def foe(kind: str, shown: Foe, tick: int, sizes: Sizes) -> Figure:
    """`kind` is "guard" or "raider"."""
    name = f"{kind}-{heading_of(shown.facing)}-{pose_at(tick, shown.walking)}"
    return Figure(name, shown.x / TILE, shown.y / TILE - sizes.lift, sizes.character)


def shots(
    flying: Iterable[Shot], viewer: Seat, sizes: Sizes, *, unseen_too: bool
) -> Iterator[Figure]:
    for shot in flying:
        if unseen_too or viewer.in_sight(shot.x, shot.y):
            yield Figure("shot", shot.x / TILE, shot.y / TILE, 0.6 * sizes.zoom)


def effects(
    world: World, viewer: Seat, marks: Landmarks, sizes: Sizes, overlays: Overlays
) -> Iterator[Figure]:
    recent = bisect_right(world.events, world.tick - LONGEST_EFFECT, key=lambda event: event.tick)
    for event in world.events[recent:]:
        for part in effects_on(world.level).get(event.kind, ()):
            if world.tick - event.tick < part.ticks and _shows(part, event, viewer, overlays):
                yield from _play(part, event, world, marks, sizes.zoom)


def _shows(part: Part, event: Event, viewer: Seat, overlays: Overlays) -> bool:
    if part in (GAINED, LOST) and not overlays.score:
        return False
    if part.start == "place" and overlays.fog and not viewer.in_sight(event.x, event.y):
        return False
    is_shared = part.sprite == "item" or event.kind in ("strike", "down", "fall")
    return is_shared or event.seat == viewer.number


def _play(
    part: Part, event: Event, world: World, marks: Landmarks, zoom: float
) -> Iterator[Figure]:
    age = (world.tick - event.tick) / part.ticks
    items = [world.items[index] for index in event.items]
    seat = world.seats[event.seat]
    anchors = {
        "item": middle(items[0].cell if items else seat.cell, world.level.width),
        "avatar": place_of(seat.avatar),
        "place": (event.x / TILE, event.y / TILE),
        "shelter": marks.shelter,
        "banner": marks.banner,
    }
    x, y = (_along(ends, age) for ends in zip(anchors[part.start], anchors[part.end], strict=True))
    names = [item.kind for item in items] if part.sprite == "item" else [part.sprite]
    for number, name in enumerate(names):
        fan = (number - (len(names) - 1) / 2) * age
        yield Figure(
            name,
            x + (_along(part.sway, age) + fan) * zoom,
            y - _along(part.rise, age) * zoom,
            _along(part.size, age) * zoom,
            _along(part.opacity, age),
        )


def _along(track: Track, age: float) -> float:
    step, share = divmod(age * (len(track) - 1), 1)
    here, after = track[int(step)], track[min(int(step) + 1, len(track) - 1)]
    return here + (after - here) * share
