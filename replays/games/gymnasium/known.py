"""What the environments of Gymnasium and MiniGrid mean, where their code does not say it."""

from enum import EnumMeta
from typing import Any

import gymnasium

# By class, in the order of its actions.
ACTIONS = {
    "AcrobotEnv": "left, wait, right",
    "BlackjackEnv": "stick, hit",
    "CarRacing": "wait, right, left, gas, brake",
    "CartPoleEnv": "left, right",
    "CliffWalkingEnv": "up, right, down, left",
    "FrozenLakeEnv": "left, down, right, up",
    "LunarLander": "wait, left, up, right",
    "MiniGridEnv": "turn left, turn right, forward, pick up, drop, open, wait",
    "MountainCarEnv": "left, wait, right",
    "TaxiEnv": "down, up, right, left, pick up, drop off",
}


def _kind(env: gymnasium.Env[Any, Any]) -> str:
    classes = type(env.unwrapped).__mro__
    theirs = (each for each in classes if each.__module__.startswith(("gymnasium.", "minigrid.")))
    return next((each.__name__ for each in theirs if each.__name__ in ACTIONS), "")


def action_names(env: gymnasium.Env[Any, Any]) -> list[str]:
    """Empty if nothing names them, or if a wrapper has changed what they are."""
    inner: Any = env.unwrapped
    if env.action_space != inner.action_space:
        return []
    if kind := _kind(env):
        return ACTIONS[kind].split(", ")
    if hasattr(inner, "get_action_meanings"):
        return [str(name).lower() for name in inner.get_action_meanings()]
    if isinstance(getattr(inner, "actions", None), EnumMeta):
        return [action.name.lower().replace("_", " ") for action in inner.actions]
    return []


def grid(env: gymnasium.Env[Any, Any]) -> tuple[int, int] | None:
    """Its columns and rows, if its picture is a grid."""
    inner: Any = env.unwrapped
    match _kind(env):
        case "MiniGridEnv" if not inner.agent_pov:
            return int(inner.width), int(inner.height)
        case "FrozenLakeEnv":
            return int(inner.ncol), int(inner.nrow)
        case "CliffWalkingEnv":
            return int(inner.shape[1]), int(inner.shape[0])
    return None


def position(env: gymnasium.Env[Any, Any]) -> tuple[float, float] | None:
    if not (size := grid(env)):
        return None
    inner: Any = env.unwrapped
    x, y = inner.agent_pos if hasattr(inner, "agent_pos") else divmod(inner.s, size[0])[::-1]
    return (x + 0.5) / size[0], (y + 0.5) / size[1]
