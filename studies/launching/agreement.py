"""Whether a listing and its phase agree, and which change on Prolific would make them."""

from datetime import datetime
from ipaddress import ip_address
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings

from studies.launching.costs import money
from studies.launching.places import room_for_more
from studies.models import Listing, Phase
from studies.pool.supply import is_out_of_clips
from studies.recruiting.places import is_full
from studies.recruiting.prolific.amending import paying

State, Status = Phase.State, Listing.Status
Change = Literal["publish", "pause", "resume", "stop", "add", "restate"]
LOCAL_NAMES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


class Disagreement(NamedTuple):
    text: str
    change: Change | None
    # Whether participants suffer by it.
    is_grave: bool = False


def closed_door(listing: Listing, now: datetime) -> str:
    """Why those whom it sends could not take part as it promises. Empty if they could."""
    phase, name = listing.phase, str(listing.phase).lower()
    if phase.design.recruiter.type != "prolific":
        return f"{name} has another recruiter"
    if phase.design.missing_game:
        return f"the game {phase.design.missing_game} is not installed"
    if listing.pilot and phase.state != State.PILOT:
        return "the pilot is over" if phase.opened_at else "no pilot is running"
    if listing.pilot:
        has_clips = phase.kind == Phase.Kind.PLAY or phase.study.sets.available().exists()
        return "" if has_clips else "there are no clips to judge"
    if phase.state != State.OPEN:
        return f"{name} is {phase.state}" if phase.opened_at else f"{name} has not been opened"
    if is_full(phase, now):
        return f"{name} is full"
    return "no clips are left to judge" if is_out_of_clips(phase) else ""


def is_out_of_reach(link: str) -> bool:
    """For Prolific's participants. Those of a stand-in on this computer can follow any link."""
    return _is_local(link) and not _is_local(settings.PROLIFIC_API)


def _is_local(address: str) -> bool:
    host = (urlsplit(address).hostname or "").rstrip(".")
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(LOCAL_NAMES)


def disagreements_of(phase: Phase, now: datetime) -> list[tuple[Listing, Disagreement]]:
    """From what is stored, so it asks Prolific nothing. The pilot's come first."""
    return [
        (listing, found)
        for listing in phase.listings.order_by("-pilot")
        for found in (_of_recruiting(listing, now), _of_the_design(listing))
        if found
    ]


def _of_recruiting(listing: Listing, now: datetime) -> Disagreement | None:
    phase, door = listing.phase, closed_door(listing, now)
    is_over = bool(phase.opened_at) if listing.pilot else phase.state == State.CLOSED
    study = "The pilot's study" if listing.pilot else "The study"
    if door and listing.is_recruiting:
        text = f"{study} is {listing.status_in_words} on Prolific, but {door}."
        stops = is_over and listing.status != Status.SCHEDULED
        text += " Those it sends cannot take part."
        return Disagreement(text, "stop" if stops else "pause", True)
    if is_over and listing.status == Status.PAUSED:
        return Disagreement(f"{study} is only paused on Prolific, but {door}.", "stop")
    if door:
        return None
    waits = "The pilot is running" if listing.pilot else f"{phase} is open"
    if listing.status == Status.UNPUBLISHED:
        return Disagreement(f"{waits}, but nobody comes: on Prolific it is a draft.", "publish")
    if listing.status == Status.PAUSED:
        return Disagreement(f"{waits}, but nobody comes: on Prolific it is paused.", "resume")
    if listing.published_at and (room := room_for_more(listing, now)).needed:
        lack = "has ended" if listing.has_ended else "has too few places left"
        text = f"The quota is not filled, and on Prolific the main study {lack}."
        if room.allowed:
            return Disagreement(text, "add")
        return Disagreement(f"{text} To add places, raise “Most people paid” in the design.", None)
    return None


def _of_the_design(listing: Listing) -> Disagreement | None:
    design = listing.phase.design
    if not listing.binds_the_design:
        return None
    if listing.codes and listing.codes != design.recruiter.codes.model_dump(exclude_none=True):
        text = "Participants are given other completion codes than those that Prolific knows."
        return Disagreement(text, "restate", True)
    if not listing.pilot and design.pay != paying(design.pay, listing):
        reward = money(listing.reward, listing.currency)
        return Disagreement(f"Prolific pays {reward}, and the report says otherwise.", "restate")
    return None
