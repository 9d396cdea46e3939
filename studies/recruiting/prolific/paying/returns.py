"""Asking someone to return their submission. Each request is a message that they read."""

from django.utils import timezone

from studies.models import Listing, ReturnRequest, Submission
from studies.recruiting.prolific.client import Prolific
from studies.recruiting.prolific.errors import BadToken, Refused
from studies.recruiting.prolific.paying.reasons import Doubts, reason_to_return
from studies.recruiting.prolific.replies import SubmissionStatus


def ask(listing: Listing, request: ReturnRequest, prolific: Prolific) -> None:
    """Prolific's record tells whether an earlier try got through."""
    submission, row = request.submission, ReturnRequest.objects.filter(pk=request.pk)
    mirrored = Submission.objects.filter(pk=submission.pk).named()
    try:
        record = prolific.submission(submission.prolific_id) if submission.name else None
        if record and record.status != SubmissionStatus.AWAITING_REVIEW:
            mirrored.set_status(record.status.value)
            mirrored.forget_needless_ids()
        elif record and (record.return_requested or _send(listing, request, prolific)):
            now = timezone.now()
            mirrored.update(return_requested_at=record.return_requested or now, changed_at=now)
    except BadToken:
        raise
    except Refused as refusal:
        row.update(refusal=str(refusal))
    else:
        row.delete()


def _send(listing: Listing, request: ReturnRequest, prolific: Prolific) -> bool:
    """Only if the reason is still true: they may have finished since the review."""
    submission = request.submission
    recruit = listing.phase.recruits.filter(name=submission.name).first()
    if is_true := reason_to_return(submission, recruit, Doubts(listing)) == request.reason:
        prolific.request_return(submission.prolific_id, [request.reason])
    return is_true
