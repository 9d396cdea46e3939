"""Emptying a pool that was made from its design, when a draft's design changes."""

from django.db.models import OuterRef, Q, Subquery

from jobs.models import Job
from replays.games.registry import PATHS, UPLOADS
from replays.models import HUMAN, Clip, Run
from studies.models import Member, Study
from studies.pool.origins import ORIGIN


def clear_pool(study: Study, earlier: list[Study]) -> None:
    """A set that a pilot was shown stays, uncounted. One that was dropped by hand stays dropped,
    unless its run is of a study that is no longer among `earlier`."""
    made = study.sets.exclude(members__run__game__in=(UPLOADS, PATHS))
    still_wanted = Q(setup__isnull=False) | Q(**{f"{ORIGIN}__in": earlier})
    made = made.exclude(pk__in=made.filter(still_wanted, dropped_by_hand=True))
    made.filter(members__showings__isnull=False).update(pilot=True)
    gone = made.filter(pilot=False)
    members = list(Member.objects.filter(clip_set__in=gone).values_list("run", "clip"))
    runs, clips = {run for run, _ in members}, {clip for _, clip in members if clip}
    sets = list(gone.values_list("pk", flat=True))
    gone.delete()

    unused = list(Clip.objects.filter(pk__in=clips, memberships=None).values_list("pk", flat=True))
    Job.objects.filter(group=study.group, key__in=map(str, [*sets, *unused])).delete()
    Clip.objects.filter(pk__in=unused).delete()
    # Runs with identical inputs share a clip, which must not go with the one that it was made of.
    user = Member.objects.filter(clip=OuterRef("pk")).values("run")[:1]
    Clip.objects.filter(pk__in=clips).update(run=Subquery(user))
    Run.objects.filter(pk__in=runs).exclude(source=HUMAN).only("pk").delete()
    # An export holds runs that a withdrawal could no longer trace to this study.
    study.derived.all().delete()
