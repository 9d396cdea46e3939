"""What a package holds beside its tables: recordings, levels, and clips and audio if asked for."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from django.db.models.fields.files import FieldFile

from replays.games.registry import game_named
from replays.models import Footage, StoredLevel
from replays.storage.models import LostFile
from studies.export.scope import Scope
from studies.media.names import path_of
from studies.media.texts import files_in_use
from studies.models import Take

MISSING = "missing-files.txt"


def recording_path(run_id: object) -> str:
    return f"recordings/{run_id}.json"


def clip_path(clip_id: object) -> str:
    return f"clips/{clip_id}.mp4"


def film_path(film: Footage) -> str:
    return f"films/{film.run_id}{PurePosixPath(str(film.file.name)).suffix}"


def audio_path(take: Take) -> str:
    return f"audio/{take.pk}.{take.container}"


def level_path(level: StoredLevel) -> str:
    if _text_of(level):
        return f"levels/{level.pk}.txt"
    return f"levels/{level.pk}.png" if level.picture else ""


def _text_of(level: StoredLevel) -> str:
    return game_named(level.game).level_file(level)


def texts(scope: Scope) -> Iterator[tuple[str, str]]:
    if lost := missing(scope):
        yield MISSING, "\n".join(["These files were missing or damaged in the storage:", *lost, ""])
    for level in scope.levels:
        if text := _text_of(level):
            yield level_path(level), text
    runs = scope.runs.filter(scope.has_a_recording).defer("path", "events", "measures")
    for run in runs.prefetch_related("level").iterator(200):
        yield recording_path(run.pk), game_named(run.game).recording_file(run)


def media(scope: Scope) -> list[tuple[str, FieldFile]]:
    lost = set(missing(scope))
    return [(path, file) for path, file in all_media(scope) if path not in lost]


def missing(scope: Scope) -> list[str]:
    """The paths of the media whose stored files are known to be lost."""
    lost = set(LostFile.objects.values_list("name", flat=True))
    return [path for path, file in all_media(scope) if file.name in lost] if lost else []


def all_media(scope: Scope) -> list[tuple[str, FieldFile]]:
    return [
        *((level_path(level), level.picture) for level in scope.levels.exclude(picture="")),
        *((path_of(each.name), each.file) for each in files_in_use(scope.study)),
        *((clip_path(clip.pk), clip.file) for clip in scope.videos),
        *((film_path(film), film.file) for film in scope.films),
        *((audio_path(take), take.file) for take in scope.voices.defer("timeline")),
    ]
