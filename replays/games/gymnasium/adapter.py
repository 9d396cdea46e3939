"""What a researcher may say about an environment. Without any of it, a discrete one still plays."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import gymnasium

from replays.games.gymnasium import known

Env: TypeAlias = gymnasium.Env[Any, Any]


class Control(NamedTuple):
    """One thing that a person can do."""

    label: str
    action: Any
    # Such as "left", "space" or "a", or "up+left" for keys that are held together. In real time,
    # the control without keys is what happens while none is held.
    keys: str = ""


class Adapter:
    # By default made from the name of the class.
    name = ""
    env_id = ""
    # Raise it when the same seed and actions would play differently.
    version = 1
    # Shown before a round starts.
    instructions = ""
    controls: Sequence[Control] = ()
    # Each takes an observation and gives an action. A class is made anew for each episode.
    agents: Mapping[str, Callable[..., Any]] = {}
    # By default an environment that renders at least 15 frames a second is played in real time.
    real_time: bool | None = None

    # Past these, an environment counts as hanging or leaking, and its run fails.
    seconds_for_a_step = 10.0
    megabytes_to_grow = 1000

    def make(self) -> Env:
        return gymnasium.make(self.env_id, render_mode="rgb_array", disable_env_checker=True)

    def position(self, env: Env, observation: Any) -> tuple[float, float] | None:
        """Where the player is, as shares of the picture's width and height from its top left."""
        return known.position(env)

    def caption(self, env: Env, observation: Any) -> str:
        """A line above the picture, for players and judges."""
        mission = observation.get("mission") if isinstance(observation, dict) else None
        return mission if isinstance(mission, str) else ""
