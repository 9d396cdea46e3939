"""What an amendment may not do to the way in which people are recruited."""

from collections.abc import Collection

from studies.design.parsing import StudyError
from studies.design.schema import Design
from studies.models import Phase
from studies.recruiting.earlier_studies import newly_unknown


def check_recruiting(old: Design, new: Design, opened: Collection[str]) -> None:
    """An amendment passes no checklist. A problem that the study already had must not bar it."""
    for kind in sorted(opened):
        known = set(old.phases[kind].recruiter.problems())
        if added := [each for each in new.phases[kind].recruiter.problems() if each not in known]:
            raise StudyError(
                f"{Phase.Kind(kind).label} has opened, and could not have opened with this change. "
                + " ".join(added)
            )
    if unknown := newly_unknown(old, new, opened):
        raise StudyError(unknown)
