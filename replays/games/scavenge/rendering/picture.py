"""A frame that follows a world from tick to tick, redrawing only what changes."""

from collections.abc import Iterable
from typing import NamedTuple

from PIL import Image

from replays.games.scavenge.rendering import figures, hud, threats
from replays.games.scavenge.rendering.figures import Figure
from replays.games.scavenge.rendering.fog import Fog
from replays.games.scavenge.rendering.layout import HUD_HEIGHT, Box, map_box, tile_pixels
from replays.games.scavenge.rendering.raster import backdrop, sprite
from replays.overlays import Overlays
from replays.units import HEIGHT, WIDTH
from scavenge.art.landmarks import landmarks
from scavenge.art.look import COLOURS, sizes
from scavenge.looks import looks_of
from scavenge.setup import Setup
from scavenge.world import World


class Stamp(NamedTuple):
    """A figure in the map's pixels."""

    sprite: str
    box: Box
    opacity: float


class Picture:
    """From the bottom up: scenery, cones, fog, items, characters, guards, effects."""

    def __init__(self, setup: Setup, overlays: Overlays, seat: int = 0) -> None:
        """It shows what that seat saw."""
        level, self._seat, self._looks = setup.level, seat, looks_of(setup)
        self.image = Image.new("RGBA", (WIDTH, HEIGHT), COLOURS["night"])
        self._overlays = overlays
        self._tile = tile_pixels(level)
        self._left, self._top, width, height = map_box(level)
        self._sizes, self._marks = sizes(level), landmarks(level)
        self._ground = backdrop(level, width, height)
        self._night = Image.new("RGB", self._ground.size, COLOURS["night"])
        self._fog = Fog(level, self._tile) if overlays.fog else None
        self._resting: list[Stamp] = []
        self._moving: list[Stamp] = []
        self._cones: list[threats.Cone] = []
        self._resting_as_of: tuple[int, int] | None = None
        self._readings: hud.Readings | None = None

    def update(self, world: World) -> list[Box]:
        """Call it once a tick. Returns the parts of `image` that may have changed."""
        first = self._readings is None
        stale = self._move_figures(world) + self._move_cones(world)
        if self._fog and (faded := self._fog.advance(world.seats[self._seat])):
            stale.append(faded)
        if first:
            stale = [(0, 0, *self._ground.size)]
        changed = [self._redraw(box) for box in _merged(stale)]

        readings = hud.read(world, self._overlays, self._seat)
        if readings != self._readings:
            self._readings = readings
            self.image.paste(hud.draw(readings))
            changed.append((0, 0, WIDTH, HUD_HEIGHT))
        return [(0, 0, WIDTH, HEIGHT)] if first else changed

    def _move_figures(self, world: World) -> list[Box]:
        marks, sizes, viewer = self._marks, self._sizes, world.seats[self._seat]
        resting = self._resting
        if self._resting_as_of != (as_of := (viewer.seen, len(world.events))):
            self._resting_as_of = as_of
            lying = figures.lying(world, viewer, sizes, unseen_too=not self._overlays.fog)
            stash = figures.stash(world, marks, sizes) if self._overlays.score else ()
            resting = self._stamps([*lying, *stash, *figures.gates(world, marks)])
        guards = threats.figures(world, sizes, unseen_too=not self._overlays.fog)
        characters = figures.characters(world, viewer, self._looks, sizes)
        moving = self._stamps([*characters, *guards, *figures.effects(world, viewer, marks, sizes)])
        moved = {*resting} ^ {*self._resting} | {*moving} ^ {*self._moving}
        self._resting, self._moving = resting, moving
        return sorted(stamp.box for stamp in moved)

    def _move_cones(self, world: World) -> list[Box]:
        before = self._cones
        self._cones = list(threats.cones(world, self._tile, unseen_too=not self._overlays.fog))
        return sorted(cone.box for cone in {*before} ^ {*self._cones})

    def _stamps(self, shown: Iterable[Figure]) -> list[Stamp]:
        stamps = []
        for name, x, y, size, opacity in shown:
            side = max(1, round(size * self._tile))
            left, top = round(x * self._tile - side / 2), round(y * self._tile - side / 2)
            stamps.append(Stamp(name, (left, top, left + side, top + side), round(opacity, 1)))
        return stamps

    def _redraw(self, box: Box) -> Box:
        width, height = self._ground.size
        left, right = (min(max(x, 0), width) for x in box[::2])
        top, bottom = (min(max(y, 0), height) for y in box[1::2])
        box = left, top, right, bottom
        if left < right and top < bottom:
            patch = self._ground.crop(box)
            for cone in self._cones:
                if _overlap(cone.box, box):
                    corner = cone.box[0] - left, cone.box[1] - top
                    patch.paste(cone.colour, corner, threats.mask(cone))
            if self._fog:
                patch.paste(self._night.crop(box), mask=self._fog.mask(box))
            _stamp(patch, box, self._resting + self._moving)
            self.image.paste(patch, (self._left + left, self._top + top))
        return self._left + left, self._top + top, self._left + right, self._top + bottom


def _stamp(patch: Image.Image, box: Box, stamps: list[Stamp]) -> None:
    for name, place, opacity in stamps:
        if _overlap(place, box):
            image = sprite(name, place[2] - place[0], opacity)
            patch.paste(image, (place[0] - box[0], place[1] - box[1]), image)


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _merged(boxes: list[Box]) -> list[Box]:
    """Joins boxes that overlap, so that few pixels are drawn twice."""
    merged: list[Box] = []
    for box in boxes:
        touching = [other for other in merged if _overlap(box, other)]
        merged = [other for other in merged if other not in touching]
        lefts, tops, rights, bottoms = zip(box, *touching, strict=True)
        merged.append((min(lefts), min(tops), max(rights), max(bottoms)))
    return merged
