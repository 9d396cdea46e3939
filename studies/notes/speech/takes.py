"""Keeping the pieces of a take, and joining them."""

from datetime import datetime, timedelta
from io import BytesIO
from itertools import count, takewhile

from django.db import transaction
from django.db.models.fields.files import FieldFile
from pydantic import BaseModel, ConfigDict, Field

from jobs.models import Job
from jobs.queue import enqueue, put_off
from replays.files import claim, new_file, release
from studies.design.judging import MOST_CLIPS
from studies.models import Piece, Take
from studies.notes.locking import lock_author
from studies.notes.speech.timeline import Mark

TRANSCRIBE = "transcribe"
GIVE_UP_WAITING = "await-speech"

MAX_PIECE_BYTES = 2_000_000
MAX_TAKE_BYTES = 30_000_000
MAX_PIECES = 2_000
MAX_MARKS_A_PIECE = 200
# After this long without another piece, what has arrived is transcribed.
WAIT_FOR_MORE = timedelta(seconds=30)
MAX_TAKES_A_PAGE = 20


class OverLimit(Exception):
    pass


class Label(BaseModel):
    """What a browser says of a piece."""

    model_config = ConfigDict(allow_inf_nan=False)

    take: str = Field(pattern=r"^[0-9a-z-]{1,40}$")
    number: int = Field(ge=0, lt=MAX_PIECES)
    last: bool = False
    container: Take.Container
    # The address of each clip on the page. As sent, a mark's side is an index into these.
    subjects: list[str] = Field(min_length=1, max_length=MOST_CLIPS)
    marks: list[Mark] = Field([], max_length=MAX_MARKS_A_PIECE)


def keep_piece(blank: Take, label: Label, audio: bytes, now: datetime) -> None:
    """`blank` says who speaks about what, and is stored if the take is new. Repeats do nothing."""
    if len(audio) > MAX_PIECE_BYTES:
        raise OverLimit(f"A piece of audio may have {MAX_PIECE_BYTES // 10**6} MB at most.")
    with new_file("speech", BytesIO(audio), ".piece") as name:
        _add_piece(blank, label, name, len(audio), now)


@transaction.atomic
def _add_piece(blank: Take, label: Label, name: str, size: int, now: datetime) -> None:
    take = _locked_take(blank, label)
    if label.number < take.assembled or take.pieces.filter(number=label.number).exists():
        return
    take.size += size
    if take.size > MAX_TAKE_BYTES:
        raise OverLimit(f"A recording may have {MAX_TAKE_BYTES // 10**6} MB at most.")
    if label.last:
        take.total = label.number + 1
    take.save(update_fields=["size", "total"])
    claim(name)
    take.pieces.create(number=label.number, file=name, marks=label.marks)

    if take.total == take.assembled + take.pieces.count():
        Job.objects.filter(kind=GIVE_UP_WAITING, key=str(take.pk)).delete()
        enqueue_transcript(take)
    else:
        put_off(GIVE_UP_WAITING, take.pk, take.speaker.study.group, now + WAIT_FOR_MORE)


def _locked_take(blank: Take, label: Label) -> Take:
    subject = blank.trial or blank.round
    assert subject
    lock_author(blank.speaker_id, subject)
    takes = blank.speaker.takes
    if take := takes.select_for_update().filter(key=label.take).first():
        return take
    if takes.filter(trial=blank.trial, round=blank.round).count() >= MAX_TAKES_A_PAGE:
        raise OverLimit(f"A page may have {MAX_TAKES_A_PAGE} recordings at most.")
    blank.key, blank.container = label.take, label.container
    blank.save()
    return blank


def enqueue_transcript(take: Take) -> None:
    enqueue(TRANSCRIBE, take.pk, take.speaker.study.group)


def assemble(take: Take) -> bool:
    """Adds the pieces that follow on without a gap. False if the take changed or went meanwhile."""
    waiting = {piece.number: piece for piece in take.pieces.all()}
    pieces = [waiting[n] for n in takewhile(waiting.__contains__, count(take.assembled))]
    if not pieces:
        return True
    earlier = take.file.name
    files = [take.file, *(piece.file for piece in pieces)]
    audio = b"".join(read(file) for file in files if file)
    assembled = take.assembled + len(pieces)
    timeline = take.timeline + [mark for piece in pieces for mark in piece.marks]
    with new_file("speech", BytesIO(audio), f".{take.container}") as name, transaction.atomic():
        unchanged = Take.objects.filter(pk=take.pk, assembled=take.assembled)
        if stored := unchanged.update(file=name, assembled=assembled, timeline=timeline):
            Piece.objects.filter(take=take, number__lt=assembled).delete()
            claim(name)
            release(earlier)
    take.file, take.assembled, take.timeline = name, assembled, timeline
    return bool(stored)


def read(file: FieldFile) -> bytes:
    with file.storage.open(str(file.name)) as opened:
        return bytes(opened.read())
