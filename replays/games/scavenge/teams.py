"""A game of several seats: an agent's run in it, and the end of a live match."""

from collections.abc import Sequence
from typing import Any

import agents
from agents.team import LAG_TICKS
from replays.games import GameError
from replays.games.interface import Inputs
from replays.games.player import Umpire
from replays.games.scavenge import runs
from replays.models import Run
from scavenge.keys import decode
from scavenge.setup import Setup
from scavenge.versions import new_world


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


def umpire_of(setup: Setup) -> Umpire | None:
    """It plays the sealed keys itself, so no page's word can end a match or keep it going."""
    if setup.goal != "defend":
        return None
    world = new_world(setup)

    def has_ended(sealed: Sequence[str]) -> bool:
        for keys in zip(*map(decode, sealed), strict=True):
            if not world.over:
                world.step(*keys)
        return world.over

    return has_ended
