"""The same clip as matplotlib animates it, for `rendering.py` to compare with.

Artists are made once and updated in place, and each frame is drawn as `Animation.save` draws it.
The frames go to our own encoder, so that only the drawing differs.
"""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.image import FigureImage
from numpy.typing import ArrayLike

from replays.games.scavenge.rendering import figures, hud
from replays.games.scavenge.rendering.fog import Fog
from replays.games.scavenge.rendering.layout import HUD_HEIGHT, map_box, tile_pixels
from replays.games.scavenge.rendering.raster import rasterise, sprite
from replays.overlays import Overlays
from replays.units import HEIGHT, WIDTH
from scavenge.art import scenery
from scavenge.art.landmarks import landmarks
from scavenge.art.look import COLOURS, sizes
from scavenge.recording import Recording, replay
from scavenge.versions import new_world
from scavenge.world import World


def pictures(recording: Recording, start_tick: int, end_tick: int) -> Iterator[ArrayLike]:
    worlds = chain([new_world(recording.setup)], replay(recording))
    return _frames(recording, islice(worlds, start_tick, end_tick))


def _frames(recording: Recording, worlds: Iterator[World]) -> Iterator[ArrayLike]:
    """Uses `figimage`, which needs no axes and places images pixel for pixel."""
    level = recording.setup.level
    left, top, width, height = map_box(level)
    tile, marks, measures = tile_pixels(level), landmarks(level), sizes(level)
    figure = Figure((WIDTH / 100, HEIGHT / 100), 100, facecolor=COLOURS["night"])
    canvas = FigureCanvasAgg(figure)
    bottom = HEIGHT - top - height
    figure.figimage(np.asarray(rasterise(scenery(level), width, height)), left, bottom)
    night = np.full((height, width, 4), to_rgba_array(COLOURS["night"])[0] * 255).astype(np.uint8)
    veil = figure.figimage(night, left, bottom)
    strip = figure.figimage(night[:HUD_HEIGHT], 0, HEIGHT - HUD_HEIGHT, zorder=1)
    stamps: list[FigureImage] = []
    fog, readings = Fog(level, tile), None

    for world in worlds:
        fog.advance(world)
        night[..., 3] = 255 - fog.transparency
        veil.set_data(night)
        if readings != (readings := hud.read(world, Overlays())):
            strip.set_data(np.asarray(hud.draw(readings)))
        shown = [
            *figures.lying(world, world.seats[0], measures, unseen_too=False),
            *figures.gates(world, marks),
            *figures.characters(world, world.seats[0], (0,), measures),
            *figures.effects(world, world.seats[0], marks, measures, Overlays()),
        ]
        stamps += [figure.figimage(night[:1, :1]) for _ in shown[len(stamps) :]]
        for number, stamp in enumerate(stamps):
            stamp.set_visible(number < len(shown))
        for stamp, (name, x, y, size, opacity) in zip(stamps, shown, strict=False):
            side = max(1, round(size * tile))
            stamp.set_data(np.asarray(sprite(name, side, round(opacity, 1))))
            stamp.ox = round(left + x * tile - side / 2)
            stamp.oy = round(HEIGHT - top - y * tile - side / 2)
        canvas.draw()
        yield canvas.buffer_rgba()
