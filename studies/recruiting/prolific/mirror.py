"""Storing what Prolific says of submissions."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any

from django.db import transaction

from studies.models import Listing, Submission
from studies.models.prolific.submissions import digest_of
from studies.recruiting.prolific import replies
from studies.recruiting.prolific.client import Prolific
from studies.recruiting.prolific.errors import BadToken, Refused


def look_up(
    client: Prolific, listing: Listing, submission_id: str, name: str
) -> replies.Submission | None:
    """None unless Prolific has this submission, in this listing, by this person."""
    try:
        found = client.submission(submission_id)
    except BadToken:
        raise
    except Refused:
        return None
    is_here = listing.prolific_id in (found.study_id, found.parent_study_id)
    # A reply may leave the participant out. A submission's id cannot be guessed.
    is_theirs = found.participant_id.lower() in (name, "")
    return found.model_copy(update={"participant_id": name}) if is_here and is_theirs else None


def digest(said: replies.Submission) -> str:
    return digest_of(said.id, said.participant_id)


@transaction.atomic
def store(listing: Listing, said: Iterable[replies.Submission], asked_at: datetime) -> None:
    """What was learnt after `asked_at` stands."""
    # Nobody enrols or is erased meanwhile, so it is certain whose ids may be kept.
    listing.phase.study.lock()
    latest = {digest(each): each for each in said}
    rows, recruits = listing.submissions.all(), listing.phase.recruits.all()
    if len(latest) == 1:
        (only,) = latest.values()
        rows = rows.filter(digest=digest(only))
        recruits = recruits.filter(name=only.participant_id.lower())
    known, names = {row.digest: row for row in rows}, recruits.names()
    new = []
    for key, each in latest.items():
        fields = _fields(each, names)
        if not (row := known.get(key)):
            new.append(Submission(listing=listing, digest=key, changed_at=asked_at, **fields))
        elif row.changed_at <= asked_at and any(getattr(row, f) != fields[f] for f in fields):
            rows.filter(pk=row.pk).update(changed_at=asked_at, **fields)
    Submission.objects.bulk_create(new)


def _fields(said: replies.Submission, recruits: Collection[str]) -> dict[str, Any]:
    name = said.participant_id.lower()
    if name not in recruits and said.status != replies.SubmissionStatus.AWAITING_REVIEW:
        return {"status": said.status.value, **Submission.NAMELESS}
    ended = said.completed_at
    return {
        "status": said.status.value,
        "prolific_id": said.id.lower(),
        "name": name[:100],
        "code": said.code[:100],
        # After a withdrawal, the exact time would match their row in an earlier export.
        "completed_at": ended and ended.replace(hour=0, minute=0, second=0, microsecond=0),
        "return_requested_at": said.return_requested,
    }
