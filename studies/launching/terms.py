"""What a draft should say, and where the one on Prolific says otherwise."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from django.utils import timezone

from studies.launching import codes
from studies.launching.choices import DEVICES, Choices, as_paragraphs, as_text, peripherals
from studies.launching.costs import money
from studies.launching.keeping_out import blocked_in, kept_out, with_blocklist
from studies.launching.places import room_for_draft
from studies.models import Listing, Phase
from studies.recruiting.prolific import replies

ONCE_EACH = {"max_submissions_per_participant": 1, "auto_rejection_categories": []}


class Difference(NamedTuple):
    what: str
    here: str
    there: str
    # The fields that put it right. With none, it is the owner's choice, and Prolific's stands.
    remedy: dict[str, Any] | None = None


def marker_of(phase: Phase, pilot: bool) -> str:
    """In the internal name. It finds a study again after a lost reply, and after a restore."""
    made = f"{phase.study.created_at:%y%m%d%H%M%S%f}"
    return f"[Lookalike {made} {phase.kind}{' pilot' * pilot}]"


def link_to(phase: Phase, site: str) -> str:
    return site + phase.get_absolute_url() + phase.design.recruiter.query


def terms_of(listing: Listing, site: str, in_account: Collection[str]) -> dict[str, Any]:
    """The fields of Prolific's study. `in_account` are the studies that it could keep out."""
    phase, design, choices = listing.phase, listing.phase.design, Choices(**listing.choices)
    # Once it is published, only those that came before it could have been kept out.
    until = listing.published_at or timezone.now()
    earlier = {
        each.prolific_id
        for each in kept_out(phase, listing.pilot, choices.roles_apart)
        if each.published_at and each.published_at <= until
    }
    return {
        "name": choices.title,
        "description": as_paragraphs(choices.description),
        "external_study_url": link_to(phase, site),
        "prolific_id_option": "url_parameters",
        "total_available_places": _places(listing, choices),
        "estimated_completion_time": design.minutes or choices.minutes,
        "reward": _stated_reward(listing) or choices.reward,
        "device_compatibility": choices.devices,
        "peripheral_requirements": peripherals(design),
        "completion_codes": codes.for_prolific(design.recruiter.codes, choices),
        "filters": with_blocklist([], {*earlier, *choices.keep_out} & set(in_account)),
    }


def _places(listing: Listing, choices: Choices) -> int:
    if listing.published_at:
        return listing.places
    room = room_for_draft(listing.phase, listing.pilot, timezone.now())
    return max(1, min(room.needed or choices.places, room.allowed))


def _stated_reward(listing: Listing) -> int | None:
    pay = None if listing.pilot else listing.phase.design.pay
    is_stated = pay and (pay.currency or "").upper() == listing.currency
    return round(pay.amount * 100) if pay and pay.amount and is_stated else None


def differences(listing: Listing, terms: dict[str, Any], found: replies.Study) -> list[Difference]:
    wanted = replies.Study.model_validate({"id": found.id, **terms})
    return [
        *_of_the_design(listing, terms, wanted, found),
        *_of_who_is_invited(wanted, found),
        *_of_choices(wanted, found),
    ]


def _of_the_design(
    listing: Listing, terms: dict[str, Any], wanted: replies.Study, found: replies.Study
) -> Iterator[Difference]:
    def remedy(*fields: str) -> dict[str, Any]:
        return {name: terms[name] for name in fields}

    if wanted.external_study_url != found.external_study_url:
        links = str(wanted.external_study_url), found.external_study_url or "none"
        yield Difference("Link", *links, remedy("external_study_url", "prolific_id_option"))
    minutes = wanted.estimated_completion_time, found.estimated_completion_time
    if minutes[0] != minutes[1]:
        here, there = map(str, minutes)
        yield Difference("Minutes", here, there, remedy("estimated_completion_time"))
    places = wanted.total_available_places, found.total_available_places
    if places[0] != places[1]:
        room = room_for_draft(listing.phase, listing.pilot, timezone.now())
        is_fixed = room.needed or places[1] > room.allowed
        fields = remedy("total_available_places") if is_fixed else None
        yield Difference("Places", str(places[0]), str(places[1]), fields)
    if wanted.reward != found.reward:
        here, there = (money(each.reward, listing.currency) for each in (wanted, found))
        was_amended = wanted.reward != listing.choices["reward"]
        yield Difference("Reward", here, there, remedy("reward") if was_amended else None)
    ours, theirs = _codes(wanted, listing.currency), _codes(found, listing.currency)
    if ours != theirs:
        here, there = ("\n".join(sorted(each)) or "none" for each in (ours - theirs, theirs - ours))
        yield Difference("Completion codes", here, there, remedy("completion_codes"))
    if lacking := set(wanted.peripheral_requirements) - set(found.peripheral_requirements):
        fields = {"peripheral_requirements": [*found.peripheral_requirements, *lacking]}
        yield Difference("Equipment", ", ".join(lacking), "not asked for", fields)


def _of_who_is_invited(wanted: replies.Study, found: replies.Study) -> Iterator[Difference]:
    ours, theirs = blocked_in(wanted.filters), blocked_in(found.filters)
    if ours - theirs:
        both = {"filters": with_blocklist(found.filters, ours | theirs)}
        yield Difference("Studies kept out", str(len(ours)), f"{len(ours & theirs)} of these", both)
    config = found.submissions_config
    fields = {"submissions_config": config | ONCE_EACH}
    if config.get("max_submissions_per_participant") not in (None, 1):
        yield Difference("Submissions a person", "one", "several", fields)
    if config.get("auto_rejection_categories"):
        yield Difference("Automatic rejection", "never", "switched on", fields)


def _of_choices(wanted: replies.Study, found: replies.Study) -> Iterator[Difference]:
    here, there = (
        {
            "Title": each.name,
            "Description": as_text(each.description),
            "Devices": devices_in_words(each),
        }
        for each in (wanted, found)
    )
    return (Difference(what, here[what], there[what]) for what in here if here[what] != there[what])


def devices_in_words(found: replies.Study) -> str:
    """To Prolific, none means all."""
    chosen = found.device_compatibility or DEVICES
    return ", ".join(label for name, label in DEVICES.items() if name in chosen)


def _codes(study: replies.Study, currency: str) -> set[str]:
    return {
        f"{entry.code} {codes.consequence(entry)}"
        + "".join(
            f" ({money(each.fixed_screen_out_reward, currency)}, {each.slots} at most)"
            for each in entry.actions
            if each.fixed_screen_out_reward
        )
        for entry in study.completion_codes
    }
