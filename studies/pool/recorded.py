"""Agents that run elsewhere: they are sent each set's setup, and send back a recording."""

from django.db import transaction
from django.db.models import QuerySet

from analysis.text import as_text
from jobs.queue import enqueue
from replays.runs import store_run
from scavenge import recording_file
from scavenge.recording import RecordingError, verify
from studies.models import ClipSet, Study
from studies.pool.sets import BUILD


def awaiting(study: Study, source: str) -> QuerySet[ClipSet]:
    waiting = study.sets.filter(built=False).exclude(members__source=source)
    return waiting.select_related("round__run__level").order_by("created_at")


@transaction.atomic
def add_recording(study: Study, source: str, content: bytes) -> bool:
    """Verifies a recording and gives it to its set. False if the set already has this very run."""
    study.lock()
    runs = [each.round.run for each in study.sets.select_related("round__run__level") if each.round]
    recording = recording_file.loads(as_text(content), {run.level.level for run in runs})
    verify(recording)
    if not (run := next((run for run in runs if run.setup == recording.setup), None)):
        raise RecordingError("no set of this study has its goal, level, rules and seed")

    clip_set = run.round.clip_set
    if earlier := clip_set.members.filter(source=source).first():
        if earlier.run.recording != recording:
            raise RecordingError(
                f"set {clip_set} has another run of {source}, which cannot be replaced"
            )
        return False
    clip_set.members.create(source=source, run=store_run(recording, source, clip_set.simulated))
    enqueue(BUILD, clip_set.pk, study.group)
    return True
