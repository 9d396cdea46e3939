"""Made-up runs for scripted participants, who have no browser to run a build in.

Their keys are a random walk, and their clips say what they are.
"""

import random
from collections.abc import Iterator
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from replays.games.interface import Inputs
from replays.models import Clip, Run
from replays.paths import SAMPLES_PER_SECOND
from replays.units import HEIGHT, TICKS_PER_SECOND, WIDTH

STEPS = {"n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)}
STEPS_ACROSS = 240
CAPTION = "Simulated: a random walk stands in for the game."


def is_made_up(run: Run) -> bool:
    return run.keys[:1] in STEPS


def made_up(runs: QuerySet[Run]) -> QuerySet[Run]:
    return runs.filter(simulated=True, keys__regex=f"^[{''.join(STEPS)}]")


def walk(run: Run, seed: str) -> Inputs:
    legs = random.Random(seed).choices(list(STEPS), k=run.rules["seconds"] * 2)
    return Inputs("".join(key * (TICKS_PER_SECOND // 2) for key in legs))


def report(run: Run) -> dict[str, Any]:
    """It gets a point for each square that it enters."""
    places = _places(run)[:: TICKS_PER_SECOND // SAMPLES_PER_SECOND]
    squares = np.unique((places * run.level.size).astype(int), axis=0)
    return {"places": places, "events": [], "points": len(squares)}


def frames(clip: Clip) -> Iterator[NDArray[np.uint8]]:
    blank = Image.new("RGB", (WIDTH, HEIGHT), "#22262e")
    ImageDraw.Draw(blank).text((24, 20), CAPTION, "white", ImageFont.load_default(24))
    for x, y in _places(clip.run)[clip.start_tick : clip.end_tick]:
        frame = blank.copy()
        ImageDraw.Draw(frame).circle((x * WIDTH, y * HEIGHT), 14, "#f2b441")
        yield np.asarray(frame)


def _places(run: Run) -> NDArray[np.float64]:
    """After each tick, in shares of the level. The walk bounces off its edges."""
    unbounded = 0.5 + np.cumsum([STEPS[key] for key in run.keys], axis=0) / STEPS_ACROSS
    return np.asarray(1 - np.abs(unbounded % 2 - 1), float)
