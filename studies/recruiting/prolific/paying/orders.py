"""Storing what an owner has confirmed, and taking back what has not been sent."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from jobs.models import Job
from jobs.queue import enqueue
from studies.models import Bonus, Listing, Payment, Payroll, ReturnRequest
from studies.models.recruiting import MAY_BE_PAID
from studies.recruiting.payments import forget_the_withdrawn
from studies.recruiting.prolific.paying.review import Formula, ToPay, ToReturn

PAY = "prolific-pay"


class Ordered(NamedTuple):
    payments: list[ToPay]
    returns: list[ToReturn]
    # They had been paid, left out or put in another order since the page was shown.
    skipped: set[str]


@transaction.atomic
def order(
    listing: Listing, payments: list[ToPay], returns: list[ToReturn], formula: Formula | None
) -> Ordered:
    """The lines are stored as they were shown: nothing is worked out afresh."""
    listing.phase.study.lock()
    paying = [line for line in payments if _order_payment(listing, line)]
    asking = [line for line in returns if _order_return(listing, line)]
    amounts = formula._asdict() if formula and paying else {}
    Payroll.objects.update_or_create(listing=listing, defaults=amounts)
    wake(listing)
    shown = {line.name for line in payments} | {line.name for line in returns}
    done = {line.name for line in paying} | {line.name for line in asking}
    return Ordered(paying, asking, shown - done)


def _order_payment(listing: Listing, line: ToPay) -> bool:
    unpaid = listing.phase.recruits.filter(
        name=line.name,
        pilot=listing.pilot,
        outcome__in=MAY_BE_PAID,
        settled_at=None,
        left_out=False,
    )
    # A bonus that has been paid stops only a second one. Any other stops everything.
    has_no_bonus = Q(bonus=None) if line.bonus_cents else Q(bonus=None) | Q(bonus__state="paid")
    if not (recruit := unpaid.filter(has_no_bonus).exclude(payment__refusal="").first()):
        return False
    Payment.objects.filter(recruit=recruit).delete()
    Payment.objects.create(
        listing=listing, recruit=recruit, reviewed_as=line.status, settles=line.settles
    )
    if line.bonus_cents:
        listing.bonuses.create(recruit=recruit, cents=line.bonus_cents)
    return True


def _order_return(listing: Listing, line: ToReturn) -> bool:
    unasked = listing.submissions.named().filter(
        prolific_id=line.submission_id, return_requested_at=None
    )
    if not (submission := unasked.exclude(return_request__refusal="").first()):
        return False
    ReturnRequest.objects.filter(submission=submission).delete()
    ReturnRequest.objects.create(listing=listing, submission=submission, reason=line.reason)
    return True


@transaction.atomic
def stop(listing: Listing) -> int:
    """Puts back on the list everyone whose bonus has not been sent. Approvals cannot be undone."""
    listing.phase.study.lock()
    listing.bonuses.filter(state=Bonus.State.QUEUED).delete()
    payments = Payment.objects.filter(listing=listing, refusal="", recruit__bonus=None)
    requests = ReturnRequest.objects.filter(listing=listing, refusal="")
    stopped = payments.delete()[0] + requests.delete()[0]
    forget_the_withdrawn(listing.phase)
    return stopped


def wake(listing: Listing) -> None:
    """Also from a pause between two turns."""
    job, now = enqueue(PAY, listing.pk, listing.phase.study.group), timezone.now()
    Job.objects.filter(pk=job.pk, asked_at__gt=now).update(asked_at=now, send_at=now)
