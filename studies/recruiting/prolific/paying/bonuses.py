"""Sending bonuses at most once. Prolific pays a batch again whenever it is told to.

So a batch's claim on its bonuses is committed before the call, and only a sure "no" takes it back.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from studies.models import Bonus, Listing, LogEntry, Payment, Payroll
from studies.models.prolific.payments import SHOWS_WITHIN
from studies.recruiting.prolific import replies
from studies.recruiting.prolific.client import Prolific
from studies.recruiting.prolific.errors import Away, BadToken, Refused, Unknown

State = Bonus.State
# A worker that has stalled for longer since it read the records sends nothing.
FRESH_FOR = timedelta(minutes=2)
# By then any call has ended, so the worker that made it is gone.
ANSWERED_WITHIN = timedelta(minutes=3)
UNCHECKED_FOR = timedelta(days=1)
# Fees and tax come to less than the bonuses do. A total beyond that is in other units.
MOST_WITH_FEES = 2


class Ready(NamedTuple):
    bonus: Bonus
    submission_id: str


def compare_with_record(bonus: Bonus, cents_on_record: int) -> bool:
    """Notes what Prolific shows for them. Says whether the bonus may be sent."""
    row = Bonus.objects.filter(pk=bonus.pk, state=bonus.state, batch=bonus.batch)
    bonus.cents_on_record = cents_on_record
    if bonus.state == State.QUEUED and bonus.unexplained_cents:
        bonus.state = State.HELD
    elif bonus.state == State.ACCEPTED and bonus.is_on_record:
        bonus.state = State.PAID
    noted = row.update(state=bonus.state, cents_on_record=cents_on_record, looked_at=timezone.now())
    return bool(noted) and bonus.state == State.QUEUED


def send(listing: Listing, ready: list[Ready], prolific: Prolific, read_at: datetime) -> None:
    """`read_at` is when the first of their records was read."""
    waits = Payroll.objects.filter(listing=listing, bonuses_wait_until__gt=read_at)
    if not ready or waits.exists():
        return
    try:
        batch = set_up(listing, {each.submission_id: each.bonus.cents for each in ready}, prolific)
    except BadToken:
        raise
    except Refused as refusal:
        # One bad id fails the whole batch.
        if half := len(ready) // 2:
            send(listing, ready[:half], prolific, read_at)
            send(listing, ready[half:], prolific, read_at)
        else:
            _drop(listing, Bonus.objects.filter(pk=ready[0].bonus.pk, state=State.QUEUED), refusal)
        return
    if _claim(listing, [each.bonus.pk for each in ready], batch.id):
        _pay(listing, batch, prolific, read_at)


def set_up(listing: Listing, cents: dict[str, int], prolific: Prolific) -> replies.BonusBatch:
    """It pays nothing, and tells the cost with fees and tax."""
    batch, total = prolific.set_up_bonuses(listing.prolific_id, cents), sum(cents.values())
    if not total <= batch.total_amount <= MOST_WITH_FEES * total:
        raise Refused(
            f"Prolific would charge {batch.total_amount / 100:.2f} for bonuses of "
            f"{total / 100:.2f}, which fees do not explain."
        )
    return batch


@transaction.atomic
def _claim(listing: Listing, bonus_ids: list[int], batch_id: str) -> bool:
    """All of them or none, since Prolific pays the whole batch."""
    listing.phase.study.lock()
    queued = Bonus.objects.filter(pk__in=bonus_ids, state=State.QUEUED)
    claimed = queued.update(state=State.SENDING, batch=batch_id, sent_at=timezone.now())
    transaction.set_rollback(claimed < len(bonus_ids))
    return claimed == len(bonus_ids)


def _pay(
    listing: Listing, batch: replies.BonusBatch, prolific: Prolific, read_at: datetime
) -> None:
    claimed = listing.bonuses.filter(batch=batch.id, state=State.SENDING)
    try:
        if timezone.now() > read_at + FRESH_FOR:
            raise Away("The work took too long, and is begun again.")
        prolific.pay_bonuses(batch.id)
    except (Away, BadToken):
        claimed.update(state=State.QUEUED, batch="", sent_at=None)
        raise
    except Refused as refusal:
        _drop(listing, claimed, refusal)
    except Unknown as error:
        people = claimed.update(state=State.UNKNOWN, why_unknown=str(error))
        _log(listing, f"the outcome of bonuses for {people} is unknown")
    else:
        people = claimed.update(state=State.ACCEPTED)
        cost = f"{batch.total_amount / 100:.2f} {listing.currency}"
        _log(listing, f"Prolific accepted bonuses for {people}, at {cost} with its fees")


@transaction.atomic
def _drop(listing: Listing, unsent: QuerySet[Bonus], refusal: Refused) -> None:
    """They are on the list again."""
    listing.phase.study.lock()
    theirs = Payment.objects.filter(recruit__in=unsent.values("recruit"))
    theirs.update(refusal=f"The bonus was not paid. {refusal}")
    # Without Prolific's reason, which may quote an id.
    if people := unsent.delete()[0]:
        _log(listing, f"Prolific refused bonuses for {people}")


def doubt_the_overdue(listing: Listing) -> None:
    now = timezone.now()
    listing.bonuses.filter(state=State.SENDING, sent_at__lt=now - ANSWERED_WITHIN).update(
        state=State.UNKNOWN, why_unknown="The server stopped while it was sending this bonus."
    )
    missing = Q(looked_at__gt=F("sent_at") + SHOWS_WITHIN) | Q(sent_at__lt=now - UNCHECKED_FOR)
    listing.bonuses.filter(missing, state=State.ACCEPTED).update(
        state=State.UNKNOWN, why_unknown="Prolific accepted it, but was not seen to pay it."
    )


def _log(listing: Listing, what: str) -> None:
    listing.phase.study.log.create(action=LogEntry.Action.PAYMENTS, detail=f"{listing}: {what}")
