"""Deleting the runs of someone who was erased, with every trial that showed them."""

from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from jobs.models import Job
from jobs.queue import put_off
from jobs.registry import Progress, job
from replays.models import Clip, Run
from studies.cached_counts import COUNTS
from studies.database.small_steps import commit, small_steps
from studies.judging.replacement import vacate
from studies.models import Derived, Participant, Study, Trial

CLEAR = "clear-withdrawn-run"
# Whoever erases does the work at once. The job is for when they are cut short.
TIME_TO_CLEAR = timedelta(seconds=30)


def clear_later(run_id: UUID, study: Study) -> None:
    put_off(CLEAR, run_id, study.group, timezone.now() + TIME_TO_CLEAR)


def clear_withdrawn_runs(study: Study | None = None) -> None:
    """Those of one study and of the studies that it reuses, or of all. It may run twice at once."""
    pending = Job.objects.filter(kind=CLEAR)
    if study:
        earlier = Study.with_deleted.filter(reused_by__study=study)
        pending = pending.filter(group__in=[each.group for each in (study, *earlier)])
    for each in pending:
        _clear(UUID(each.key))


@job(CLEAR)
def clear(run_id: str, progress: Progress) -> None:
    _clear(UUID(run_id))


def _clear(run_id: UUID) -> None:
    clips = list(Clip.objects.filter(run=run_id).values_list("pk", flat=True))
    trials = Trial.objects.filter(showings__member__clip__in=clips)

    def take_from_their_judges(ids: list[UUID]) -> None:
        Participant.objects.filter(pk__in=Trial.objects.filter(pk__in=ids).values("judge")).lock()
        vacate(list(Trial.objects.filter(pk__in=ids)))

    def delete_the_run() -> None:
        # Locked, so that a worker cannot add a clip's file between this and the deletion.
        list(Clip.objects.select_for_update().filter(pk__in=clips).only("pk"))
        Derived.objects.filter(kind=COUNTS, study__sets__members__run=run_id).delete()
        Run.objects.filter(pk=run_id).delete()
        Job.objects.filter(key__in=map(str, [run_id, *clips])).delete()

    for _ in small_steps(trials, take_from_their_judges):
        pass
    commit(delete_the_run)
