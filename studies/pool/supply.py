"""Whether a newcomer to a judging phase would have anything to judge."""

from typing import Any

from django.db.models import QuerySet

from studies.database.prepared import Blank, Prepared
from studies.models import ClipSet, Phase


def is_out_of_clips(phase: Phase, browser: str | None = None) -> bool:
    """No set is ready or being made, and none can be added. `browser`'s own sets do not count."""
    if phase.kind != Phase.Kind.JUDGE or phase.state != Phase.State.OPEN:
        return False
    is_left = _a_set.rows(phase.study, browser or "", has_browser=bool(browser))
    return not is_left and phase.study.pool_is_frozen


@Prepared
def _a_set(study: Blank, browser: Blank, has_browser: bool) -> QuerySet[ClipSet, Any]:
    sets = ClipSet.objects.filter(study=study).counted().available()
    if has_browser:
        sets = sets.exclude(round__participant__browser=browser)
    return sets.values("pk")[:1]
