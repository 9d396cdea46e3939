"""What a page is told of its turn. Nothing here may depend on the kind of partner."""

from typing import Any

from replays.runs import for_browser, new_run
from studies.design.live import Live
from studies.live.draw import blank_run
from studies.live.turns import live_step
from studies.models import Participant, Seat


def socket_path(participant: Participant, kind: str, ordinal: int) -> str:
    """It names them, since another enrolment in this browser would replace their cookie."""
    return f"/s/{participant.study.slug}/play/{kind}/{participant}/{ordinal}/"


def sample_game(step: Live) -> dict[str, Any]:
    """With it, a page can load the game's art before it waits."""
    return for_browser(new_run(step.adapter, step.setups[0], 0))


def match_data(participant: Participant, seat: Seat, ordinal: int) -> dict[str, Any]:
    return {
        "socket": socket_path(participant, "match", ordinal),
        "game": for_browser(blank_run(seat.match, live_step(participant), seat.number)),
        "is_no_test": is_no_test(participant, seat),
    }


def is_no_test(participant: Participant, seat: Seat) -> bool:
    """Only a demo admits to someone alone that their partner is an agent."""
    return participant.study.demo and live_step(participant).is_a_test and not seat.match.randomised
