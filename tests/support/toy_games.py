"""The corridor as other games would give it: with points, or with next to nothing."""

import runpy
from enum import Enum
from typing import Literal

from pydantic import Field

from replays.games import GameError
from replays.games.interface import POINTS, Replay
from replays.paths import unpack
from replays.schema import Part
from replays.units import EVENT_STEPS_PER_SQUARE as STEPS
from tests.support import corridor

Corridor = runpy.run_path(str(corridor.FOLDER / "corridor.py"))["Corridor"]
ALL = ",".join([corridor.ORIGIN, *(f"{__name__}:{name}" for name in ("Points", "Bare"))])


class Floor(Enum):
    ICE, SAND = "ice", "sand"


class EveryKindOfSetting(Part):
    squares: int = Field(12, ge=5, le=15)
    # The editor has fields of its own by these names.
    title: str = "A walk"
    start: float = 0.5
    floor: Floor = Floor.SAND
    lanes: Literal[1, 2] = 1
    lit: bool | None = None
    seeds: list[int] = [1, 2]
    options: dict[str, int] = {}


class Points(Corridor):
    """It is not replayed, lists no kinds of event, and cannot draw its level."""

    name, scores, overlays = "points", POINTS, ("timer",)
    Settings = EveryKindOfSetting

    def verifies(self, settings):
        return False

    def in_methods(self, settings):
        return ["The corridor was filmed."]

    def replay(self, run):
        path = super().replay(run).path
        x = float(unpack(path)[-1, 0])
        return Replay(
            score={"points": 1000 * (x - 12) + run.seed % 100, "lives": 2},
            path=path,
            # The second lies outside the level.
            events=[[30, "door", 3 * STEPS, 0, []], [60, "door", 99 * STEPS, 0, []]],
            measures={"far": x, "first_half": {"jumps": [1, 2]}},
        )

    def picture(self, level, width, height):
        raise GameError("no display")


class Bare(Corridor):
    name, scores = "bare", ()

    def agents(self):
        return ["random"]

    def replay(self, run):
        return Replay()

    def place_of_click(self, level, x, y):
        return (x, y) if y > 0.1 else None
