"""Checking the studies' stored files, having lost clips made again, and saying what is lost."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count, FileField, QuerySet
from django.dispatch import receiver

from jobs.registry import VIDEO, regularly_on
from replays.clips import enqueue_video
from replays.models import Clip, Footage, StoredLevel, Upload
from replays.storage.base import storage
from replays.storage.losses import files_lost, is_there, not_whole, note_lost
from replays.storage.models import LostFile
from studies.models import (
    ClipSet,
    Derived,
    Experiment,
    LogEntry,
    MediaFile,
    Phase,
    Piece,
    Study,
    Take,
)
from studies.models.builds import Build, FilmPiece

# Few enough that their transaction keeps nobody waiting.
NAMES_AT_ONCE = 100


class Kind(NamedTuple):
    name: str
    model: Any
    # The lookup from a row to its study.
    study: str
    column: str = "file"

    @property
    def field(self) -> FileField:
        field: FileField = self.model._meta.get_field(self.column)
        return field

    def rows(self, names: Any) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.model.objects.filter(**{f"{self.column}__in": names})
        return rows

    def stored(self) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.model.objects.exclude(**{self.column: ""})
        return rows


KINDS = [
    CLIPS := Kind("clips", Clip, "memberships__clip_set__study"),
    UPLOADS := Kind("uploaded videos", Upload, "clip__run__memberships__clip_set__study"),
    FOOTAGE := Kind("films of runs", Footage, "run__memberships__clip_set__study"),
    MAPS := Kind("maps", StoredLevel, "runs__memberships__clip_set__study", "picture"),
    Kind("voice recordings", Take, "speaker__phase__study"),
    Kind("pieces of voice recordings", Piece, "take__speaker__phase__study"),
    Kind("pictures and videos in texts", MediaFile, "study"),
    Kind("pieces of films", FilmPiece, "run__round__participant__phase__study"),
    Kind("web builds", Build, "study"),
    Kind("exports", Derived, "study"),
    Kind("files of the lab", Experiment, "study"),
]


class StorageEmpty(OSError):
    def __init__(self) -> None:
        super().__init__(
            "The storage is empty, but the database names files. Check that its disk is mounted, "
            "and LOOKALIKE_HOME or STORAGE_URL. If they are gone for good, run "
            "`lookalike checkfiles --all-lost`."
        )


def check_not_empty() -> None:
    if storage.is_empty() and any(kind.stored().exists() for kind in KINDS):
        raise StorageEmpty


@regularly_on(VIDEO)
def check_files(now: datetime | None = None, *, all_lost: bool = False) -> None:
    """Notes the files that are lost, and forgets those that are back. An outage raises."""
    known = set(LostFile.objects.values_list("name", flat=True))
    losses = {kind: _lost_of(kind, known) for kind in KINDS}
    # Only now, in case the disk went away during the listing.
    if not all_lost:
        check_not_empty()
    for kind, lost in losses.items():
        for names in _batches(lost - known):
            note_lost(kind.field, names)
    for names in _batches(known.difference(*losses.values())):
        _forget(names)


def _lost_of(kind: Kind, known: set[str]) -> set[str]:
    # The rows come first: a file is stored before its row names it.
    if kind is CLIPS:
        sizes = dict(kind.stored().values_list("file", "size"))
    else:
        sizes = dict.fromkeys(kind.stored().values_list(kind.column, flat=True))
    return {name for name in not_whole(sizes) if name in known or not is_there(name, sizes[name])}


def _batches(names: set[str]) -> Iterator[list[str]]:
    ordered = sorted(names)
    return (ordered[at : at + NAMES_AT_ONCE] for at in range(0, len(ordered), NAMES_AT_ONCE))


@receiver(files_lost)
def _mend_and_log(sender: FileField, names: list[str], **_: Any) -> None:
    kind = next(each for each in KINDS if each.field is sender)
    counts = kind.rows(names).order_by().values_list(kind.study)
    for study, count in counts.annotate(Count("pk", distinct=True)):
        # Neither the clip nor its source: the team may still be blind to them.
        detail = f"{kind.name}: {count}" + ", to be made again" * (kind is CLIPS)
        if study:
            LogEntry.objects.create(study_id=study, action=LogEntry.Action.LOST_FILE, detail=detail)
    _enqueue_videos(CLIPS.rows(names))


@transaction.atomic
def _forget(names: list[str]) -> None:
    """A job that failed for want of one of them is owed again."""
    LostFile.objects.filter(name__in=names).delete()
    _enqueue_videos(CLIPS.rows(names))
    _enqueue_videos(Clip.objects.without_video().filter(run__level__in=MAPS.rows(names)))
    _enqueue_videos(Clip.objects.filter(upload__in=UPLOADS.rows(names)))
    _enqueue_videos(Clip.objects.filter(run__footage__in=FOOTAGE.rows(names)))


def _enqueue_videos(clips: QuerySet[Clip]) -> None:
    for clip in clips.order_by("pk"):
        if study := Study.objects.filter(sets__members__clip=clip).first():
            enqueue_video(clip, study.group)


def count_lost(study: Study | None = None) -> dict[str, int]:
    """By kind, in one study or in all."""
    if not LostFile.objects.exists():
        return {}
    counts = {}
    for kind in KINDS:
        rows = kind.rows(LostFile.objects.values("name"))
        if study:
            rows = rows.filter(**{kind.study: study})
        counts[kind.name] = rows.distinct().count()
    return {name: count for name, count in counts.items() if count}


def judges_lack_clips() -> bool:
    judging = Phase.objects.filter(kind=Phase.Kind.JUDGE).exclude(state=Phase.State.CLOSED)
    return ClipSet.objects.filter(study__phases__in=judging).kept().with_a_lost_clip().exists()


def summary(study: Study) -> dict[str, Any]:
    """For the template `console/lost_files.html`."""
    if not (counts := count_lost(study)):
        return {}
    sets = study.sets.with_a_lost_clip()
    waiting = sets.available().count()
    return {"lost": counts, "waiting": waiting, "set_aside": sets.kept().count() - waiting}
