"""Whether a phase has room: under its quota, and under its ceiling on the number paid."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.db.models import Count, Q, QuerySet

from studies.database.prepared import Blank, Prepared
from studies.design.phases import PhaseDesign
from studies.models import Participant, Phase, Recruit, Withdrawal
from studies.models.participants import LOST_THEIR_PLACE, is_active
from studies.models.recruiting import MAY_BE_PAID


@dataclass(frozen=True)
class Places:
    design: PhaseDesign
    # Those who finished and fill the quota, and those who finished and do not.
    filled: int
    excluded: int
    # Those who may yet fill it.
    under_way: int
    # Those who are owed pay or may have had it, and those who soon may be.
    paid: int
    soon_paid: int
    # Of those who fill it, and of those who are owed pay: their recruiter sends a replacement.
    filled_but_gone: int = 0
    owed_but_gone: int = 0
    # Let in while their recruiter was away, and since found to be unknown to it.
    invented: int = 0

    @property
    def quota_is_full(self) -> bool:
        """A recruiter that replaces dropouts knows of one at once, and we only much later."""
        held = 0 if self.design.recruiter.replaces_dropouts else self.under_way
        taken = self.filled - self.filled_but_gone + held
        return bool(self.design.quota and taken >= self.design.quota)

    @property
    def ceiling_is_reached(self) -> bool:
        taken = self.paid - self.owed_but_gone + self.soon_paid
        return bool(self.design.ceiling and taken >= self.design.ceiling)


def places_of(phase: Phase, now: datetime) -> Places:
    counted = Q() if phase.study.demo else Q(simulated=False)
    included, finished = Q(excluded_because=""), Q(finished_at__isnull=False)
    active = Q(finished_at=None, turned_away="") & is_active(now)
    # A script that came by a recruiter's link fills no place, but is on the list for payment.
    recruited, unrecruited = Q(recruit__left_out=False), Q(recruit=None)
    counts = phase.participants.filter(pilot=False).aggregate(
        filled=Count("pk", filter=counted & finished & included),
        excluded=Count("pk", filter=counted & finished & ~included),
        under_way=Count("pk", filter=counted & active & included & (recruited | unrecruited)),
        paid=Count(
            "pk",
            filter=(recruited & Q(recruit__outcome__in=MAY_BE_PAID))
            | (unrecruited & counted & finished),
        ),
        soon_paid=Count("pk", filter=active & (recruited | (unrecruited & counted))),
        filled_but_gone=Count("pk", filter=counted & finished & included & LOST_THEIR_PLACE),
        owed_but_gone=Count(
            "pk",
            filter=recruited
            & Q(recruit__outcome__in=MAY_BE_PAID, recruit__settled_at=None)
            & LOST_THEIR_PLACE,
        ),
        invented=Count(
            "pk", filter=Q(recruit__standing=Recruit.Standing.INVENTED, recruit__left_out=True)
        ),
    )
    if withdrawn := phase.withdrawals.filter(owed_pay=True).count():
        gone = phase.recruits.filter(participant=None, pilot=False, standing=Recruit.Standing.GONE)
        counts["paid"] += withdrawn
        counts["owed_but_gone"] += gone.count()
    return Places(phase.design, **counts)


def is_full(phase: Phase, now: datetime, may_replace: bool = False) -> bool:
    """`may_replace`: the newcomer may have been sent for any of those who are under way."""
    if not (lower_limit := phase.design.quota or phase.design.ceiling):
        return False
    # This is asked while others wait to enrol, and for most of a study the cheap count settles it.
    if sum(count for _, count in _enrolled.rows(phase)) < lower_limit:
        return False
    places = places_of(phase, now)
    if may_replace:
        places = replace(places, soon_paid=0)
    return places.quota_is_full or places.ceiling_is_reached


@Prepared
def _enrolled(phase: Blank) -> QuerySet[Any, Any]:
    """The number who are still here, and the number who withdrew."""
    here, gone = (
        model.objects.filter(phase=phase).values_list("phase").annotate(Count("pk"))
        for model in (Participant, Withdrawal)
    )
    return here.union(gone, all=True)
