"""Taking sets of paths out of a pool before judging opens, with all that was made of them."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction

from jobs.models import Job
from replays.clips import RENDER
from replays.models import Clip, Run
from replays.uploads import UploadError
from studies.cached_counts import forget_counts
from studies.models import Member, Study, Trial
from studies.pool.paths.stored import sets_of
from studies.pool.uploads.removing import forget_unused_levels


@transaction.atomic
def empty_pool(study: Study) -> None:
    """Dropped sets stay, as a record of the loss."""
    study.lock()
    discard_sets(study, list(sets_of(study).kept().values_list("pk", flat=True)))


def discard_sets(study: Study, sets: Collection[UUID]) -> None:
    """A run or a clip that another set shares stays."""
    if not sets:
        return
    # A demo's pool may grow after it opens, but its judgments count and must not be lost.
    if study.opened_phases:
        raise UploadError("Judging has opened, so no set can be removed or changed.")
    members = Member.objects.filter(clip_set__in=sets)
    runs, levels = (set(members.values_list(field, flat=True)) for field in ("run", "run__level"))
    # Locked, so that a worker cannot add a file between this and the deletion.
    list(Clip.objects.select_for_update().filter(run__in=runs).only("pk"))
    # Only pilots can have seen them.
    Trial.objects.filter(showings__member__in=members).delete()
    study.sets.filter(pk__in=sets).delete()
    forget_counts(study)
    unused = Clip.objects.filter(run__in=runs, memberships=None)
    Job.objects.filter(kind=RENDER, key__in=[str(clip.pk) for clip in unused]).delete()
    unused.delete()
    Run.objects.filter(pk__in=runs, memberships=None).delete()
    forget_unused_levels(levels)
