"""Publishing, pausing and stopping a listing, and adding places.

Each names the state to reach, so that a repeat does nothing more. After a lost reply, Prolific
is asked what became of the call.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from studies.errors import NotAllowed, Outdated
from studies.launching.agreement import closed_door, is_out_of_reach
from studies.launching.codes import needed_endings
from studies.launching.costs import Bill, bill_of, underpays
from studies.launching.drafts import compare, look, note
from studies.launching.places import room_for_more
from studies.launching.stating import state_as_listed
from studies.launching.terms import Difference, link_to
from studies.models import Listing
from studies.recruiting.prolific import replies
from studies.recruiting.prolific.client import Prolific, Transition
from studies.recruiting.prolific.errors import ProlificError, Refused, Unknown

Status = Listing.Status
LOCAL_LINK = (
    "The link works only on this computer or its network. Serve the site under a public name, "
    "and set LOOKALIKE_URL to it."
)


class Review(NamedTuple):
    """A listing as Prolific holds it now, and what keeps a draft from being published."""

    found: replies.Study
    bill: Bill
    differences: list[Difference]
    # Whether the design has changed in a way that the draft has not.
    is_stale: bool
    obstacles: list[str]

    @property
    def seen(self) -> str:
        """All that an owner agrees to by publishing."""
        agreed = f"{self.found.model_dump_json()} {self.bill.charges.total}"
        return hashlib.sha256(agreed.encode()).hexdigest()


def review(
    client: Prolific, listing: Listing, found: replies.Study, site: str, now: datetime
) -> Review:
    design = listing.phase.design
    differences = [] if listing.has_ended else compare(client, listing, found, site)
    if listing.published_at:
        return Review(found, bill_of(client, listing), differences, False, [])
    lacks_a_code = not all(map(design.recruiter.code_for, needed_endings(design)))
    is_stale = lacks_a_code or any(each.remedy for each in differences)
    obstacles = list(barriers(listing, link_to(listing.phase, site), now))
    minutes = design.minutes or found.estimated_completion_time
    if low := underpays(found.reward, minutes, listing.currency):
        obstacles.append(low)
    return Review(found, bill_of(client, listing), differences, is_stale, obstacles)


def barriers(listing: Listing, link: str, now: datetime) -> Iterator[str]:
    """Why nobody may be sent to that link now."""
    if door := closed_door(listing, now):
        yield f"Nobody could take part, since {door}."
    if is_out_of_reach(link):
        yield LOCAL_LINK


def publish(client: Prolific, listing: Listing, site: str, seen: str, now: datetime) -> bool:
    """Whether it has changed anything, as for all that follow."""
    found = look(client, listing)
    if listing.status != Status.UNPUBLISHED:
        return False
    checked = review(client, listing, found, site, now)
    if checked.obstacles:
        raise NotAllowed(f"Nothing was published. {checked.obstacles[0]}")
    if checked.is_stale or checked.seen != seen:
        raise Outdated("Nothing was published: the draft, its cost or the design has changed.")
    state_as_listed(listing)
    # If this process dies in the call, the study must not pass for a harmless draft.
    row = Listing.objects.filter(pk=listing.pk)
    if not row.filter(status=Status.UNPUBLISHED).update(status=Status.PUBLISHING):
        return False
    try:
        _transition(client, listing, "PUBLISH", lambda: listing.status != Status.UNPUBLISHED)
    except ProlificError as error:
        if not isinstance(error, Unknown):
            row.filter(published_at=None).update(status=Status.UNPUBLISHED)
        raise
    return True


def pause(client: Prolific, listing: Listing) -> bool:
    look(client, listing)
    if not listing.is_recruiting:
        return False
    action: Transition = "CANCEL_PUBLISH" if listing.status == Status.SCHEDULED else "PAUSE"
    _transition(client, listing, action, lambda: not listing.is_recruiting)
    return True


def resume(client: Prolific, listing: Listing, site: str, now: datetime) -> bool:
    found = look(client, listing)
    if listing.status != Status.PAUSED:
        return False
    _check_way_in(listing, found, site, now)
    _transition(client, listing, "START", lambda: listing.is_recruiting)
    return True


def stop(client: Prolific, listing: Listing) -> bool:
    look(client, listing)
    if listing.has_ended or not listing.published_at:
        return False
    _transition(client, listing, "STOP", lambda: listing.has_ended)
    return True


def add_places(
    client: Prolific, listing: Listing, more: int, seen: int, site: str, now: datetime
) -> bool:
    """`seen` is the number of places that the owner was shown."""
    found, total = look(client, listing), seen + more
    if listing.places == total:
        return False
    if listing.places != seen or not listing.published_at:
        raise Outdated(f"Nothing was added: Prolific now has {listing.places} places.")
    _check_way_in(listing, found, site, now)
    if more > (allowed := room_for_more(listing, now).allowed):
        raise NotAllowed(f"Nothing was added: “Most people paid” allows {allowed} more.")
    fields = {"total_available_places": total}
    _act(
        client,
        listing,
        lambda: client.update_study(listing.prolific_id, fields),
        lambda: listing.places >= total,
    )
    return True


def _check_way_in(listing: Listing, found: replies.Study, site: str, now: datetime) -> None:
    link = found.external_study_url or link_to(listing.phase, site)
    if barrier := next(barriers(listing, link, now), None):
        raise NotAllowed(f"Nothing was changed. {barrier}")
    if not link.startswith(site + listing.phase.get_absolute_url()):
        raise NotAllowed(f"Nothing was changed: Prolific sends people to another address, {link}.")
    state_as_listed(listing)


def _transition(
    client: Prolific, listing: Listing, action: Transition, is_done: Callable[[], bool]
) -> None:
    _act(client, listing, lambda: client.transition_study(listing.prolific_id, action), is_done)


def _act(
    client: Prolific,
    listing: Listing,
    call: Callable[[], replies.Study],
    is_done: Callable[[], bool],
) -> None:
    try:
        note(listing, call())
    except (Unknown, Refused):
        # A refusal may only mean that another click came first.
        with suppress(ProlificError):
            look(client, listing)
            if is_done():
                return
        raise
