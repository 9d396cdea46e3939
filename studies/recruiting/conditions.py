"""Closing a condition to newcomers. Those who are in it go on, and their data counts."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from studies.database.prepared import Blank, Prepared
from studies.errors import NotAllowed
from studies.models import Closure, Phase


def open_conditions(phase: Phase) -> list[str]:
    if not (conditions := phase.design.conditions):
        return []
    closed = {condition for [condition] in _closed.rows(phase)}
    return [condition for condition in conditions if condition not in closed]


@Prepared
def _closed(phase: Blank) -> QuerySet[Closure, Any]:
    return Closure.objects.filter(phase=phase, reopened_at=None).values("condition")


@transaction.atomic
def close_condition(phase: Phase, condition: str, now: datetime) -> bool:
    """False if it is closed already."""
    phase.study.lock()
    if condition not in phase.design.conditions:
        raise NotAllowed(f"{phase} has no such condition.")
    if not phase.opened_at:
        raise NotAllowed(f"{phase} has not opened yet, so its design can still be changed.")
    if (still_open := open_conditions(phase)) == [condition]:
        raise NotAllowed(f"“{condition}” is the last open condition. Pause or close the phase.")
    if condition in still_open:
        phase.closures.create(condition=condition, closed_at=now)
    return condition in still_open


def reopen_condition(phase: Phase, condition: str, now: datetime) -> bool:
    """False if it is open already."""
    closure = phase.closures.filter(condition=condition, reopened_at=None)
    return bool(closure.update(reopened_at=now))
