"""The background work of a study. Each job takes an id, and may run twice."""

from uuid import UUID

from jobs.registry import SPEECH, Progress, job
from replays.models import Run
from replays.runs import check_run
from studies import lost_files  # noqa: F401
from studies.ethics import enforcing, retention  # noqa: F401
from studies.export import building  # noqa: F401
from studies.findings import (  # noqa: F401
    automatic_judge,
    heatmaps,
    judgments,
    planning,
    play,
    review,
    suspicion,
    themes,
)
from studies.findings.live import planning as live_planning  # noqa: F401
from studies.live.checking import check_match
from studies.live.storing import CHECK_MATCH
from studies.media import library  # noqa: F401
from studies.models import ClipSet, Round, Take
from studies.notes.speech import takes
from studies.notes.speech.transcription import transcribe
from studies.playing import counting, films  # noqa: F401
from studies.playing.recording import CHECK
from studies.pool import sets
from studies.recruiting import credit  # noqa: F401
from studies.recruiting.prolific import polling  # noqa: F401
from studies.recruiting.prolific.paying import worker  # noqa: F401


@job(CHECK)
def check(run_id: str, progress: Progress) -> None:
    if not (round := Round.objects.filter(run__pk=run_id).first()):
        return
    if round.run.state == Run.State.ENDED:
        check_run(round.run)
    sets.offer(round)


@job(CHECK_MATCH)
def check_a_match(match_id: str, progress: Progress) -> None:
    check_match(UUID(match_id))
    for round in Round.objects.filter(run__match_seat__match=UUID(match_id)):
        sets.offer(round)


@job(sets.BUILD)
def build_set(set_id: str, progress: Progress) -> None:
    if clip_set := ClipSet.objects.filter(pk=set_id).first():
        sets.build(clip_set)


@job(takes.TRANSCRIBE, SPEECH)
def transcribe_take(take_id: str, progress: Progress) -> None:
    if take := Take.objects.filter(pk=take_id).first():
        transcribe(take, progress)


@job(takes.GIVE_UP_WAITING)
def give_up_waiting(take_id: str, progress: Progress) -> None:
    if take := Take.objects.filter(pk=take_id).first():
        takes.enqueue_transcript(take)
