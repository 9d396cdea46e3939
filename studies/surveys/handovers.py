"""Recording that someone left for a questionnaire, and how that ended. Lock their row first."""

from datetime import datetime, timedelta
from typing import NamedTuple

from studies.design.survey import Survey
from studies.languages.choice import language_of
from studies.models import Participant
from studies.models.participants import DROPOUT_AFTER
from studies.models.surveys import Handover


class Elsewhere(NamedTuple):
    """Where answers may lie that we cannot erase, and under which key."""

    site: str
    key: str


def hand_over(participant: Participant, step: Survey, now: datetime) -> str:
    """Gives the address to send them to. Someone who goes again keeps their key."""
    held = {"held_until": now + timedelta(minutes=step.minutes) + DROPOUT_AFTER}
    handover, _ = participant.handovers.update_or_create(
        step=step.name, defaults=held, create_defaults=held | {"opened_at": now}
    )
    return step.link(handover.key, participant.condition, language_of(participant))


def has_opened(participant: Participant, step: Survey) -> bool:
    return participant.handovers.filter(step=step.name).exists()


def take_back(
    participant: Participant, step: Survey, outcome: Handover.Outcome, now: datetime
) -> None:
    ended = {"outcome": outcome, "ended_at": now, "held_until": None}
    participant.handovers.update_or_create(step=step.name, defaults=ended)


def answers_elsewhere(participant: Participant) -> list[Elsewhere]:
    if not (steps := {step.name: step for step in participant.phase_design.surveys}):
        return []
    language = language_of(participant)
    opened = participant.handovers.exclude(opened_at=None)
    return [Elsewhere(steps[each.step].site_in(language), each.key) for each in opened]
