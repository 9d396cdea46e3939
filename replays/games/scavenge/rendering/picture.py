"""A frame that follows a world from tick to tick, redrawing only what changes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops

from replays.games.scavenge.rendering import figures, hud, threats
from replays.games.scavenge.rendering.boxes import Box, evened, merged, overlap, shared_by, within
from replays.games.scavenge.rendering.defence import DefenceFigures
from replays.games.scavenge.rendering.figures import Figure
from replays.games.scavenge.rendering.fog import Fog
from replays.games.scavenge.rendering.layers import plain, planes_of
from replays.games.scavenge.rendering.layout import map_box, tile_pixels
from replays.games.scavenge.rendering.raster import backdrop, sprite_layer
from replays.overlays import Overlays
from replays.patches import ColourSpace, Patch, Planes, rgb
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
    """From the bottom up: scenery, cones, fog, items, raiders, characters, guards, effects.

    What to redraw is found by comparing this tick's figures and cones with the last one's. So a
    new sprite needs only to be listed, in `_move_figures`, on each tick on which it shows.
    """

    def __init__(
        self, setup: Setup, overlays: Overlays, seat: int = 0, space: ColourSpace = rgb
    ) -> None:
        """It shows what that seat saw."""
        level, self._seat, self._looks = setup.level, seat, looks_of(setup)
        self._overlays, self._space = overlays, space
        self._tile = tile_pixels(level)
        left, top, width, height = map_box(level)
        # Both in the map's pixels.
        self._map, self._frame = (0, 0, width, height), (-left, -top, WIDTH - left, HEIGHT - top)
        self._sizes, self._marks = sizes(level), landmarks(level)
        self._ground, self._night = backdrop(level, space), plain(COLOURS["night"], space)
        self._fog = Fog(level, self._tile) if overlays.fog else None
        self._defence = DefenceFigures(level, overlays, seat)
        self._resting: list[Stamp] = []
        self._moving: list[Stamp] = []
        self._cones: list[threats.Cone] = []
        self._resting_as_of: tuple[int, int] | None = None
        self._readings: hud.Readings | None = None
        self._strip: Image.Image | None = None

    def update(self, world: World) -> list[Patch]:
        """Call it once a tick. Gives the parts of the frame that may have changed."""
        stale = self._move_figures(world) + self._move_cones(world)
        if self._fog and (faded := self._fog.advance(world.seats[self._seat])):
            stale.append(faded)
        stale = [shared_by(box, self._map) for box in stale if overlap(box, self._map)]
        if self._readings is None:
            stale, self._strip = [self._frame], None
        patches = [self._redrawn(box) for box in merged(stale)]

        readings = hud.read(world, self._overlays, self._seat)
        if readings != self._readings:
            self._readings = readings
            patches += self._changes_to(hud.draw(readings))
        return patches

    def _changes_to(self, strip: Image.Image) -> Iterator[Patch]:
        before, self._strip = self._strip, strip
        whole = 0, 0, *strip.size
        if changed := ImageChops.difference(before, strip).getbbox() if before else whole:
            box = evened(changed, whole)
            yield Patch(box[0], box[1], self._space(planes_of(strip.crop(box))))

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
        effects = figures.effects(world, viewer, marks, sizes, self._overlays)
        below, above = self._defence.below(world), self._defence.above(world)
        topmost = self._defence.topmost(world)
        moving = self._stamps([*below, *characters, *guards, *above, *effects, *topmost])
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

    def _redrawn(self, stale: Box) -> Patch:
        box = evened(stale, self._frame)
        planes = self._ground[within(self._frame, box)].astype(np.uint16)
        inside = shared_by(box, self._map)
        self._draw(planes[within(box, inside)], inside)
        return Patch(box[0] - self._frame[0], box[1] - self._frame[1], planes)

    def _draw(self, ground: Planes, box: Box) -> None:
        for cone in self._cones:
            if overlap(cone.box, box):
                threats.layer(cone, self._space).lay(cone.box, ground, box)
        if self._fog:
            self._fog.cover(ground, box, self._night)
        for name, place, opacity in self._resting + self._moving:
            if overlap(place, box):
                layer = sprite_layer(name, place[2] - place[0], opacity, self._space)
                layer.lay(place, ground, box)
