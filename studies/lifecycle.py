"""Opening and closing a phase."""

from django.db import transaction
from django.utils import timezone

from studies.checklist import Item, checklist, registration
from studies.errors import NotAllowed, Outdated
from studies.findings.peeking import hides_results
from studies.models import LogEntry, Phase

State = Phase.State

NEXT_STATES: dict[str, tuple[State, ...]] = {
    State.DRAFT: (State.PILOT, State.OPEN),
    State.PILOT: (State.OPEN, State.DRAFT),
    State.OPEN: (State.PAUSED, State.CLOSED),
    State.PAUSED: (State.OPEN, State.CLOSED),
    State.CLOSED: (State.OPEN,),
}


def as_checked(phase: Phase, items: list[Item]) -> str:
    """What someone who opens a phase from its checklist agrees to freeze, and to waive."""
    doubts = [item.name for item in items if item.problems]
    return ", ".join([phase.state, str(phase.study.version), *doubts])


def reopening_is_a_look(phase: Phase) -> bool:
    """Closing shows the verdict, so closing and reopening would be a peek that left no trace."""
    return hides_results(phase) and phase.state == State.CLOSED


@transaction.atomic
def change_state(phase: Phase, state: str, seen: str | None = None) -> None:
    """`seen` is the state that a page showed or, for a first opening, its `as_checked`."""
    phase.study.lock()
    phase.refresh_from_db(fields=["state", "opened_at", "registration", "credit_token"])
    if state == phase.state:
        return
    first_opening = state == State.OPEN and not phase.opened_at
    if not first_opening and seen not in (None, phase.state):
        raise Outdated(f"Nothing was changed: that page was old, and {phase} is now {phase.state}.")
    if state not in NEXT_STATES[phase.state]:
        raise NotAllowed(f"{phase} is {phase.state}, and cannot go from there to “{state}”.")
    if first_opening:
        items = checklist(phase)
        for item in items:
            if item.blocks and item.problems:
                raise NotAllowed(item.problems[0])
        if seen not in (None, as_checked(phase, items)):
            raise Outdated(
                "Nothing was changed: the study is no longer as that checklist showed it. "
                "Read this one, and then open."
            )
        phase.registration = registration(phase)
        phase.opened_at = timezone.now()
    if reopening_is_a_look(phase):
        detail = f"{Phase.Kind(phase.kind).label.lower()} was reopened"
        phase.study.log.create(action=LogEntry.Action.LOOKED_EARLY, detail=detail)
    phase.state = state
    phase.save()
