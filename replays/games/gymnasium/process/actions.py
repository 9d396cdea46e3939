"""An action as JSON holds it, and as its environment wants it."""

from typing import Any

import numpy as np
from gymnasium import spaces

from replays.games import GameError


def plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return np.asarray(value).tolist()


def native(space: spaces.Space[Any], value: Any) -> Any:
    try:
        action = _converted(space, value)
        if space.contains(action):
            return action
    except (TypeError, ValueError, LookupError):
        pass
    raise GameError(f"{value!r:.100} is not an action of {space}.")


def _converted(space: spaces.Space[Any], value: Any) -> Any:
    match space:
        case spaces.Dict():
            return {key: _converted(each, value[key]) for key, each in space.items()}
        case spaces.Tuple():
            return tuple(_converted(*pair) for pair in zip(space.spaces, value, strict=True))
        case spaces.Box():
            # As training libraries do, whose policies overshoot.
            array = np.reshape(np.asarray(value, float), space.shape)
            return np.clip(array, space.low, space.high).astype(space.dtype)
    whole = np.reshape(np.asarray(value, space.dtype), space.shape or ())
    if (whole != np.reshape(value, whole.shape)).any():
        raise ValueError
    return int(whole) if isinstance(space, spaces.Discrete) else whole
