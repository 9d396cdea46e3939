"""The design of the sample study on a researcher's own game."""

from typing import Any

from replays.builds.packing import Packed
from replays.games import GameError
from replays.games.interface import Game
from replays.games.registry import game_named
from studies.design.schema import Design
from studies.design.starter import first_of, starter

SLUG, SECONDS = "own-game", 16
CONSENT = """\
This is a **demonstration** of a study on whether computer players can pass for people. It takes \
a few minutes.

We store how you play the game, and your answers. Your runs may be shown to other participants as \
short videos, without your name. Everything stays on the computer that runs this demonstration. \
You can stop at any time by closing the page."""
TO_JUDGES = """\
You will see three short clips of a game. Each may have been played by a person or by a computer. \
Watch each to its end, then say who you think was playing, and why.

In this demonstration, scripts stand in for people until real players have taken part."""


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
    judge["try_the_game"], judge["steps"][0]["text"] = False, TO_JUDGES
    return Design.model_validate(content | {"demo": True, "consent": {"text": CONSENT}}, context={})


def design_for_build(build: Packed) -> Design:
    levels = {"levels": build.manifest.levels} if build.manifest.levels else {}
    settings = {"fingerprint": build.fingerprint, "seconds": SECONDS, **levels}
    return design_for(game_named("build"), build.manifest.agents, **settings)
