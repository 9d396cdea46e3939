"""Runs of an agent that plays elsewhere: it gets a setup as JSON, and adds its `episodes`."""

import json
from collections.abc import Sequence
from typing import Any

from replays.games import GameError
from replays.games.gymnasium.agents import Decide
from replays.games.gymnasium.record import FORMAT, Record
from replays.models import Run


def setup_of(run: Run) -> dict[str, Any]:
    """With the human's run, since several sets may have one seed."""
    fixed = {"game": run.game, "seed": run.seed, "rules": run.rules}
    return {"format": FORMAT, "beside": str(run.pk)} | fixed


def read(text: str, among: Sequence[Run]) -> tuple[Run, Decide]:
    try:
        given = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise GameError(f"it is not JSON: {error}") from None
    episodes = given.pop("episodes", None) if isinstance(given, dict) else None
    if not (isinstance(episodes, list) and all(isinstance(each, list) for each in episodes)):
        raise GameError("expected its setup and `episodes`, with a list of actions for each")
    if not (run := next((run for run in among if setup_of(run) == given), None)):
        raise GameError("no set of this study has this setup")

    def decide(record: Record) -> Any:
        episode, step = record.episodes, record.actions[::-1].index(None)
        actions = episodes[episode - 1] if episode <= len(episodes) else []
        if step >= len(actions) or actions[step] is None:
            raise GameError(
                f"its episode {episode} lacks step {step + 1}, and the round is not over"
            )
        return actions[step]

    return run, decide
