"""From a recording to a clip."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from replays.games.scavenge.rendering.picture import Picture
from replays.overlays import Overlays
from replays.patches import ColourSpace, Patch, rgb, rgb_pictures, yuv
from scavenge.recording import Recording, replay
from scavenge.versions import new_world
from scavenge.world import World

USUAL = Overlays()


def patches(
    recording: Recording,
    start_tick: int,
    end_tick: int,
    overlays: Overlays = USUAL,
    space: ColourSpace = yuv,
) -> Iterator[list[Patch]]:
    """What changes at each tick from `start_tick` up to, but without, `end_tick`."""
    if not 0 <= start_tick < end_tick <= len(recording.keys) + 1:
        raise ValueError(
            f"ticks {start_tick} to {end_tick} are not part of a run of {len(recording.keys)} ticks"
        )
    world = new_world(recording.setup)
    picture, last_tick = Picture(world.setup, overlays, recording.seat, space), -1
    for now in islice(chain([world], replay(recording)), start_tick, end_tick):
        yield picture.update(now)
        last_tick = now.tick
    if last_tick != end_tick - 1:
        raise ValueError(f"the run is over before tick {end_tick - 1}")


def pictures(
    recording: Recording, start_tick: int, end_tick: int, overlays: Overlays = USUAL
) -> Iterator[NDArray[np.uint8]]:
    """The same ticks, each as a whole picture in RGB. It is one array."""
    return rgb_pictures(patches(recording, start_tick, end_tick, overlays, rgb))


def still(world: World, overlays: Overlays = USUAL, seat: int = 0) -> Image.Image:
    """The first frame of a clip that starts now."""
    [pixels] = rgb_pictures([Picture(world.setup, overlays, seat).update(world)])
    return Image.fromarray(pixels)
