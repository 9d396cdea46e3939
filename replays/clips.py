"""From a stretch of a run, or of an uploaded video, to a stored video."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from typing import IO, TypeVar

import av
import numpy as np
from django.db import transaction
from django.db.models import QuerySet, UUIDField, Value
from django.db.models.functions import Cast, Replace
from numpy.typing import NDArray

from jobs.models import Job
from jobs.queue import enqueue
from jobs.registry import Progress
from replays.encoding import Encoder, write_mp4, write_patches
from replays.files import claim, new_file, release
from replays.games import GameError
from replays.games.registry import game_named
from replays.media import open_media
from replays.models import Clip, Run
from replays.overlays import Overlays
from replays.patches import whole
from replays.storage.base import FileLost
from replays.storage.losses import note_lost
from replays.storage.models import LostFile
from replays.units import HEIGHT, WIDTH

RENDER = "render-clip"
REENCODE = "re-encode-video"
CHECK_VIDEO = "check-video"

Frame = TypeVar("Frame")


def order_clip(
    run: Run, start_tick: int, end_tick: int, overlays: Overlays, group: str, encoder: Encoder
) -> Clip:
    """Owes a render, unless the group already has a clip of the same inputs on the same level."""
    played = (run.level_id, run.keys, game_named(run.game).what_else_shows(run))
    identity = (group, run.source, run.simulated, *played, start_tick, end_tick, overlays)
    # Stored fingerprints of the general encoder's clips do not name it.
    named = () if encoder is Encoder.GENERAL else (encoder.value,)
    clip, created = Clip.objects.get_or_create(
        fingerprint=hashlib.sha256(repr((*identity, *named)).encode()).hexdigest(),
        defaults={
            "source": run.source,
            "simulated": run.simulated,
            "run": run,
            "start_tick": start_tick,
            "end_tick": end_tick,
            "overlays": asdict(overlays),
            "encoder": encoder,
        },
    )
    if created:
        enqueue_video(clip, group)
    return clip


def enqueue_video(clip: Clip, group: str) -> None:
    enqueue(REENCODE if clip.original else RENDER, clip.pk, group)


def given_up_on() -> QuerySet[Clip]:
    """The clips without a video whose job has failed."""
    failed = Job.objects.filter(kind__in=(RENDER, REENCODE), state=Job.State.FAILED)
    # SQLite keeps a UUID without its hyphens.
    ids = failed.values_list(Cast(Replace("key", Value("-")), UUIDField()))
    return Clip.objects.without_video().filter(pk__in=ids)


def make_video(clip: Clip, progress: Progress) -> None:
    with tempfile.TemporaryDirectory() as folder:
        _write_video(clip, path := Path(folder) / "clip.mp4", progress)
        keep_video(clip, path)


def _write_video(clip: Clip, path: Path, progress: Progress) -> None:
    match Encoder(clip.encoder):
        case Encoder.GENERAL:
            write_mp4(_counted(_pictures(clip), clip, progress), path)
        case Encoder.FIXED_CAMERA:
            changes = game_named(clip.run.game).patches(clip) or map(whole, _pictures(clip))
            write_patches(_counted(changes, clip, progress), path)


def _pictures(clip: Clip) -> Iterator[NDArray[np.uint8]]:
    """Judges would be shown a stretched clip with no sign of it."""
    for picture in map(np.asarray, game_named(clip.run.game).frames(clip)):
        if picture.shape not in ((HEIGHT, WIDTH, 3), (HEIGHT, WIDTH, 4)):
            raise GameError(f"A frame must be in colour, and of {WIDTH} × {HEIGHT} pixels.")
        yield picture


def _counted(frames: Iterable[Frame], clip: Clip, progress: Progress) -> Iterator[Frame]:
    """Judges would be shown a clip at the wrong speed with no sign of it."""
    ticks, done = clip.end_tick - clip.start_tick, 0
    for done, frame in enumerate(frames, 1):
        progress(done / ticks)
        yield frame
    if done != ticks:
        raise GameError(f"This clip needs {ticks} frames, and the game gave {done}.")


def check_video(clip: Clip) -> None:
    """For a clip that a browser cannot play: a file may be damaged and still have its size."""
    name = str(clip.file.name)
    with suppress(FileLost):
        with clip.file.open("rb") as file:
            # Read first, so that a failure of the storage cannot pass for one of the video.
            content = BytesIO(file.read())
        if _frames_in(content) == clip.end_tick - clip.start_tick:
            return
        # Or the regular check, which goes by sizes, would take it to have come back.
        clip.file.storage.delete(name)
    note_lost(clip.file.field, [name])


def _frames_in(video: IO[bytes]) -> int:
    try:
        with open_media(video, format="mp4") as container:
            return sum(not frame.is_corrupt for frame in container.decode(video=0))
    except av.error.MemoryError:
        raise
    except (av.FFmpegError, IndexError):
        return 0


def keep_video(clip: Clip, path: Path) -> None:
    ending = Encoder(clip.encoder).ending
    with path.open("rb") as video, new_file("clips", video, ending) as name, transaction.atomic():
        # Meanwhile, another worker may have finished this clip, or it may have been erased.
        unchanged = Clip.objects.filter(pk=clip.pk, file=clip.file.name)
        if unchanged.update(file=name, size=path.stat().st_size):
            claim(name)
            LostFile.objects.filter(name=clip.file.name).delete()
            release(clip.file.name)
