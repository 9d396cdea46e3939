"""Making sets of an earlier study's runs. The caller holds the locks of both."""

from collections import Counter

from django.contrib.auth.models import User

from jobs.queue import enqueue
from studies.models import LogEntry, Study
from studies.pool.origins import ORIGIN
from studies.pool.reuse.choosing import select
from studies.pool.sets import BUILD


def tie(study: Study, earlier: list[Study]) -> None:
    """For a pool that starts afresh. It may have kept some sets that were dropped by hand."""
    study.reuses.all().delete()
    for each in earlier:
        kept = study.sets.filter(pilot=False, **{ORIGIN: each}).count()
        study.reuses.create(earlier=each, slug=each.slug, title=each.mask(each.title), taken=kept)


def take_runs(study: Study, by: User | None) -> None:
    """Those that are eligible and that the pool lacks, so it may be called again."""
    rounds, left_out = select(study)
    for round in rounds:
        clip_set = study.sets.create(
            round=round, challenge=round.challenge, simulated=round.participant.simulated
        )
        enqueue(BUILD, clip_set.pk, study.group)
    taken = Counter(round.participant.phase.study_id for round in rounds)
    for reuse in study.reuses.select_related("earlier"):
        if not (earlier := reuse.earlier):
            continue
        reuse.taken += taken[earlier.pk]
        reuse.left_out = dict(left_out[earlier.pk])
        reuse.save(update_fields=["taken", "left_out"])
        if taken[earlier.pk]:
            detail = f"{taken[earlier.pk]} from {earlier.slug}, for {study.slug}"
            for each in (earlier, study):
                each.log.create(user=by, action=LogEntry.Action.REUSED, detail=detail)
