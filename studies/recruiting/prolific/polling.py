"""Bringing a listing and its mirror up to date."""

from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from jobs.registry import constantly
from studies.models import Listing, Recruit, Submission
from studies.recruiting.prolific import mirror, replies, timing
from studies.recruiting.prolific.client import Prolific
from studies.recruiting.prolific.errors import ProlificError
from studies.recruiting.prolific.standing import mark_invented, update_standings
from studies.recruiting.prolific.tokens import client_for

SECONDS_A_CALL = 10
# Of single submissions. The rest wait for the next poll.
LOOK_UPS_A_POLL = 10


@constantly
def poll_those_due(now: datetime) -> None:
    for listing in timing.due(now):
        if timing.claim(listing, now):
            poll(listing)


def poll(
    listing: Listing, seconds: float = SECONDS_A_CALL, look_ups: int = LOOK_UPS_A_POLL
) -> bool:
    """False if Prolific could not be read, and `listing.trouble` then says why.

    It waits for Prolific, so call it outside any transaction.
    """
    asked_at = timezone.now()
    try:
        client = client_for(listing.phase.study, seconds)
        _read_study(client, listing)
        if listing.published_at:
            said = client.submissions(listing.prolific_id)
            if _is_latest(listing, asked_at):
                mirror.store(listing, said, asked_at)
                update_standings(listing)
                _look_for_the_missing(client, listing, said, asked_at, look_ups)
    except ProlificError as error:
        timing.note_failure(listing, error)
        return False
    timing.note_success(listing, asked_at)
    return True


def _read_study(client: Prolific, listing: Listing) -> None:
    listing.refresh_from_db(fields=["status", "published_at"])
    said = client.study(listing.prolific_id)
    # An owner may have paused or published it while this reply was on its way.
    is_unchanged = Listing.objects.filter(pk=listing.pk, status=listing.status).exists()
    if is_unchanged and said.status != replies.StudyStatus.UNKNOWN:
        listing.note(said.status.value, said.reward, said.total_available_places)


def _is_latest(listing: Listing, asked_at: datetime) -> bool:
    not_since = Q(polled_at=None) | Q(polled_at__lte=asked_at)
    return Listing.objects.filter(not_since, pk=listing.pk).exists()


def _look_for_the_missing(
    client: Prolific,
    listing: Listing,
    said: list[replies.Submission],
    asked_at: datetime,
    most: int,
) -> None:
    """Pages shift while they are read, so nobody is judged by their absence from the list."""
    listed = set(map(mirror.digest, said))
    unsettled = listing.submissions.filter(status__in=Submission.UNSETTLED, changed_at__lt=asked_at)
    missing = [row for row in unsettled if row.digest not in listed]
    # Such as a reservation that lapsed. The next list or look-up brings back any that is real.
    unsettled.filter(pk__in=[row.pk for row in missing], name="").delete()

    recruits = listing.phase.recruits.filter(pilot=listing.pilot)
    unchecked = list(
        recruits.filter(standing=Recruit.Standing.UNCHECKED).exclude(session="")[:most]
    )
    rows = [row for row in missing if row.name][: most - len(unchecked)]
    for recruit in unchecked:
        if not _refresh(client, listing, recruit.session, recruit.name):
            mark_invented(recruit)
    for row in rows:
        if not _refresh(client, listing, row.prolific_id, row.name):
            unsettled.filter(pk=row.pk).set_status(replies.SubmissionStatus.UNKNOWN.value)
    if unchecked or rows:
        update_standings(listing)


def _refresh(client: Prolific, listing: Listing, submission_id: str, name: str) -> bool:
    asked_at = timezone.now()
    if found := mirror.look_up(client, listing, submission_id, name):
        mirror.store(listing, [found], asked_at)
    return bool(found)
