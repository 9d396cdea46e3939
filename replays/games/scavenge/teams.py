"""An agent's run in a game of several seats."""

from typing import Any

import agents
from agents.team import LAG_TICKS
from replays.games import GameError
from replays.games.interface import Inputs
from replays.games.scavenge import runs
from replays.models import Run


def partner_of(run: Run) -> str:
    if not (partner := run.log.get("partner")):
        raise GameError("this run was not played beside an agent, so no agent can take its seat")
    return str(partner)


def play_beside(partner: str, agent: str, run: Run, seed: int) -> Inputs:
    """Plays the seat of `run`, with the lag that its player had."""
    setup, lag_ticks = runs.setup_of(run), run.log.get("lag_ticks", LAG_TICKS)
    names = [agent if seat == run.seat else partner for seat in range(setup.seats)]
    inputs = runs.inputs_of(agents.play_team(names, setup, seed, lag_ticks).of_seat(run.seat))
    beside: dict[str, Any] = {"partner": agents.versioned_name(partner), "lag_ticks": lag_ticks}
    return inputs._replace(log={**inputs.log, **beside})
