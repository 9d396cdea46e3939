"""Moving people between the lists: to be paid, paid, and left out."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from studies.models import Bonus, Listing, Payment, Payroll, Phase, Submission
from studies.models.prolific.payments import SHOWS_WITHIN
from studies.models.recruiting import Recruits


class LeftOut(NamedTuple):
    people: int
    # Those of them whose id went too, since they had withdrawn and are now owed nothing.
    forgotten: int
    # Not left out, since a bonus may be on its way to them.
    being_paid: set[str]


class Settled(NamedTuple):
    people: int
    # The rest of the list, by what had become of them since it was shown.
    already_paid: set[str]
    left_out: set[str]
    gone: set[str]
    # Not marked, since a bonus may be on its way to them.
    being_paid: set[str]


@transaction.atomic
def settle(phase: Phase, names: Collection[str]) -> Settled:
    """Marks as paid those who were on the list that the researcher saw, and still are.

    By name, because after a restore the same row numbers are given to other people.
    """
    phase.study.lock()
    named = phase.recruits.filter(name__in=names)
    paid, left_out = named.paid().names(), named.filter(left_out=True).names()
    gone = set(names) - named.to_pay().names() - paid - left_out
    paid |= named.to_pay().filter(bonus__state=Bonus.State.PAID, payment__isnull=False).names()
    being_paid = _take_from_prolific(named.to_pay())
    people = named.to_pay().exclude(name__in=being_paid).update(settled_at=timezone.now())
    forget_the_withdrawn(phase)
    return Settled(people, paid, left_out, gone, being_paid)


@transaction.atomic
def owe_again(phase: Phase, names: Collection[str]) -> set[str]:
    """Takes back a mark of paid. Gives those who had one."""
    phase.study.lock()
    marked = phase.recruits.paid().filter(name__in=names)
    found = marked.names()
    for listing in phase.listings.all():
        by_hand = marked.filter(pilot=listing.pilot, bonus=None).order_by("settled_at").last()
        if by_hand and by_hand.settled_at:
            hold_bonuses(listing, by_hand.settled_at)
    marked.update(settled_at=None)
    return found


@transaction.atomic
def leave_out(phase: Phase, names: Collection[str]) -> LeftOut:
    """They are not to be paid, even if they were marked so by mistake, and hold no place."""
    phase.study.lock()
    named = phase.recruits.filter(name__in=names, left_out=False)
    being_paid = _take_from_prolific(named)
    named = named.exclude(name__in=being_paid)
    withdrawn = named.filter(participant=None, pilot=False).count()
    # Withdrawals are nameless, so any of them will do.
    no_longer_owed = phase.withdrawals.filter(owed_pay=True).values("pk")[:withdrawn]
    phase.withdrawals.filter(pk__in=no_longer_owed).update(owed_pay=False)
    return LeftOut(named.update(left_out=True), forget_the_withdrawn(phase), being_paid)


def put_back(phase: Phase, name: str) -> int:
    """Someone who was marked as paid is so again, and cannot be paid twice this way."""
    return phase.recruits.filter(name=name, left_out=True).update(left_out=False)


def forget_the_withdrawn(phase: Phase) -> int:
    _, deleted = phase.recruits.filter(participant=None).not_owed().delete()
    Submission.objects.filter(listing__phase=phase).forget_needless_ids()
    return deleted.get("studies.Recruit", 0)


def hold_bonuses(listing: Listing, paid_at: datetime) -> None:
    """Sends none until Prolific's records would show one that was paid at that time."""
    payroll, _ = Payroll.objects.get_or_create(listing=listing)
    until = paid_at + SHOWS_WITHIN
    payroll.bonuses_wait_until = max(until, payroll.bonuses_wait_until or until)
    payroll.save(update_fields=["bonuses_wait_until"])


def _take_from_prolific(recruits: Recruits) -> set[str]:
    """Stops what we were yet to send for them. Gives those for whom that is too late."""
    too_late = recruits.filter(bonus__state__in=Bonus.MAY_BE_PAID).names()
    Bonus.objects.filter(recruit__in=recruits, state__in=Bonus.UNSENT).delete()
    Payment.objects.filter(recruit__in=recruits.exclude(name__in=too_late)).delete()
    return too_late
