"""How far someone is in the live step. It goes by their seats, which outlive a partner's runs."""

from typing import NamedTuple

from studies.design.live import Live
from studies.models import Match, Participant, Seat


class Turn(NamedTuple):
    """One try at one round."""

    # Counts the participant's own tries from 1. A page may know this: an id could tell more.
    ordinal: int
    round_number: int
    replacement: bool = False
    # None until the draw.
    seat: Seat | None = None
    follows_a_void: bool = False


def current_turn(participant: Participant, step: Live) -> Turn | None:
    """None once the step's rounds are over. A void match is replaced once."""
    seats = list(participant.seats.select_related("match", "rating"))
    if not seats:
        return Turn(1, 1)
    last = seats[-1]
    assert last.round_number
    is_void = last.match.state == Match.State.VOID
    is_done = hasattr(last, "rating") if step.is_a_test else last.match.state == Match.State.OVER
    if not (is_void or is_done):
        return Turn(len(seats), last.round_number, last.replacement, last)
    replacement = is_void and not last.replacement
    number = last.round_number + (not replacement)
    turn = Turn(len(seats) + 1, number, replacement, follows_a_void=is_void)
    return turn if number <= step.rounds else None


def seat_at(participant: Participant, ordinal: int) -> Seat | None:
    return dict(enumerate(participant.seats.select_related("match"), 1)).get(ordinal)


def live_step(participant: Participant) -> Live:
    """As their own version of the design has it."""
    step = participant.phase_design.live_step
    assert step
    return step
