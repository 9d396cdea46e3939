"""From a recording to a clip."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from replays.games.scavenge.rendering.picture import Picture
from replays.overlays import Overlays
from replays.units import HEIGHT, WIDTH
from scavenge.recording import Recording, replay
from scavenge.versions import new_world
from scavenge.world import World

USUAL = Overlays()


def pictures(
    recording: Recording, start_tick: int, end_tick: int, overlays: Overlays = USUAL
) -> Iterator[NDArray[np.uint8]]:
    """One for each tick from `start_tick` up to, but without, `end_tick`. It is one array."""
    if not 0 <= start_tick < end_tick <= len(recording.keys) + 1:
        raise ValueError(
            f"ticks {start_tick} to {end_tick} are not part of a run of {len(recording.keys)} ticks"
        )
    world = new_world(recording.setup)
    picture, last_tick = Picture(world.setup, overlays, recording.seat), -1
    pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    for now in islice(chain([world], replay(recording)), start_tick, end_tick):
        for box in picture.update(now):
            left, top, right, bottom = box
            pixels[top:bottom, left:right] = np.asarray(picture.image.crop(box))
        yield pixels
        last_tick = now.tick
    if last_tick != end_tick - 1:
        raise ValueError(f"the run is over before tick {end_tick - 1}")


def still(world: World, overlays: Overlays = USUAL, seat: int = 0) -> Image.Image:
    """The first frame of a clip that starts now."""
    picture = Picture(world.setup, overlays, seat)
    picture.update(world)
    return picture.image.convert("RGB")
