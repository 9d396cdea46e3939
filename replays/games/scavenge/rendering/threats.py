"""Guards, what they see, and their shots. `static/js/game/threats.js` does the same."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from replays.games.scavenge.rendering.boxes import Box
from replays.games.scavenge.rendering.figures import Figure, foe, shots
from replays.games.scavenge.rendering.layers import OPAQUE, Layer, plain
from replays.games.scavenge.rendering.rays import outlines
from replays.patches import ColourSpace
from scavenge import tiles
from scavenge.art.look import GUARDS, Sizes
from scavenge.rules import TILE
from scavenge.world import World

# Pillow cannot smooth the edge of a shape, so cones are drawn larger and then reduced.
OVERSAMPLING = 2


class Cone(NamedTuple):
    # In the map's pixels.
    box: Box
    # Each corner's x and y in turn, within the oversampled box.
    outline: tuple[float, ...]
    colour: str


def figures(world: World, sizes: Sizes, *, unseen_too: bool) -> Iterator[Figure]:
    if not world.combat:
        return
    if world.level.kinds[world.cell] == tiles.THICKET:
        yield Figure("leaves", world.avatar.x / TILE, world.avatar.y / TILE - 0.2, sizes.character)
    for guard in world.combat.guards:
        if not (unseen_too or world.in_sight(guard.x, guard.y)):
            continue
        body = foe("guard", guard, world.tick, sizes)
        yield body
        if badge := GUARDS.badges[guard.state]:
            yield Figure(badge, body.x, body.y - 0.65 * body.size, 0.55 * body.size)
    yield from shots(world.combat.shots, world.seats[0], sizes, unseen_too=unseen_too)


def cones(world: World, tile: int, *, unseen_too: bool) -> Iterator[Cone]:
    shown = [
        guard
        for guard in (world.combat.guards if world.combat else ())
        if unseen_too or world.in_sight(guard.x, guard.y) or guard.shines_on(world.visible)
    ]
    if not shown:
        return
    corners = outlines(shown, world) * tile / TILE
    starts, stops = corners.min(axis=1).astype(int), corners.max(axis=1).astype(int) + 1
    inside = (corners - starts[:, None]) * OVERSAMPLING
    for guard, start, stop, outline in zip(shown, starts, stops, inside, strict=True):
        (left, top), (right, bottom) = start.tolist(), stop.tolist()
        yield Cone(
            (left, top, right, bottom), tuple(outline.ravel().tolist()), GUARDS.cones[guard.state]
        )


@lru_cache(maxsize=64)
def layer(cone: Cone, space: ColourSpace) -> Layer:
    left, top, right, bottom = cone.box
    large = Image.new("L", ((right - left) * OVERSAMPLING, (bottom - top) * OVERSAMPLING))
    pen = ImageDraw.Draw(large)
    pen.polygon(cone.outline, round(OPAQUE * GUARDS.opacity))
    pen.line(cone.outline + cone.outline[:2], OPAQUE, OVERSAMPLING)
    opacity = np.asarray(large.reduce(OVERSAMPLING), np.uint16)
    return Layer(plain(cone.colour, space), OPAQUE - opacity)
