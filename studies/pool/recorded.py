"""Agents that run elsewhere: they are sent each set's setup, and send back a recording."""

from django.db import transaction
from django.db.models import QuerySet

from analysis.text import as_text
from jobs.queue import enqueue
from replays.games import GameError
from replays.runs import matched_run, store_level
from studies.models import ClipSet, Study
from studies.pool.sets import BUILD

MAX_BYTES = 1_000_000


def awaiting(study: Study, source: str) -> QuerySet[ClipSet]:
    waiting = study.sets.filter(built=False).exclude(members__source=source)
    return waiting.select_related("round__run__level").order_by("created_at")


@transaction.atomic
def add_recording(study: Study, source: str, content: bytes) -> bool:
    """Verifies a recording and gives it to its set. False if the set already has this very run."""
    study.lock()
    rows = study.sets.select_related("round__run__level").order_by("pilot", "created_at")
    sets = [(each.run_to_match, each) for each in rows if each.round or each.setup]
    run, inputs = study.design.game.read_recording(as_text(content), [run for run, _ in sets])
    clip_set = next(its for each, its in sets if each is run)
    if earlier := clip_set.members.filter(source=source).first():
        if earlier.run.keys != inputs.keys:
            raise GameError(f"set {clip_set} has another run of {source}, which cannot be replaced")
        return False
    run.level = store_level(run.level)
    matched = matched_run(run, inputs, source, clip_set.simulated)
    matched.save(force_insert=True)
    clip_set.members.create(source=source, run=matched)
    enqueue(BUILD, clip_set.pk, study.group)
    return True
