"""The design of the sample study on a researcher's own game."""

from pathlib import Path
from typing import Any

from django.conf import settings as site
from ruamel.yaml import YAML

from replays.builds.packing import Packed
from replays.games import GameError
from replays.games.interface import Game
from replays.games.registry import game_named
from studies.design.schema import Design
from studies.design.starter import first_of, starter

SLUG, SECONDS = "own-game", 16
WORDS_FILE = Path(__file__).with_suffix(".yaml")


def design_for(game: Game[Any], agents: list[str] | None = None, **settings: Any) -> Design:
    if not (game.Settings and game.agents()):
        raise GameError(
            f"A demo needs a game that is played here and has agents, unlike {game.name}."
        )
    if game.stage:
        # The server plays every sample run before the demo starts.
        settings = {"seconds": SECONDS} | settings
    content = starter(game, SLUG, "Who is playing?", **settings)
    if agents:
        content["pool"] |= first_of(agents)
    play, judge = content["play"], content["judge"]
    del play["quota"], judge["quota"]
    words = YAML(typ="safe").load(WORDS_FILE.read_bytes())
    judge["try_the_game"], judge["steps"][0]["text"] = False, words["to_judges"]
    content |= {
        "demo": True,
        "consent": {"text": words["consent"]},
        "languages": [code for code, _ in site.LANGUAGES],
        "translations": words["translations"],
    }
    return Design.model_validate(content, context={})


def design_for_build(build: Packed) -> Design:
    levels = {"levels": build.manifest.levels} if build.manifest.levels else {}
    settings = {"fingerprint": build.fingerprint, "seconds": SECONDS, **levels}
    return design_for(game_named("build"), build.manifest.agents, **settings)
