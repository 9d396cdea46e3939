"""Trying any game through its interface, with its default settings and no database."""

from typing import Any

import numpy as np
from pydantic import ValidationError

from replays.games.findings import Findings
from replays.games.interface import Game
from replays.models import Clip
from replays.runs import matched_run, new_run
from replays.units import HEIGHT, WIDTH

SEED = 1


def try_out(game: Game[Any]) -> Findings:
    if own := game.examine():
        return own
    found = Findings(game.name)
    try:
        _try(game, found)
    except ValidationError as error:
        needed = ", ".join(str(each["loc"][0]) for each in error.errors() if each["loc"])
        found.lacks.append(f"It was not played, as it has no default for {needed}.")
    except Exception as error:
        found.problems.append(f"It raised {type(error).__name__}: {error}")
    return found


def _try(game: Game[Any], found: Findings) -> None:
    if not game.Settings:
        found.lacks.append("It is played elsewhere, so there is nothing to try.")
        return
    setup = game.setups(game.Settings())[0]
    setup.check()
    if not game.agents():
        found.lacks.append("It has no agents, so it was not played, and gives no clips to judge.")
        return
    human = new_run(game, setup, SEED)
    inputs = game.stand_in(human, SEED)
    run, again = (matched_run(human, inputs, "stand-in") for _ in range(2))
    found.repeatable = (run.score, run.path, run.problem) == (again.score, again.path, "")
    found.facts = {"seconds": setup.seconds, "agents": ", ".join(game.agents())}
    if run.problem:
        found.problems.append(f"Its own agent's run is not verified: {run.problem}")
        return
    clip = Clip(run=run, start_tick=0, end_tick=1, overlays={})
    if [np.asarray(frame).shape[:2] for frame in game.frames(clip)] != [(HEIGHT, WIDTH)]:
        found.problems.append(f"`frames` must give one picture of {WIDTH} × {HEIGHT} a tick.")
    for has, without in (
        (run.score, "It gives no score, so scores cannot be compared."),
        (run.path, "It gives no path, and so no heatmaps or automatic judge."),
        (run.hashes, "It gives no hashes, so a script whose rules differ goes unnoticed."),
    ):
        found.lacks += [] if has else [without]
