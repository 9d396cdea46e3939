"""Which keys do what: as the adapter says, as the environment says, or dealt out."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from replays.games import GameError
from replays.games.gymnasium import known
from replays.games.gymnasium.adapter import Control, Env
from replays.games.gymnasium.process.actions import native, plain

MAX_CONTROLS = 200
KEY = re.compile("left|right|up|down|space|enter|[a-z0-9]")
TO_DEAL = "1234567890qwertyuiopasdfghjklzxcvbnm"
IDLE = ("wait", "noop", "no-op", "nothing", "stay", "idle")
BY_NAME = {name: name for name in ("left", "right", "up", "down")} | {
    **{"turn left": "left", "turn right": "right", "forward": "up", "gas": "up", "brake": "down"},
    **{"west": "left", "east": "right", "north": "up", "south": "down"},
    **{"pick up": "p", "drop": "d", "drop off": "d", "open": "o", "hit": "h", "stick": "s"},
}
# pygame's codes in its versions 1 and 2. Those of letters and digits are their ASCII codes.
BY_CODE = {13: "enter", 32: "space", 273: "up", 274: "down", 275: "right", 276: "left"} | {
    (1 << 30) + 79 + at: name for at, name in enumerate(("right", "left", "down", "up"))
}


def controls_of(env: Env, given: Sequence[Control]) -> list[dict[str, Any]]:
    controls = list(given or _made_up(env))
    if not 1 < len(controls) <= MAX_CONTROLS:
        raise GameError(f"A game needs 2 to {MAX_CONTROLS} controls, not {len(controls)}.")
    chords = [sorted(re.findall(r"[^+\s]+", control.keys.lower())) for control in controls]
    for control, chord in zip(controls, chords, strict=True):
        if given and not all(map(KEY.fullmatch, chord)):
            raise GameError(
                f"The keys of “{control.label}” must be left, right, up, down, space, enter, a "
                f"letter or a digit, with + between them, not '{control.keys}'."
            )
        if chords.count(chord) > 1:
            raise GameError(f"Two controls have the keys '{control.keys}'.")
    return [
        {"label": str(label), "action": plain(native(env.action_space, action)), "keys": chord}
        for (label, action, _), chord in zip(controls, chords, strict=True)
    ]


def _made_up(env: Env) -> Iterator[Control]:
    actions, names = _all_of(env.action_space), known.action_names(env)
    if len(names) < len(actions):
        names = [f"action {action}" for action in actions]
    suggested = _own_keys(env) or {
        str(action): "" if name in IDLE else BY_NAME[name]
        for action, name in zip(actions, names, strict=False)
        if name in IDLE or name in BY_NAME
    }
    keys = {action: chord for chord, action in {c: a for a, c in suggested.items()}.items()}
    taken = {key for chord in keys.values() for key in chord.split("+")}
    # Once the keyboard is used up, a control has only its button.
    buttons = (f"#{number}" for number in itertools.count())
    spare = itertools.chain((key for key in TO_DEAL if key not in taken), buttons)
    for action, name in zip(actions, names, strict=False):
        chord = keys[str(action)] if str(action) in keys else next(spare)
        yield Control(name.capitalize(), action, chord)


def _all_of(space: spaces.Space[Any]) -> list[Any]:
    match space:
        case spaces.Discrete():
            starts, sizes = np.array(space.start), np.array(space.n)
        case spaces.MultiDiscrete():
            starts, sizes = space.start, space.nvec
        case spaces.MultiBinary():
            starts, sizes = np.zeros(space.shape, int), np.full(space.shape, 2)
        case _:
            raise GameError(
                f"Its actions, {space}, are not discrete. It needs an adapter with `controls`."
            )
    if (count := math.prod(sizes.ravel().tolist())) > MAX_CONTROLS:
        raise GameError(f"It has {count} actions. It needs an adapter with fewer `controls`.")
    return [plain(starts + np.reshape(each, sizes.shape)) for each in np.ndindex(*sizes.flat)]


def _own_keys(env: Env) -> dict[str, str]:
    """The shortest chord for each action, by `get_keys_to_action`."""
    if not env.has_wrapper_attr("get_keys_to_action"):
        return {}
    found: dict[str, list[str]] = {}
    for keys, action in env.get_wrapper_attr("get_keys_to_action")().items():
        chord = [_named(key) for key in ((keys,) if isinstance(keys, int) else keys)]
        shortest = found.get(name := str(plain(action)))
        if all(map(KEY.fullmatch, chord)) and (shortest is None or len(chord) < len(shortest)):
            found[name] = chord
    return {action: "+".join(sorted(chord)) for action, chord in found.items()}


def _named(key: int | str) -> str:
    code = ord(key) if isinstance(key, str) and len(key) == 1 else key
    if isinstance(code, str):
        return code.lower()
    return BY_CODE.get(code) or (chr(code).lower() if 0 < code < 128 else "")
