"""How many places a listing should have."""

from datetime import datetime
from typing import NamedTuple

from studies.models import Listing, Phase, Submission
from studies.models.recruiting import MAY_BE_PAID
from studies.recruiting.places import Places, places_of

MOST_PLACES = 1_000_000
HOLD_A_PLACE = (Submission.Status.AWAITING_REVIEW, *Submission.PAID)


class Room(NamedTuple):
    # How many more places would fill the quota, and how many `max_paid` allows.
    needed: int
    allowed: int
    # Those that the listing has, and nobody has taken.
    vacant: int = 0


def room_for_draft(phase: Phase, pilot: bool, now: datetime) -> Room:
    """Some may have come already, from a study that was made on Prolific by hand."""
    return Room(0, MOST_PLACES) if pilot else _left_of(places_of(phase, now))


def _left_of(places: Places) -> Room:
    quota, ceiling = places.design.quota, places.design.ceiling
    allowed = max(0, ceiling - places.paid) if ceiling else MOST_PLACES
    return Room(max(0, quota - places.filled) if quota else 0, allowed)


def room_for_more(listing: Listing, now: datetime) -> Room:
    phase = listing.phase
    taken = listing.submissions.filter(status__in=HOLD_A_PLACE).count()
    if listing.pilot:
        return Room(0, MOST_PLACES, max(0, listing.places - taken))
    whole = _left_of(places := places_of(phase, now))
    paid = phase.recruits.filter(pilot=False, left_out=False, outcome__in=MAY_BE_PAID)
    earlier = paid.filter(created_at__lt=listing.published_at or now).count()
    # The last poll may be behind our records. They in turn lack those who claim without finishing.
    vacant = max(0, listing.places - max(taken, places.paid - earlier))
    # Only a new place starts a stopped study again.
    least = 1 if whole.needed and listing.has_ended else 0
    return Room(max(least, whole.needed - vacant), max(0, whole.allowed - vacant), vacant)
