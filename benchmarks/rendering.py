"""How fast clips are made, how large they are, and how they look and seek. See docs/clips.md.

python -m benchmarks.rendering
"""

import os
import resource
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

import agents
from benchmarks.video_quality import quality_of, seeking_in
from replays.encoding import Encoder, write_mp4, write_patches
from replays.games.scavenge.rendering import patches
from replays.patches import whole
from replays.units import HEIGHT, WIDTH
from scavenge.challenges import CHALLENGES
from scavenge.recording import Recording
from scavenge.rules import TICKS_PER_SECOND

OURS, MATPLOTLIB = "replays.games.scavenge.rendering", "benchmarks.matplotlib_clip"
COMPARED_SECONDS, FOOTAGE_SECONDS = 10, 4
# Each column's heading, and its decimals.
COLUMNS = (
    *(("x real time", 2), ("MB a minute", 2), ("peak MB", 0)),
    *(("PSNR dB", 2), ("worst", 2), ("SSIM", 4), ("worst", 4)),
    *(("key frames s", 1), ("jump ms", 1)),
)


class Stretch(NamedTuple):
    recording: Recording
    start: int
    end: int


def render(renderer: str, stretch: Stretch, encoder: Encoder) -> list[float]:
    pictures = partial(import_module(renderer).pictures, *stretch)
    general, seconds = encoder is Encoder.GENERAL, (stretch.end - stretch.start) / TICKS_PER_SECOND
    write = partial(write_mp4, pictures()) if general else partial(write_patches, patches(*stretch))
    return figures(write, seconds, pictures() if renderer == OURS else None)


def film(encoder: Encoder) -> list[float]:
    shots, general = list(_footage()), encoder is Encoder.GENERAL
    write = partial(write_mp4, shots) if general else partial(write_patches, map(whole, shots))
    return figures(write, FOOTAGE_SECONDS, shots)


def _footage() -> Iterator[NDArray[np.uint8]]:
    """A camera that pans over a photograph, with a little noise from its sensor."""
    photo = Image.open(import_module("matplotlib.cbook").get_sample_data("grace_hopper.jpg"))
    chance = np.random.default_rng(1)
    for tick in range(FOOTAGE_SECONDS * TICKS_PER_SECOND):
        view = tick / 4, tick * 1.3, tick / 4 + WIDTH / 2, tick * 1.3 + HEIGHT / 2
        shot = np.asarray(photo.resize((WIDTH, HEIGHT), Image.Resampling.BILINEAR, view))
        noise = 3 * chance.standard_normal((HEIGHT, WIDTH, 1), np.float32)
        yield (shot + noise).clip(0, 255).astype(np.uint8)


def figures(
    write: Callable[[Path], None], seconds: float, pictures: Iterable[ArrayLike] | None
) -> list[float]:
    with TemporaryDirectory() as folder:
        before = time.process_time()
        write(path := Path(folder) / "clip.mp4")
        spent = time.process_time() - before
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        costs = [seconds / spent, path.stat().st_size / 1e6 / seconds * 60, peak / 1e6]
        return [*costs, *quality_of(path, pictures), *seeking_in(path)] if pictures else costs


def measure(title: str, work: Callable[[Encoder], list[float]], encoder: Encoder) -> float:
    """In a new process, so that no cache is warm and the peak of memory is this clip's own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        row = pool.submit(work, encoder).result()
    cells = (f"{value:>12.{decimals}f}" for value, (_, decimals) in zip(row, COLUMNS, strict=False))
    print(f"{title:<26}{encoder.name.lower():<13}", *cells, flush=True)
    return row[0]


def main() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    setup = CHALLENGES["houses"].setup(0, seed=1)
    house, go = agents.play("reference", setup, 1), setup.rules.scouting_ticks
    # No run can tag more targets than there are, so this one lasts its five minutes.
    setup = CHALLENGES["hunt"].setup(0, seed=1)
    rules = replace(setup.rules, seconds=300, targets=setup.rules.targets_to_tag - 1)
    terrain = agents.play("random", replace(setup, rules=rules), 1)
    sneak = agents.play("sneaker", CHALLENGES["sneak"].setup(1, seed=1), 1)

    def clip(recording: Recording, start: int, seconds: int, renderer: str = OURS) -> partial:
        stretch = Stretch(recording, start, start + seconds * TICKS_PER_SECOND)
        return partial(render, renderer, stretch)

    def with_each_encoder(title: str, work: Callable[[Encoder], list[float]]) -> float:
        measure(title, work, Encoder.FIXED_CAMERA)
        return measure("", work, Encoder.GENERAL)

    print(" " * 39, *(f"{name:>12}" for name, _ in COLUMNS))
    ours = with_each_encoder(f"house, {COMPARED_SECONDS} s", clip(house, go, COMPARED_SECONDS))
    by_matplotlib = clip(house, go, COMPARED_SECONDS, MATPLOTLIB)
    theirs = measure("the same by matplotlib", by_matplotlib, Encoder.GENERAL)
    with_each_encoder("house, 60 s", clip(house, go, 60))
    with_each_encoder("terrain, 5 minutes", clip(terrain, 0, 300))
    with_each_encoder("among nine guards, 15 s", clip(sneak, 0, 15))
    with_each_encoder(f"noisy footage, {FOOTAGE_SECONDS} s", film)
    print(f"With the same encoder, {ours / theirs:.1f} times as fast as matplotlib")


if __name__ == "__main__":
    main()
