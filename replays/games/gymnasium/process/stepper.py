"""One environment, and all that the site may ask of it."""

import math
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from replays.games import GameError
from replays.games.gymnasium import known
from replays.games.gymnasium.adapter import Adapter
from replays.games.gymnasium.policies import Recorded
from replays.games.gymnasium.process import pictures
from replays.games.gymnasium.process.actions import native, plain
from replays.games.gymnasium.process.chance import OwnChance, seed_globals
from replays.games.gymnasium.process.controls import controls_of
from replays.games.gymnasium.process.messages import Facts, Moment, Patch

MAX_CAPTION = 300
NO_FRAME: pictures.Frame = np.zeros((0, 0, 3), np.uint8)


class Stepper:
    def __init__(self, adapter: Adapter) -> None:
        self.adapter, self.env = adapter, adapter.make()
        self._screen, self._frame = pictures.Screen(), NO_FRAME
        self._agents_chance = OwnChance()

    def facts(self) -> Facts:
        """After a reset."""
        env, given = self.env, self.adapter.controls
        height, width, _ = self._frame.shape
        return Facts(
            controls_of(env, given),
            unnamed=not (given or known.action_names(env)),
            frames_a_second=float(env.metadata.get("render_fps") or 4),
            size=(width, height),
            grid=known.grid(env),
        )

    def reset(self, seed: int) -> Moment:
        self._seed, self._steps = seed, 0
        self._policy: Callable[[Any], Any] | None = None
        seed_globals(seed)
        observation, _ = self.env.reset(seed=seed)
        return self._after(observation, 0, False)

    def step(self, action: Any) -> Moment:
        self._steps += 1
        observation, reward, ended, cut, _ = self.env.step(native(self.env.action_space, action))
        return self._after(observation, float(reward), bool(ended or cut))

    def act(self, name: str) -> Any:
        """What one of the adapter's agents would do now. None if its recording has ended."""
        agent = self.adapter.agents[name]
        if isinstance(agent, Recorded):
            if (action := agent(self._seed, self._steps)) is None:
                return None
        else:
            with self._agents_chance.in_use():
                self._policy = self._policy or (agent() if isinstance(agent, type) else agent)
                action = self._policy(self._observation)
        return plain(native(self.env.action_space, action))

    def frame(self) -> pictures.Frame:
        return self._frame

    def image(self) -> bytes:
        return pictures.encoded(self._frame)

    def patch(self) -> Patch:
        return self._screen.patch_to(self._frame)

    def _after(self, observation: Any, reward: float, done: bool) -> Moment:
        """Renders whether or not anyone looks, because rendering moves some environments on."""
        if not math.isfinite(reward):
            raise GameError(f"It gave the reward {reward}.")
        # The last frame goes first, so that the next can have its memory.
        self._observation, self._frame = observation, NO_FRAME
        self._frame = pictures.as_frame(self.env.render())
        caption = str(self.adapter.caption(self.env, observation))[:MAX_CAPTION]
        place = self.adapter.position(self.env, observation)
        if place is not None:
            x, y = place = round(float(place[0]), 4), round(float(place[1]), 4)
            if not math.isfinite(x + y):
                raise GameError(f"It gave the position {place}.")
        return Moment(_hash((observation, reward, done)), reward, done, caption, place)


def _hash(value: Any, so_far: int = 0) -> int:
    if isinstance(value, dict):
        return _hash(sorted(value.items(), key=lambda item: str(item[0])), so_far)
    if isinstance(value, list | tuple):
        for each in value:
            so_far = _hash(each, so_far)
        return so_far
    # The bytes of other objects would be their addresses.
    array = np.asarray(value)
    return so_far if array.dtype.hasobject else zlib.crc32(array.tobytes(), so_far)
