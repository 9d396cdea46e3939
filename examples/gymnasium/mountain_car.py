"""An adapter for an environment with continuous actions. See docs/gymnasium.md."""

import math
import random
from typing import Any

from replays.games.gymnasium import Adapter, Control


def swinger(observation: Any) -> list[float]:
    """Always pushes the way that the car rolls."""
    _, velocity = observation
    return [1.0 if velocity >= 0 else -1.0]


class Dawdler:
    """Does the same, but notices a turn only after a while. A class is made anew each episode."""

    push = [0.0]

    def __call__(self, observation: Any) -> list[float]:
        if random.random() < 0.12:
            self.push = swinger(observation)
        return self.push


class MountainCar(Adapter):
    name = "mountain-car"
    env_id = "MountainCarContinuous-v0"
    instructions = "Drive the car up to the flag. Its engine is weak, so take a run-up."
    controls = [
        Control("Left", [-1.0], "left"),
        Control("Right", [1.0], "right"),
        Control("Roll", [0.0]),
    ]
    agents = {"dawdler": Dawdler, "swinger": swinger}

    def position(self, env: Any, observation: Any) -> tuple[float, float]:
        x = float(observation[0])
        height = 0.45 * math.sin(3 * x) + 0.55
        # The picture shows x from -1.2 to 0.6, and heights from 0 to 1.2.
        return (x + 1.2) / 1.8, 1 - height / 1.2
