"""Games by name: ours, those of installed packages, and those that the operator lists.

A study file or a request only ever picks from these.
"""

import os
import re
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from analysis import own_code
from replays.games import GameError
from replays.games.gymnasium.game import Gymnasium
from replays.games.gymnasium.origins import names_an_environment
from replays.games.interface import Game

# The game of a play step that names none, and those of pools of uploaded videos and of paths.
DEFAULT, UPLOADS, PATHS = "scavenge", "uploads", "paths"
BUILT_IN = (
    "replays.games.scavenge.game:Scavenge",
    "replays.games.uploads:Uploads",
    "replays.games.builds.game:WebBuild",
    "replays.games.paths.game:Paths",
)


@cache
def games() -> dict[str, Game[Any]]:
    installed = (each.value for each in entry_points(group="lookalike.games"))
    found: dict[str, Game[Any]] = {}
    for origin in dict.fromkeys([*BUILT_IN, *installed, *_listed()]):
        game = _load(origin)
        if found.setdefault(game.name, game) is not game:
            raise GameError(f"{origin}: another game is named '{game.name}'.")
    return found


def game_named(name: str) -> Game[Any]:
    if name not in games():
        raise GameError(f"the game '{name}' is not installed: name it in LOOKALIKE_GAMES")
    return games()[name]


def names_a_build(origin: str) -> bool:
    """A ZIP or a folder. A folder with a game's name, such as `scavenge`, means that game."""
    return origin not in games() and (origin.lower().endswith(".zip") or Path(origin).is_dir())


def add(origin: str) -> Game[Any]:
    """For this process and those that it starts, as if the operator had listed it.

    It takes the place of a listed one with the same name.
    """
    if origin in games():
        return games()[origin]
    name = _load(origin).name
    others = [each for each in _listed() if _load(each).name != name]
    os.environ["LOOKALIKE_GAMES"] = ",".join([*others, origin])
    games.cache_clear()
    return games()[name]


def _listed() -> list[str]:
    return list(filter(None, map(str.strip, os.environ.get("LOOKALIKE_GAMES", "").split(","))))


def _load(origin: str) -> Game[Any]:
    """From `package.module:Class`, `path/to/file.py:Class`, or the id of an environment."""
    try:
        game = Gymnasium(origin) if names_an_environment(origin) else own_code.load(origin)()
        if not (isinstance(game, Game) and re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,49}", game.name)):
            raise TypeError("expected a subclass of Game, Adapter or Env, with a lower-case name")
    except own_code.LoadError as error:
        raise GameError(f"The game {origin} cannot be loaded: {error}") from error
    except Exception as error:
        raise GameError(f"The game {origin} cannot be loaded: {error!r}") from error
    needed = ["frames", *(["setups", "replay"] if game.Settings else [])]
    for method in needed:
        if getattr(type(game), method) is getattr(Game, method):
            raise GameError(f"The game {origin} lacks `{method}`.")
    if type(game).script_url is Game.script_url and game.Settings and not game.script.is_file():
        raise GameError(f"The game {origin} lacks its script, {game.script.name or '`script`'}.")
    return game
