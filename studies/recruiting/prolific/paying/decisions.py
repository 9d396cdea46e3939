"""What only a person may say of a bonus. Each decision names the bonus as its page showed it."""

from django.db import transaction
from django.utils import timezone

from studies.errors import NotAllowed
from studies.models import Bonus, Listing, Payment
from studies.recruiting.payments import hold_bonuses
from studies.recruiting.prolific.paying.orders import wake

RESTORED = "The site was restored from a backup. It may have been sent after that was made."


def as_shown(bonus: Bonus) -> str:
    """With the name, because after a restore the same row numbers are given to other people."""
    sent_at = bonus.sent_at.timestamp() if bonus.sent_at else ""
    return f"{bonus.recruit} {bonus.state} {bonus.cents} {bonus.cents_on_record} {sent_at}"


@transaction.atomic
def count_as_paid(listing: Listing, shown: str) -> None:
    bonus = _undecided(listing, shown, *Bonus.TO_DECIDE)
    if bonus.state == Bonus.State.HELD:
        bonus.cents = bonus.unexplained_cents
    bonus.state = Bonus.State.PAID
    _carry_on(bonus)


@transaction.atomic
def pay_as_well(listing: Listing, shown: str) -> None:
    """What Prolific shows was for something else."""
    bonus = _undecided(listing, shown, Bonus.State.HELD)
    bonus.state, bonus.cents_for_other_things = Bonus.State.QUEUED, bonus.cents_on_record
    _carry_on(bonus)


@transaction.atomic
def count_as_unpaid(listing: Listing, shown: str) -> None:
    """They are on the list again. Prolific's record is read once more before they are paid."""
    bonus = _undecided(listing, shown, Bonus.State.UNKNOWN)
    if bonus.may_yet_show:
        raise NotAllowed("It is too early to tell: Prolific may still be paying that bonus.")
    Payment.objects.filter(recruit=bonus.recruit).delete()
    bonus.delete()


def _undecided(listing: Listing, shown: str, *states: str) -> Bonus:
    listing.phase.study.lock()
    bonus = listing.bonuses.filter(recruit__name=shown.partition(" ")[0], state__in=states).first()
    if not bonus or as_shown(bonus) != shown:
        raise NotAllowed("That bonus has changed since the page was shown. Nothing has been done.")
    return bonus


def _carry_on(bonus: Bonus) -> None:
    bonus.save()
    now = timezone.now()
    Payment.objects.filter(recruit=bonus.recruit).update(ordered_at=now, due_at=now, refusal="")
    wake(bonus.listing)


@transaction.atomic
def look_again(listing: Listing) -> None:
    listing.phase.study.lock()
    if Payment.objects.filter(listing=listing, refusal="").update(due_at=timezone.now()):
        wake(listing)


def doubt_after_restore() -> None:
    """The site that the backup came from went on, and may have paid anyone."""
    now = timezone.now()
    open_bonuses = Bonus.objects.exclude(state__in=[Bonus.State.PAID, Bonus.State.ACCEPTED])
    open_bonuses.update(state=Bonus.State.UNKNOWN, sent_at=now, why_unknown=RESTORED)
    for listing in Listing.objects.all():
        hold_bonuses(listing, now)
