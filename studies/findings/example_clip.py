"""One clip, to show a reader what judges saw."""

from base64 import b64encode
from contextlib import suppress
from io import BytesIO
from typing import Any

import av
from django.db.models import Exists, OuterRef

from replays.media import open_media
from replays.models import HUMAN, Clip
from replays.storage.base import storage
from replays.units import HEIGHT, TICKS_PER_SECOND, WIDTH
from studies.counted import analysed_members, analysed_showings
from studies.models import Study

# In case a file is lost, and nobody has noticed yet.
CANDIDATES = 3


def example_clips(study: Study) -> list[dict[str, Any]]:
    """The first that were judged. Never a person's, who may withdraw after the report has gone."""
    judge, pool = study.design.judge, study.design.pool
    assert judge and pool
    judged = analysed_showings(study).filter(member=OuterRef("pk")).exclude(trial__answered_at=None)
    members = analysed_members(study).filter(Exists(judged)).select_related("clip")
    members = members.exclude(clip__in=Clip.objects.without_video()).order_by("pk")
    found: list[dict[str, Any]] = []
    for source in dict.fromkeys([*(judge.primary or ()), *pool.sources]):
        if source != HUMAN and len(found) < CANDIDATES:
            found += [_record(source, m.video) for m in members.filter(source=source)[:CANDIDATES]]
    return found[:CANDIDATES]


def with_frame(clips: list[dict[str, Any]]) -> dict[str, Any] | None:
    """The first of them that can be read, with its middle frame as a JPEG in a data URL."""
    for each in clips:
        with suppress(OSError, av.FFmpegError, StopIteration, Clip.DoesNotExist):
            jpeg = _frame(Clip.objects.get(pk=each["clip"]), each["second"])
            return each | {"frame": f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"}
    return None


def _record(source: str, clip: Clip) -> dict[str, Any]:
    return {
        "clip": str(clip.pk),
        "source": source,
        "second": int(clip.seconds // 2),
        "format": f"{WIDTH} by {HEIGHT} pixels, at {TICKS_PER_SECOND} frames a second",
    }


def _frame(clip: Clip, second: int) -> bytes:
    with storage.open(str(clip.file.name)) as file, open_media(file) as video:
        frame = next(each for each in video.decode(video=0) if each.time >= second)
        frame.to_image().save(jpeg := BytesIO(), "JPEG", quality=88)  # type: ignore[no-untyped-call]
    return jpeg.getvalue()
