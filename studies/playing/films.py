"""Keeping the pieces of a run's film as they come, and joining them before the run is checked."""

import shutil
import tempfile
from contextlib import ExitStack
from datetime import timedelta
from io import BytesIO
from typing import IO

from django.db import transaction
from django.db.models import Count, Sum
from django.utils import timezone
from pydantic import Field

from jobs.models import Job
from jobs.queue import enqueue, put_off
from jobs.registry import VIDEO, Progress, job
from replays.batches import Message
from replays.builds import BuildError
from replays.builds.films import Report, developed, most_bytes
from replays.files import claim, new_file
from replays.footage import keeping_footage
from replays.models import Run
from replays.storage.base import FileLost
from studies.models import Participant, Round
from studies.models.builds import FilmPiece
from studies.playing.recording import CHECK, JOIN_FILM

GIVE_UP_WAITING = "await-film"
MAX_PIECE_BYTES, MAX_PIECES = 4_000_000, 1000
# Since the latest piece. A player may close a laptop with some unsent, and open it again.
WAIT_FOR_MORE = timedelta(hours=6)


class OverLimit(Exception):
    pass


class NotWanted(Exception):
    """The run has failed or gone, or another tab played it."""


class Label(Message):
    """What a browser says of a piece."""

    # The tab that plays.
    take: str = Field(pattern=r"^[0-9a-z-]{8,40}$")
    number: int = Field(ge=0, lt=MAX_PIECES)
    # It marks the last piece.
    report: Report | None = None


def keep_piece(round: Round, label: Label, pictures: bytes) -> None:
    """Repeats do nothing."""
    if len(pictures) > MAX_PIECE_BYTES:
        raise OverLimit(f"A piece of film may have {MAX_PIECE_BYTES // 10**6} MB at most.")
    with new_file("films", BytesIO(pictures), ".piece") as name, transaction.atomic():
        run = _locked_run(round)
        if not run or run.tab not in ("", label.take) or _is_cut_short(run):
            raise NotWanted
        pieces = run.film_pieces
        is_repeat = pieces.filter(tab=label.take, number=label.number).exists()
        if is_repeat or run.log or run.state == Run.State.CHECKED:
            return
        held = pieces.aggregate(count=Count("pk"), size=Sum("size", default=0))
        is_too_large = held["size"] + len(pictures) > most_bytes(run.rules["seconds"])
        if is_too_large or held["count"] >= MAX_PIECES:
            raise OverLimit("This film is too large for the length of its round.")
        claim(name)
        report = label.report.model_dump_json() if label.report else ""
        pieces.create(
            tab=label.take, number=label.number, file=name, size=len(pictures), report=report
        )
        if run.state == Run.State.ENDED:
            enqueue(JOIN_FILM, run.pk, round.participant.study.group)


@job(JOIN_FILM, VIDEO)
def join(run_id: str, progress: Progress) -> None:
    if not (round := _waiting(run_id)):
        return
    pieces = list(round.run.film_pieces.filter(tab=round.run.tab).order_by("number"))
    last = next((each for each in pieces if each.report), None)
    if _is_cut_short(round.run):
        _settle(round)
    elif last and pieces.index(last) == last.number:
        try:
            _join(round, pieces[: last.number + 1], Report.model_validate_json(last.report))
        except BuildError as error:
            _settle(round, failure=str(error))
    else:
        group = round.participant.study.group
        put_off(GIVE_UP_WAITING, run_id, group, timezone.now() + WAIT_FOR_MORE)


@job(GIVE_UP_WAITING)
def give_up_waiting(run_id: str, progress: Progress) -> None:
    if round := _waiting(run_id):
        _settle(round, failure="Its film did not arrive whole.")


def _waiting(run_id: str) -> Round | None:
    rounds = Round.objects.select_related("run", "participant__phase__study")
    round = rounds.filter(run__pk=run_id, run__state=Run.State.ENDED).first()
    return round if round and not round.run.log else None


def _is_cut_short(run: Run) -> bool:
    return Run.Flag.FAILED in run.flags or Run.Flag.RELOADED in run.flags


def _join(round: Round, pieces: list[FilmPiece], report: Report) -> None:
    if round.purpose == Round.Purpose.PRACTICE:
        # Nobody is ever shown it, so the page sends no pictures.
        with transaction.atomic():
            if run := _settle(round):
                run.log = report.as_log()
                run.save(update_fields=["log"])
        return
    with ExitStack() as stack:
        pictures = stack.enter_context(tempfile.TemporaryFile())
        for piece in pieces:
            _copy(piece, pictures)
        film = stack.enter_context(developed(pictures))
        if film.ticks != len(round.run.keys):
            raise BuildError("Its film is not as long as the run.")
        try:
            with keeping_footage(round.run, film.webm, ".webm"):
                if not (run := _settle(round)):
                    raise NotWanted
                run.log = report.as_log(film.dropped)
                film.mark(run)
                run.save(update_fields=["log", "dropped_frames", "flags"])
        except NotWanted:
            return


def _copy(piece: FilmPiece, whole: IO[bytes]) -> None:
    try:
        with piece.file.open("rb") as file:
            shutil.copyfileobj(file, whole)
    except FileLost:
        raise BuildError("A piece of its film was lost from the storage.") from None


@transaction.atomic
def _settle(round: Round, failure: str = "") -> Run | None:
    """Ends the wait for a film. None if another worker has, or if its player has withdrawn."""
    run = _locked_run(round)
    if not run or run.log or run.state != Run.State.ENDED:
        return None
    if failure and not _is_cut_short(run):
        run.problem = failure
        run.flag(Run.Flag.FAILED)
        run.save(update_fields=["problem", "flags"])
    run.film_pieces.all().delete()
    Job.objects.filter(kind=GIVE_UP_WAITING, key=str(run.pk), state=Job.State.WAITING).delete()
    enqueue(CHECK, run.pk, round.participant.study.group)
    return run


def _locked_run(round: Round) -> Run | None:
    """The participant first, as an erasure locks them before it deletes their runs."""
    if not Participant.objects.filter(pk=round.participant_id).lock():
        return None
    return Run.objects.select_for_update(no_key=True).filter(pk=round.run_id).first()
