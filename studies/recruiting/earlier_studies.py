"""Whether `not_after` can keep anyone out."""

from collections.abc import Iterable, Iterator

from studies.design.phases import PhaseDesign
from studies.design.schema import Design
from studies.models import Study


def unknown_studies(slugs: Iterable[str]) -> list[str]:
    known = set(Study.objects.filter(slug__in=slugs).values_list("slug", flat=True))
    return [
        f"No study here has the slug “{slug}”, so not_after keeps nobody out by it."
        for slug in slugs
        if slug not in known
    ]


def newly_unknown(old: Design, new: Design, opened: Iterable[str]) -> str:
    """Only the slugs that were added, since an older one's study may have been deleted."""
    added = {
        slug
        for kind in opened
        for slug in new.phases[kind].not_after
        if slug not in old.phases[kind].not_after
    }
    return " ".join(unknown_studies(sorted(added)))


def known_by_cookie_alone(design: PhaseDesign) -> Iterator[str]:
    if not design.recruiter.id_parameter:
        return
    for earlier in Study.objects.filter(slug__in=design.not_after):
        if days := earlier.design.consent.retention_days:
            yield f"“{earlier.slug}” removes ids after {days} days. Then only a cookie tells."
        types = {phase.recruiter.type for phase in earlier.design.phases.values()}
        if design.recruiter.by_ticket or design.recruiter.type not in types:
            yield f"People had other ids in “{earlier.slug}”, so only a cookie tells."
