"""Taking one person's payment as far as it can go: approval, bonus, and the mark of paid."""

from django.db import transaction
from django.utils import timezone

from studies.models import Bonus, Listing, Payment, Recruit, Submission
from studies.recruiting.payments import forget_the_withdrawn
from studies.recruiting.prolific.client import Prolific
from studies.recruiting.prolific.errors import BadToken, Refused
from studies.recruiting.prolific.paying import bonuses
from studies.recruiting.prolific.paying.review import one_to_pay


def advance(listing: Listing, payment: Payment, prolific: Prolific) -> bonuses.Ready | None:
    """Gives their bonus, if that is now to be sent."""
    theirs = list(listing.submissions.filter(name=payment.recruit.name))
    unpaid = Bonus.objects.filter(recruit__payment=payment).exclude(state=Bonus.State.PAID)
    bonus, ready = unpaid.first(), None
    try:
        if not (submission := one_to_pay(payment.recruit, theirs)):
            raise Refused("Prolific lists no submission of theirs.")
        if bonus or submission.status not in Submission.PAID:
            # A bonus that was paid by hand may be on any of their submissions.
            records = {each: prolific.submission(each.prolific_id) for each in theirs}
            cents = sum(sum(each.bonus_payments or []) for each in records.values())
            may_be_sent = bonus and bonuses.compare_with_record(bonus, cents)
            if not _approve(payment, submission, records[submission].status.value, prolific):
                return None
            if bonus and may_be_sent:
                ready = bonuses.Ready(bonus, submission.prolific_id)
    except BadToken:
        raise
    except Refused as refusal:
        _give_up(listing, payment, str(refusal))
        return None
    if not unpaid.exists():
        _finish(listing, payment)
    return ready


def _approve(payment: Payment, submission: Submission, status: str, prolific: Prolific) -> bool:
    """Whether Prolific now shows it as approved. It ignores a second approval."""
    as_reviewed = status in (payment.reviewed_as, Submission.Status.AWAITING_REVIEW)
    is_to_approve = as_reviewed and status not in Submission.PAID
    if is_to_approve and Payment.objects.filter(pk=payment.pk).exists():
        status = prolific.approve(submission.prolific_id).status.value
    if status != submission.status:
        submission.status = status
        Submission.objects.filter(pk=submission.pk).set_status(status)
    if not (as_reviewed or status in Submission.PAID):
        raise Refused(f"It had become {submission.status_in_words} on Prolific since your review.")
    return status in Submission.PAID


@transaction.atomic
def _give_up(listing: Listing, payment: Payment, reason: str) -> None:
    listing.phase.study.lock()
    bonus = Bonus.objects.filter(recruit__payment=payment)
    bonus.filter(state=Bonus.State.QUEUED).delete()
    bonus.filter(state__in=[Bonus.State.SENDING, Bonus.State.ACCEPTED]).update(
        state=Bonus.State.UNKNOWN, why_unknown=f"It could not be looked up. {reason}"
    )
    Payment.objects.filter(pk=payment.pk).update(refusal=reason)
    forget_the_withdrawn(listing.phase)


@transaction.atomic
def _finish(listing: Listing, payment: Payment) -> None:
    listing.phase.study.lock()
    # An owner may have stopped it meanwhile, or another worker's bonus been refused.
    if Payment.objects.filter(pk=payment.pk, refusal="").delete()[0] and payment.settles:
        Recruit.objects.filter(pk=payment.recruit_id).update(settled_at=timezone.now())
    if Recruit.objects.filter(pk=payment.recruit_id, participant=None).exists():
        forget_the_withdrawn(listing.phase)
