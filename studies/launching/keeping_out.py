"""The studies whose participants Prolific is not to invite."""

from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import Q

from studies.models import Listing, Phase, Recruit
from studies.pool.origins import earlier_studies

BLOCKLIST = "previous_studies_blocklist"


def kept_out(phase: Phase, pilot: bool, roles_apart: bool) -> list[Listing]:
    listings = Listing.objects.published().filter(phase__in=_phases(phase, roles_apart))
    not_earlier = Q(phase=phase) if pilot else Q(phase=phase, pilot=False)
    return list(listings.exclude(not_earlier).select_related("phase__study"))


def beyond_reach(
    phase: Phase, pilot: bool, roles_apart: bool, in_account: Collection[str]
) -> Iterator[str]:
    """Those that Prolific cannot be told of: they were made by hand, or in another account."""
    listed = kept_out(phase, pilot, roles_apart)
    known = {(each.phase_id, each.pilot) for each in listed if each.prolific_id in in_account}
    recruits = Recruit.objects.filter(phase__in=_phases(phase, roles_apart))
    came_to = set(recruits.values_list("phase", "pilot").order_by().distinct())
    came_to |= {(each.phase_id, each.pilot) for each in listed}
    for phase_id, of_pilot in sorted(came_to - known):
        other = Phase.objects.get(pk=phase_id)
        if other.design.recruiter.type == "prolific":
            yield f"{other.study.slug}: {str(other).lower()}{' pilot' * of_pilot}"


def _phases(phase: Phase, roles_apart: bool) -> list[Phase]:
    """An id enters a phase once, pilot or not. Those in another role have read a debrief."""
    which = Q(pk=phase.pk) | Q(study__slug__in=phase.design.not_after)
    if roles_apart:
        which |= Q(study=phase.study) | Q(study__in=earlier_studies(phase.study), kind="play")
    return list(Phase.objects.filter(which, study__deleted_slug=""))


def blocked_in(filters: list[dict[str, Any]]) -> set[str]:
    lists = (each for each in filters if each.get("filter_id") == BLOCKLIST)
    return {str(study) for each in lists for study in each.get("selected_values") or []}


def with_blocklist(filters: list[dict[str, Any]], studies: set[str]) -> list[dict[str, Any]]:
    """The screeners that an owner has added on Prolific stay."""
    others = [each for each in filters if each.get("filter_id") != BLOCKLIST]
    return others + [{"filter_id": BLOCKLIST, "selected_values": sorted(studies)}] * bool(studies)
