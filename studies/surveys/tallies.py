"""How the trips to a questionnaire have ended."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from studies.design.survey import Survey
from studies.models import Participant, Phase
from studies.models.surveys import RETURNED, Handover


class Tally(NamedTuple):
    step: Survey
    opened: int
    returned: int
    skipped: int
    # Those whose place is still held.
    away: int

    @property
    def lost(self) -> int:
        return self.opened - self.returned - self.skipped - self.away


def trips(phase: Phase) -> QuerySet[Handover]:
    """Without the scripts that went past the step."""
    return Handover.objects.filter(participant__phase=phase).exclude(opened_at=None)


def tallies(phase: Phase, people: QuerySet[Participant], now: datetime) -> list[Tally]:
    return [
        Tally(
            step,
            **trips(phase)
            .filter(step=step.name, participant__in=people)
            .aggregate(
                opened=Count("pk"),
                returned=Count("pk", filter=Q(outcome__in=RETURNED)),
                skipped=Count("pk", filter=Q(outcome=Handover.Outcome.SKIPPED)),
                away=Count("pk", filter=Q(held_until__gt=now)),
            ),
        )
        for step in phase.design.surveys
    ]


def current_participants(phase: Phase) -> QuerySet[Participant]:
    """Those who count or, until the phase opens, the people of its pilot."""
    everyone = phase.participants
    return everyone.counted() if phase.opened_at else everyone.filter(pilot=True, simulated=False)


def current_tallies(phase: Phase, now: datetime) -> list[Tally]:
    return tallies(phase, current_participants(phase), now)
