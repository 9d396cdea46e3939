"""Storing a design."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction

from studies.design.amendments import frozen_changes
from studies.design.parsing import StudyError
from studies.design.schema import Design
from studies.design.stored import as_stored, changes_nothing
from studies.media.checks import check_amendment
from studies.media.library import keep
from studies.models import MediaFile, Phase, Study, Version
from studies.models.builds import with_uploads
from studies.pool.clearing import clear_pool
from studies.pool.origins import earlier_studies
from studies.pool.reuse.naming import (
    check_held_out,
    completed_from,
    lock_named,
    owned_studies,
    with_played,
)
from studies.pool.reuse.taking import take_runs, tie
from studies.pool.without_humans import make_sets
from studies.recruiting.amending import check_recruiting
from studies.recruiting.prolific.amending import with_listed

OVERTAKEN = "Someone else has changed this study meanwhile. Look at it, and then try again."


@transaction.atomic
def store_design(
    design: Design,
    after: int | None = None,
    media: Iterable[MediaFile] = (),
    by: User | None = None,
) -> Study:
    """Makes a draft, or a new version. Once a phase has opened, that is an amendment.

    With `after`, the latest version must have that number, which is 0 for a new study.
    `media` are pictures and videos that come with it. `by` is the researcher, who must own the
    studies whose runs it takes. The operator need not.
    """
    lock_named(design)
    study, created = Study.objects.select_for_update(no_key=True).get_or_create(slug=design.slug)
    latest = None if created else study.versions.latest("number")
    design, earlier = _with_reused(with_uploads(design, study), study, latest, by)
    if after not in (None, latest.number if latest else 0):
        raise StudyError(OVERTAKEN)
    if latest:
        design = with_listed(design, latest.design, study)
    keep(study, media)
    if latest and changes_nothing(design, latest.design):
        _fill_pool(study, latest, earlier, by)
        return study
    content = as_stored(design, latest.design if latest else None)
    design, opened = Design.model_validate(content), study.opened_phases
    if latest and opened and (frozen := frozen_changes(latest.design, design, opened)):
        raise StudyError(
            f"'{design.slug}' has been opened, so these are frozen: {', '.join(sorted(frozen))}. "
            "An amendment may reword titles, the consent, instructions and the debrief, but no "
            "question, and nothing else that bears on the analysis. For more, start a study with "
            "another slug."
        )
    dropped = study.phases.exclude(kind__in=design.phases)
    if in_use := dropped.exclude(participants=None, recruits=None).first():
        raise StudyError(
            f"{in_use} has participants, whose data or payments would go with it. "
            "Erase and pay them first, or duplicate the study and change the copy."
        )
    if latest and opened:
        check_recruiting(latest.design, design, opened)
        check_amendment(study, latest.design, design)
    study.title, study.demo = design.title, design.demo
    study.save()
    Version.objects.create(study=study, number=study.versions.count() + 1, content=content)
    dropped.delete()
    for kind in design.phases:
        Phase.objects.get_or_create(study=study, kind=kind)
    _fill_pool(study, latest, earlier, by)
    return study


@transaction.atomic
def take_more_runs(study: Study, by: User) -> None:
    """Those that have become eligible since its design was stored."""
    design, number = study.design, study.version.number
    assert design.pool
    lock_named(design)
    study.lock()
    if study.pool_is_frozen:
        raise StudyError("Judging has opened, so the pool is frozen.")
    if study.opened_phases:
        owned_studies([each.slug for each in earlier_studies(study)], by)
        take_runs(study, by)
    else:
        # An earlier study that was still a draft may have changed what is played.
        pool = design.pool.model_copy(update={"play": []})
        store_design(design.model_copy(update={"pool": pool}), number, by=by)


def _with_reused(
    design: Design, study: Study, latest: Version | None, by: User | None
) -> tuple[Design, list[Study]]:
    """With the studies to take runs from now. A save that leaves the pool as it is takes none,
    so an owner of this study alone can still amend its wording."""
    if not (design.pool and design.pool.reuse):
        return design, []
    if latest and _for_sets(latest.design) == _for_sets(design):
        return design, []
    if latest and study.opened_phases:
        played = latest.design.played
        return with_played(design, played) if played else design, []
    earlier = owned_studies(design.pool.reuse, by)
    check_held_out(design.pool, latest.design.pool if latest else None)
    return completed_from(design, earlier), earlier


def _for_sets(design: Design) -> object:
    """All that a pool is made from, where no players of its own come to fill it."""
    pool = design.pool
    is_made = pool and (pool.reuse or pool.plays_alone)
    return (pool.model_dump(mode="json"), design.demo) if pool and is_made else None


def _fill_pool(study: Study, before: Version | None, earlier: list[Study], by: User | None) -> None:
    was = before and _for_sets(before.design)
    # A slug may have passed to another study.
    is_retied = earlier and set(earlier) != set(earlier_studies(study))
    if _for_sets(study.design) != was or is_retied:
        if was:
            clear_pool(study, earlier)
        tie(study, earlier)
        if study.design.pool and study.design.pool.plays_alone:
            make_sets(study)
    if earlier:
        take_runs(study, by)
