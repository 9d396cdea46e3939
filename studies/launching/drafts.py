"""Making, changing and discarding a draft on Prolific. A draft costs nothing."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import transaction

from studies.errors import NotAllowed
from studies.launching.choices import Choices, as_text
from studies.launching.codes import codes_of
from studies.launching.keeping_out import blocked_in, with_blocklist
from studies.launching.stating import state_as_listed, state_codes, state_draft
from studies.launching.terms import Difference, differences, marker_of, terms_of
from studies.models import Listing, Phase
from studies.recruiting.prolific import replies
from studies.recruiting.prolific.client import Prolific
from studies.recruiting.prolific.errors import NotFound, ProlificError, Unknown
from studies.recruiting.prolific.replies import StudyStatus

# After this long, a call that got no reply is taken not to act any more.
SETTLES_WITHIN = timedelta(minutes=2)
UNSETTLED = (
    "Prolific has not confirmed the draft, and may still make it. Look again in two minutes. "
    "If it is not there by then, you can ask for it once more."
)


class Project(NamedTuple):
    id: str
    title: str
    workspace: replies.Workspace
    balance: replies.Balance


def projects_of(client: Prolific) -> list[Project]:
    found = []
    for workspace in client.workspaces():
        if projects := client.projects(workspace.id):
            balance = client.balance(workspace.id)
            found += [Project(each.id, each.title, workspace, balance) for each in projects]
    return found


def made_for(phase: Phase, pilot: bool, studies: list[replies.Study]) -> replies.Study | None:
    """A copy that was made on Prolific has the marker too, so one that is published comes first."""
    marked = [each for each in studies if marker_of(phase, pilot) in each.internal_name]
    return min(marked, key=lambda each: each.status == StudyStatus.UNPUBLISHED, default=None)


def make_draft(
    client: Prolific,
    phase: Phase,
    pilot: bool,
    choices: Choices,
    project: Project,
    site: str,
    now: datetime,
    for_attention: bool = False,
) -> tuple[Listing, bool]:
    """With whether it is new. Whichever call is repeated or reply lost, Prolific gets one."""
    studies = client.studies()
    # A restore may have lost the phase's other study too, whose people would then go unpaid.
    other = made_for(phase, not pilot, studies)
    if other and not phase.listings.filter(pilot=not pilot).exists():
        _take_back(client, phase, not pilot, choices, client.study(other.id))
    if lost := made_for(phase, pilot, studies):
        return _take_back(client, phase, pilot, choices, client.study(lost.id)), False
    with transaction.atomic():
        listing = _claim(phase, pilot, choices, project, now)
        state_draft(listing, choices.minutes, for_attention)
    fields = terms_of(listing, site, {each.id for each in studies})
    name = f"{phase.study.slug} {marker_of(phase, pilot)}"
    try:
        made = client.create_study(fields | {"project": project.id, "internal_name": name})
    except Unknown:
        with suppress(ProlificError):
            if confirm(client, listing):
                return listing, True
        raise NotAllowed(UNSETTLED) from None
    except ProlificError:
        listing.delete()
        raise
    note(listing, made)
    return listing, True


def _claim(phase: Phase, pilot: bool, choices: Choices, project: Project, now: datetime) -> Listing:
    """The row comes before the call, so that a second click finds it."""
    phase.study.lock()
    if pilot and phase.opened_at:
        raise NotAllowed(f"{phase} has been opened, so it can have no pilot.")
    if earlier := phase.listings.filter(pilot=pilot).first():
        if earlier.prolific_id:
            raise NotAllowed("Prolific has this study already, so no second draft was made.")
        if now - earlier.created_at < SETTLES_WITHIN:
            raise NotAllowed(UNSETTLED)
        earlier.delete()
    return phase.listings.create(pilot=pilot, created_at=now, **_row(choices, project))


def _row(choices: Choices, project: Project) -> dict[str, Any]:
    return {
        "choices": choices.model_dump(),
        "workspace": project.workspace.id,
        "currency": project.balance.currency,
        "reward": choices.reward,
        "places": choices.places,
    }


def _take_back(
    client: Prolific, phase: Phase, pilot: bool, choices: Choices, found: replies.Study
) -> Listing:
    """One whose reply was lost, or that was made after the backup that has been restored."""
    if not (listing := phase.listings.filter(pilot=pilot).first()):
        projects = {each.id: each for each in projects_of(client)}
        project = projects.get(found.project or "") or projects[choices.project]
        paid = found.screen_out_payment
        as_found = {
            "project": project.id,
            "screen_out_reward": paid and paid.fixed_screen_out_reward,
            "screen_out_slots": paid and paid.slots,
        }
        row = _row(choices.model_copy(update=as_found), project)
        listing, _ = phase.listings.get_or_create(pilot=pilot, defaults=row)
    if listing.prolific_id not in ("", found.id):
        return listing
    note(listing, found)
    if listing.published_at:
        state_as_listed(listing)
    return listing


def confirm(client: Prolific, listing: Listing) -> bool:
    """Looks for a draft whose reply was lost."""
    if found := made_for(listing.phase, listing.pilot, client.studies()):
        note(listing, client.study(found.id))
    return bool(found)


def look(client: Prolific, listing: Listing) -> replies.Study:
    note(listing, found := client.study(listing.prolific_id))
    if found.project and found.project != listing.choices.get("project", found.project):
        _follow_move(client, listing, found.project)
    return found


def _follow_move(client: Prolific, listing: Listing, project_id: str) -> None:
    """Another workspace has another balance, and may have another currency."""
    if project := next((each for each in projects_of(client) if each.id == project_id), None):
        listing.choices["project"] = project.id
        listing.workspace, listing.currency = project.workspace.id, project.balance.currency
        listing.save(update_fields=["choices", "workspace", "currency"])


def note(listing: Listing, found: replies.Study) -> None:
    listing.note(found.status, found.reward, found.total_available_places)
    listing.prolific_id = found.id
    if listing.published_at and found.completion_codes:
        codes = codes_of(found, listing.phase.design.recruiter.codes)
        listing.codes = codes.model_dump(exclude_none=True)
    Listing.objects.filter(pk=listing.pk).update(prolific_id=found.id, codes=listing.codes)


def compare(
    client: Prolific, listing: Listing, found: replies.Study, site: str
) -> list[Difference]:
    in_account = {each.id for each in client.studies()}
    return differences(listing, terms_of(listing, site, in_account), found)


def change_draft(
    client: Prolific, listing: Listing, choices: Choices, site: str, for_attention: bool = False
) -> None:
    """What the owner has set on Prolific, and cannot set here, stays."""
    found = _draft(client, listing)
    listing.choices, listing.reward = choices.model_dump(), choices.reward
    state_draft(listing, choices.minutes, for_attention)
    in_account = {each.id for each in client.studies()}
    terms, before = terms_of(listing, site, in_account), blocked_in(found.filters)
    if (blocked := blocked_in(terms.pop("filters")) | (before - in_account)) != before:
        terms["filters"] = with_blocklist(found.filters, blocked)
    terms["peripheral_requirements"] = sorted(
        {*terms["peripheral_requirements"], *found.peripheral_requirements}
    )
    if as_text(terms["description"]) == as_text(found.description):
        del terms["description"]
    note(listing, client.update_study(listing.prolific_id, terms))
    listing.save(update_fields=["choices"])


def bring_in_step(client: Prolific, listing: Listing, site: str) -> None:
    """Gives the draft all that the design says now."""
    found = _draft(client, listing)
    state_codes(listing.phase)
    remedies = (each.remedy or {} for each in compare(client, listing, found, site))
    if fields := {name: value for remedy in remedies for name, value in remedy.items()}:
        note(listing, client.update_study(listing.prolific_id, fields))
    if "reward" in fields:
        listing.choices["reward"] = fields["reward"]
        listing.save(update_fields=["choices"])


def discard(client: Prolific, listing: Listing, now: datetime) -> None:
    if not (listing.prolific_id or confirm(client, listing)):
        if now - listing.created_at < SETTLES_WITHIN:
            raise NotAllowed(UNSETTLED)
    elif listing.published_at:
        raise NotAllowed("It has been published, so it is no longer a draft.")
    else:
        with suppress(NotFound):
            _draft(client, listing)
            client.delete_study(listing.prolific_id)
    listing.delete()


def _draft(client: Prolific, listing: Listing) -> replies.Study:
    found = look(client, listing)
    if listing.status != Listing.Status.UNPUBLISHED:
        raise NotAllowed(f"It is {listing.status_in_words} on Prolific, and no longer a draft.")
    return found
