"""The bonuses that were really paid, for the report."""

from typing import Any

from django.db.models import Count, Q, Sum

from studies.models import Bonus, Phase


def bonuses_paid(phase: Phase) -> dict[str, Any] | None:
    """Of the main study, in currency units. The mean is over all who finished."""
    paid = Q(state=Bonus.State.PAID)
    found = Bonus.objects.filter(listing__phase=phase, listing__pilot=False).aggregate(
        people=Count("pk", filter=paid),
        total=Sum("cents", filter=paid),
        pending=Count("pk", filter=~paid),
    )
    if not found["people"]:
        return None
    finished = phase.participants.filter(pilot=False, turned_away="").exclude(finished_at=None)
    # A script that came from Prolific is paid like anyone else.
    finishers = finished.exclude(simulated=True, recruit=None).count()
    finishers = max(finishers + phase.withdrawals.filter(owed_pay=True).count(), found["people"])
    return found | {
        "total": found["total"] / 100,
        "finishers": finishers,
        "mean": found["total"] / 100 / finishers,
        "currency": phase.listings.get(pilot=False).currency,
    }
