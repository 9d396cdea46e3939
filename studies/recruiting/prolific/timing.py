"""When a listing is polled next. It follows from its state, so no change can be missed."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from studies.models import Listing, Phase, PollTimer, Recruit, Study, Submission
from studies.recruiting.prolific.errors import Away, ProlificError

# While someone waits at the door, is under way, may come, and waits for a review.
AT_ONCE = timedelta(seconds=3)
OFTEN = timedelta(seconds=10)
NOW_AND_THEN = timedelta(minutes=1)
SELDOM = timedelta(minutes=5)
# A long list takes many calls, so each so many submissions add the interval once more.
SUBMISSIONS_A_STEP = 1000
LONGEST_BACK_OFF = timedelta(minutes=2)
LONGEST_RETRY_AFTER = timedelta(hours=1)
# After this, the worker that claimed a poll is taken for dead.
LEASE = timedelta(seconds=30)


def due(now: datetime) -> Iterator[Listing]:
    theirs = Submission.objects.filter(listing=OuterRef("pk"))
    unchecked = Recruit.objects.filter(
        phase=OuterRef("phase"), pilot=OuterRef("pilot"), standing=Recruit.Standing.UNCHECKED
    ).exclude(session="")
    listings = (
        Listing.objects.filter(phase__study__deleted_slug="")
        .exclude(prolific_id="")
        .exclude(timer__not_before__gt=now)
        .select_related("phase", "timer")
        .defer("phase__registration")
    )
    is_busy = Exists(theirs.filter(status__in=Submission.UNDER_WAY)) | Exists(unchecked)
    is_in_review = Exists(theirs.filter(status=Submission.Status.AWAITING_REVIEW))
    busy, in_review = (
        set(listings.filter(each).values_list("pk", flat=True)) for each in (is_busy, is_in_review)
    )
    for listing in listings:
        if not (wait := _interval(listing, listing.pk in busy, listing.pk in in_review)):
            continue
        wait *= 1 + listing.submissions.count() // SUBMISSIONS_A_STEP
        if listing.trouble or not listing.polled_at or listing.polled_at + wait <= now:
            yield listing


def _interval(listing: Listing, is_busy: bool, is_in_review: bool) -> timedelta | None:
    """None once nothing can change without an owner's doing, or a look-up at the door."""
    if not listing.published_at:
        # An owner may publish it on Prolific's own site.
        lets_in = listing.phase.state in (Phase.State.OPEN, Phase.State.PILOT)
        return NOW_AND_THEN if lets_in else None
    if wanted_since(listing):
        return AT_ONCE
    if is_busy:
        return OFTEN
    if listing.is_recruiting or listing.trouble or not listing.polled_at:
        return NOW_AND_THEN
    return SELDOM if is_in_review or listing.status != Listing.Status.COMPLETED else None


def claim(listing: Listing, now: datetime) -> bool:
    """Of several workers, one gets it."""
    PollTimer.objects.get_or_create(listing=listing, defaults={"not_before": now})
    free = PollTimer.objects.filter(listing=listing, not_before__lte=now)
    return bool(free.update(not_before=max(now, timezone.now()) + LEASE))


def hurry(listing: Listing) -> None:
    """Asks a worker to poll within seconds, unless Prolific is being left in peace."""
    if not wanted_since(listing):
        _set_timer(listing, wanted_at=timezone.now())


def wanted_since(listing: Listing) -> datetime | None:
    """When a poll was asked for that has yet to happen."""
    at = listing.timer.wanted_at if hasattr(listing, "timer") else None
    return at if at and not (listing.polled_at and listing.polled_at >= at) else None


def note_success(listing: Listing, asked_at: datetime) -> None:
    listing.polled_at, listing.trouble = asked_at, ""
    not_since = Q(polled_at=None) | Q(polled_at__lte=asked_at)
    if Listing.objects.filter(not_since, pk=listing.pk).update(polled_at=asked_at, trouble=""):
        _set_timer(listing, failures=0, not_before=timezone.now() + AT_ONCE)


def note_failure(listing: Listing, error: ProlificError) -> None:
    """Until a poll succeeds, the door asks Prolific nothing."""
    listing.trouble = str(error)[:500]
    if not Listing.objects.filter(pk=listing.pk).update(trouble=listing.trouble):
        return
    failures = PollTimer.objects.get_or_create(listing=listing)[0].failures
    wait = min(
        OFTEN * 2 ** min(failures, 10), LONGEST_BACK_OFF if listing.is_recruiting else SELDOM
    )
    if isinstance(error, Away) and error.retry_after:
        wait = max(wait, min(timedelta(seconds=error.retry_after), LONGEST_RETRY_AFTER))
    _set_timer(listing, failures=failures + 1, not_before=timezone.now() + wait)


def start_afresh(study: Study) -> None:
    """What failed with an old token says nothing about a new one."""
    Listing.objects.filter(phase__study=study).update(trouble="")
    timers = PollTimer.objects.filter(listing__phase__study=study)
    timers.update(failures=0, not_before=timezone.now(), wanted_at=timezone.now())


def _set_timer(listing: Listing, **fields: object) -> None:
    listing.timer = PollTimer.objects.update_or_create(listing=listing, defaults=fields)[0]
