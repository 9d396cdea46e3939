"""Storing a design."""

from collections.abc import Iterable

from django.db import transaction

from studies.design.amendments import frozen_changes
from studies.design.parsing import StudyError
from studies.design.schema import Design
from studies.media.checks import check_amendment
from studies.media.library import keep
from studies.models import MediaFile, Phase, Study, Version
from studies.models.builds import with_uploads
from studies.recruiting.earlier_studies import newly_unknown

OVERTAKEN = "Someone else has changed this study meanwhile. Look at it, and then try again."


@transaction.atomic
def store_design(
    design: Design, after: int | None = None, media: Iterable[MediaFile] = ()
) -> Study:
    """Makes a draft, or a new version. Once a phase has opened, that is an amendment.

    With `after`, the latest version must have that number, which is 0 for a new study.
    `media` are pictures and videos that come with it.
    """
    study, created = Study.objects.select_for_update(no_key=True).get_or_create(slug=design.slug)
    design = with_uploads(design, study)
    content = design.model_dump(mode="json", exclude_none=True)
    latest = None if created else study.versions.latest("number")
    if after not in (None, latest.number if latest else 0):
        raise StudyError(OVERTAKEN)
    keep(study, media)
    if latest and latest.design.model_dump(mode="json", exclude_none=True) == content:
        return study
    opened = study.opened_phases
    if latest and opened and (frozen := frozen_changes(latest.design, design, opened)):
        raise StudyError(
            f"'{design.slug}' has been opened, so these are frozen: {', '.join(sorted(frozen))}. "
            "An amendment may change wording. For more, start a study with another slug."
        )
    dropped = study.phases.exclude(kind__in=design.phases)
    if in_use := dropped.exclude(participants=None, recruits=None).first():
        raise StudyError(
            f"{in_use} has participants, whose data or payments would go with it. "
            "Erase and pay them first, or duplicate the study and change the copy."
        )
    if latest and (problem := newly_unknown(latest.design, design, opened)):
        raise StudyError(problem)
    if latest and opened:
        check_amendment(study, latest.design, design)
    study.title, study.demo = design.title, design.demo
    study.save()
    Version.objects.create(study=study, number=study.versions.count() + 1, content=content)
    dropped.delete()
    for kind in design.phases:
        Phase.objects.get_or_create(study=study, kind=kind)
    return study
