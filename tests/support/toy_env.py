"""Small environments, and adapters for them, that misbehave on request."""

import os
import random
import time
from pathlib import Path

import gymnasium
import numpy as np

from replays.games.gymnasium import Adapter, Control, Onnx, Recorded

LEFT, STAY, RIGHT, RAISE, HANG, LEAK, BLIND, CRASH = range(8)
SQUARES = 12


class Walk(gymnasium.Env):
    """Along a row, from a square that the seed picks to its right end."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}
    action_space = gymnasium.spaces.Discrete(8)
    observation_space = gymnasium.spaces.Box(0, SQUARES, (1,))

    def __init__(self, render_mode=None):
        self.render_mode, self.blind = render_mode, False

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.x, self.steps = int(self.np_random.integers(4)), 0
        return np.float32([self.x]), {}

    def step(self, action):
        if action == RAISE:
            raise KeyError("on purpose")
        if action == HANG:
            time.sleep(60)
        if action == CRASH:
            os.abort()
        hoard = []
        while action == LEAK and len(hoard) < 120:
            hoard.append(np.ones(2**17))
        self.blind, self.steps = action == BLIND, self.steps + 1
        self.x = max(self.x + action - 1, 0) if action <= RIGHT else self.x
        done = self.x == SQUARES - 1
        return np.float32([self.x]), float(done), done, False, {}

    def render(self):
        frame = np.zeros((20, SQUARES * 10, 3), np.uint8)
        frame[:, self.x * 10 : self.x * 10 + 10] = 255
        return None if self.blind else frame


class Unseeded(Walk):
    action_space = gymnasium.spaces.Discrete(3)

    def step(self, action):
        observation, *rest = super().step(action)
        return observation + self.chance(), *rest

    def chance(self):
        return np.random.default_rng().random()


class WinsByChance(Unseeded):
    """Further than a random walk goes."""

    def chance(self):
        return super().chance() if self.x == SQUARES - 1 and self.steps < SQUARES else 0


class OfGlobalChance(Unseeded):
    def chance(self):
        return random.random() + np.random.random()


# Tests import this file by its name too.
if "Unseeded-v0" not in gymnasium.registry:
    gymnasium.register("Unseeded-v0", Unseeded)


class Walking(Adapter):
    instructions = "Walk to the <b>right</b>."
    controls = [Control("Left", LEFT, "left"), Control("Stay", STAY), Control("Right", RIGHT, "d")]
    agents = {"runner": lambda observation: RIGHT}

    def make(self):
        return Walk("rgb_array")

    def position(self, env, observation):
        # It bobs, or an agent that happened to stay put would lose its set.
        return (observation[0] + 0.5) / SQUARES, 0.4 + 0.2 * (env.steps % 2)


class Faulty(Walking):
    """Its first trial must go well, so the faults are keys only while a file says so."""

    seconds_for_a_step, megabytes_to_grow = 1.5, 50

    @property
    def agents(self):
        folder = Path(os.environ["TOY_FOLDER"])
        return {
            "thrower": lambda observation: 1 / 0,
            "cheat": lambda observation: 99,
            "onnx": Onnx(folder / "policy.onnx"),
            "recorded": Recorded(folder / "actions.json"),
        }

    @property
    def controls(self):
        armed = Path(os.environ["TOY_FOLDER"], "armed").exists()
        return [Control(str(action), action, str(action)) for action in range(8 if armed else 3)]


class Unrepeatable(Walking):
    def make(self):
        return Unseeded("rgb_array")


class Rare(Walking):
    def make(self):
        return WinsByChance("rgb_array")


class Global(Walking):
    agents = {"gambler": lambda observation: random.choice([np.random.randint(3), RIGHT])}

    def make(self):
        return OfGlobalChance("rgb_array")
