"""The job that carries out a listing's orders. It may be killed anywhere, or run twice at once."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import TypeVar

from django.db import transaction
from django.db.models import Min, QuerySet
from django.utils import timezone

from jobs.models import Job
from jobs.queue import put_off
from jobs.registry import Progress, job, regularly
from studies.models import Listing, Payment, Payroll, ReturnRequest
from studies.recruiting.prolific import timing
from studies.recruiting.prolific.client import BONUSES_A_CALL, Prolific
from studies.recruiting.prolific.errors import BadToken, NotConnected, ProlificError
from studies.recruiting.prolific.paying import approvals, bonuses, returns
from studies.recruiting.prolific.paying.orders import PAY, wake
from studies.recruiting.prolific.tokens import client_for

# Participants' runs are checked in the same queue.
A_TURN = timedelta(seconds=5)
LEAST_PAUSE = timedelta(seconds=2)
LONGEST_PAUSE = timedelta(hours=1)
AFTER_TROUBLE = timedelta(seconds=10)

Row = TypeVar("Row", Payment, ReturnRequest)


@job(PAY)
def pay(listing_id: str, progress: Progress) -> None:
    listings = Listing.objects.filter(pk=listing_id, phase__study__deleted_slug="")
    if not (listing := listings.select_related("phase__study").first()):
        return
    trouble, pause = "", timedelta()
    try:
        _take_a_turn(listing, client_for(listing.phase.study))
    except ProlificError as error:
        asked_for = timedelta(seconds=getattr(error, "retry_after", 0) or 0)
        trouble, pause = str(error), min(asked_for or AFTER_TROUBLE, LONGEST_PAUSE)
        # The next poll may be far off, and only an owner can mend this.
        if isinstance(error, BadToken | NotConnected):
            timing.note_failure(listing, error)
    bonuses.doubt_the_overdue(listing)
    _plan_the_next_turn(listing, trouble, pause)


def _take_a_turn(listing: Listing, prolific: Prolific) -> None:
    began = timezone.now()
    ready, trouble = [], None
    try:
        for payment in _due(Payment.objects.select_related("recruit"), listing, began):
            if bonus := approvals.advance(listing, payment, prolific):
                ready.append(bonus)
    except ProlificError as error:
        trouble = error
    # Also after trouble, or one submission that cannot be read would hold up all the others.
    bonuses.send(listing, ready, prolific, began)
    if trouble:
        raise trouble
    for request in _due(ReturnRequest.objects.select_related("submission"), listing, began):
        returns.ask(listing, request, prolific)


def _due(rows: QuerySet[Row], listing: Listing, began: datetime) -> Iterator[Row]:
    """Each is put off before it is worked on, and for longer as it gets older."""
    due = rows.filter(listing=listing, refusal="", due_at__lte=began)
    for row in due.order_by("due_at", "pk")[:BONUSES_A_CALL]:
        if (now := timezone.now()) > began + A_TURN:
            return
        pause = min(max((now - row.ordered_at) / 4, LEAST_PAUSE), LONGEST_PAUSE)
        if due.filter(pk=row.pk).update(due_at=now + pause):
            yield row


@transaction.atomic
def _plan_the_next_turn(listing: Listing, trouble: str, pause: timedelta) -> None:
    """Under the lock that orders take, so that a new one is not put off with the old."""
    study = listing.phase.study
    study.lock()
    rows = (kind.objects.filter(listing=listing, refusal="") for kind in (Payment, ReturnRequest))
    times = [at for each in rows if (at := each.aggregate(at=Min("due_at"))["at"])]
    Payroll.objects.filter(listing=listing).update(trouble=trouble[:500] if times else "")
    if times:
        put_off(PAY, listing.pk, study.group, max(min(times), timezone.now() + pause))


@regularly
def try_again(now: datetime) -> None:
    """An order stands until it is carried out, however often its worker has died."""
    failed = Job.objects.filter(kind=PAY, state=Job.State.FAILED).values_list("key", flat=True)
    for listing in Listing.objects.filter(pk__in=list(failed), phase__study__deleted_slug=""):
        wake(listing)
