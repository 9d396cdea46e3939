"""Whether Prolific sent someone who is at the door. Never ask while holding the study's lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from threading import BoundedSemaphore

from django.core.cache import cache
from django.db.models import QuerySet
from django.utils import timezone
from redis.exceptions import RedisError

from studies.database.prepared import Blank, Prepared
from studies.design.recruiters.prolific import Prolific
from studies.identity.refusals import Refused
from studies.models import Listing, Phase, Recruit, Submission
from studies.models.prolific.submissions import digest_of
from studies.recruiting.arrival import Arrival
from studies.recruiting.places import is_full
from studies.recruiting.prolific import mirror, timing
from studies.recruiting.prolific.errors import ProlificError
from studies.recruiting.prolific.polling import poll
from studies.recruiting.prolific.tokens import client_for

SECONDS_A_CALL = 2
LOOK_UPS_A_MINUTE = 30
# Nobody waits longer for a worker's poll.
LONGEST_WAIT = timedelta(seconds=20)
# Of a process's page threads, so many may be waiting for Prolific.
_lines = BoundedSemaphore(2)


def vouched_for(phase: Phase, arrival: Arrival) -> Arrival:
    """The newcomer with their standing, or `Refused`. A phase with no listing asks nothing."""
    listings = _listings_of(phase)
    _keep_pilot_apart(phase, arrival, listings)
    if not (listing := _sending(phase, listings)):
        return arrival
    if not _submission_of(listing, arrival):
        return arrival._replace(standing=Recruit.Standing.UNCHECKED, may_replace=True)
    is_sure = listing.pilot or not is_full(phase, timezone.now()) or _catch_up(listing)
    return arrival._replace(standing=Recruit.Standing.CONFIRMED, may_replace=not is_sure)


def follow_to_new_submission(phase: Phase, arrival: Arrival) -> None:
    """Someone whom Prolific lets take the study again goes on where they stopped."""
    if not arrival.session:
        return
    under_way = phase.recruits.filter(
        name=arrival.name,
        outcome="",
        pilot=phase.state == Phase.State.PILOT,
        standing__in=(Recruit.Standing.CONFIRMED, Recruit.Standing.GONE),
    ).exclude(session__iexact=arrival.session)
    if not (under_way.exists() and (listing := _sending(phase, _listings_of(phase)))):
        return
    if _submission_of(listing, arrival):
        under_way.update(session=arrival.session, standing=Recruit.Standing.CONFIRMED)
        listing.submissions.give_ids(arrival.session, arrival.name)


def _keep_pilot_apart(phase: Phase, arrival: Arrival, listings: list[Listing]) -> None:
    """People are paid through the listing that sent them, so they take part only in its study."""
    is_piloting = phase.state == Phase.State.PILOT
    other = next((each for each in listings if each.pilot != is_piloting), None)
    if not (other and (is_piloting or phase.opened_at)):
        return
    theirs = other.submissions.filter(digest=digest_of(arrival.session, arrival.name))
    if arrival.listing.lower() == other.prolific_id.lower() or theirs.exists():
        raise Refused("not-open" if is_piloting else "closed")


def _sending(phase: Phase, listings: list[Listing]) -> Listing | None:
    """The one whose people may enter at present."""
    if phase.state not in (Phase.State.OPEN, Phase.State.PILOT):
        return None
    is_piloting = phase.state == Phase.State.PILOT
    if listing := next((each for each in listings if each.pilot == is_piloting), None):
        listing.phase = phase
    return listing


def _listings_of(phase: Phase) -> list[Listing]:
    return list(_published.all(phase)) if isinstance(phase.design.recruiter, Prolific) else []


@Prepared
def _published(phase: Blank) -> QuerySet[Listing]:
    return Listing.objects.published().filter(phase=phase).order_by("pk")


@Prepared
def _submission(listing: Blank, digest: Blank) -> QuerySet[Submission]:
    return Submission.objects.filter(listing=listing, digest=digest)


def _submission_of(listing: Listing, arrival: Arrival) -> Submission | None:
    """One with which they may start. None if Prolific cannot be asked."""
    if not arrival.session:
        raise Refused("unknown-submission")
    digest = digest_of(arrival.session, arrival.name)
    if not (submission := _submission.first(listing, digest)):
        if not _look_up(listing, arrival):
            return None
        submission = _submission.first(listing, digest)
    if submission and submission.status in Submission.GONE:
        raise Refused("place-lost")
    # One that awaits review may start: its owner can ask someone to do the study after all.
    if submission and submission.status in Submission.PAID:
        raise Refused("took-part")
    return submission


def _look_up(listing: Listing, arrival: Arrival) -> bool:
    """Adds their submission to the mirror. False if Prolific cannot be asked."""
    asked_at = timezone.now()
    if listing.trouble:
        return False
    with _line_to_prolific(listing, asked_at) as is_free:
        if not is_free:
            _wait_for_a_poll(listing, asked_at)
            return False
        try:
            client = client_for(listing.phase.study, SECONDS_A_CALL)
            found = mirror.look_up(client, listing, arrival.session, arrival.name)
        except ProlificError as error:
            timing.note_failure(listing, error)
            return False
    if not found:
        raise Refused("unknown-submission")
    mirror.store(listing, [found], asked_at)
    return True


def _catch_up(listing: Listing) -> bool:
    """Whoever came after the last poll may replace someone, so "full" takes a newer one."""
    now, polled_at = timezone.now(), listing.polled_at
    if polled_at and not listing.submissions.filter(changed_at__gt=polled_at).exists():
        return True
    if listing.trouble:
        return False
    with _line_to_prolific(listing, now) as is_free:
        if is_free:
            return poll(listing, SECONDS_A_CALL, look_ups=0)
    _wait_for_a_poll(listing, now)
    return False


@contextmanager
def _line_to_prolific(listing: Listing, now: datetime) -> Iterator[bool]:
    if not _lines.acquire(blocking=False):
        yield False
        return
    try:
        yield _is_within_budget(listing, now)
    finally:
        _lines.release()


def _is_within_budget(listing: Listing, now: datetime) -> bool:
    key = f"look-ups-{listing.pk}-{listing.created_at.timestamp()}-{now:%H%M}"
    try:
        cache.add(key, 0, timeout=120)
        return cache.incr(key) <= LOOK_UPS_A_MINUTE
    except (RedisError, ValueError):
        return False


def _wait_for_a_poll(listing: Listing, now: datetime) -> None:
    """One poll answers for a whole crowd. Returns only if no worker seems to be there."""
    since = timing.wanted_since(listing)
    if not since or now - since < LONGEST_WAIT:
        timing.hurry(listing)
        raise Refused("checking")
