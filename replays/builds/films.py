"""What a build sends of a run: a report, and VP8 pictures that each name their tick."""

import shutil
import struct
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import fmean, median
from typing import IO, Annotated, Any, NamedTuple

import av
from pydantic import Field

from replays.batches import Message
from replays.builds import BuildError, vp8
from replays.games.interface import MAX_TICKS
from replays.media import open_media
from replays.models import LEAST_FPS, Run
from replays.paths import SAMPLES_PER_SECOND
from replays.units import HEIGHT, TICKS_PER_SECOND, WIDTH
from replays.uploads import UploadError, videos

FORMAT = 1
# A filmed run keeps no keys. It has this one for each of its ticks.
TICK = "."
MAX_EVENTS = 5000
# What the script asks of the encoder.
BYTES_A_SECOND = 375_000
MAX_BYTES_A_SECOND = 3 * BYTES_A_SECOND
# A quantiser. Chromium and Firefox keep to about 10 unless a game needs all the bytes.
COARSEST = 64

# As in an IVF file: each picture follows its length and its tick.
PICTURE_HEAD = struct.Struct("<IQ")
FILE_HEAD = struct.pack(
    "<4sHH4sHHIIII", b"DKIF", 0, 32, b"VP80", WIDTH, HEIGHT, TICKS_PER_SECOND, 1, 0, 0
)

Share = Annotated[float, Field(ge=0, le=1)]
Side = Annotated[int, Field(ge=1, le=100_000)]
Tick = Annotated[int, Field(ge=0, le=MAX_TICKS)]
Kind = Annotated[str, Field(pattern="^[a-z][a-z0-9_-]{0,29}$")]


class Report(Message):
    # Ten a second, in shares of the level's width and height. Empty if the build gave none.
    places: list[tuple[Share, Share]] = Field(
        max_length=MAX_TICKS * SAMPLES_PER_SECOND // TICKS_PER_SECOND
    )
    events: list[tuple[Tick, Kind, Share, Share]] = Field(max_length=MAX_EVENTS)
    points: float | None = Field(ge=-1e12, le=1e12)
    canvas: tuple[Side, Side]

    def as_log(self, dropped: Sequence[int] = ()) -> dict[str, Any]:
        return {"format": FORMAT, **self.model_dump(mode="json"), "dropped": list(dropped)}


class Film(NamedTuple):
    webm: IO[bytes]
    ticks: int
    # The ticks that got no new picture.
    dropped: list[int]

    def mark(self, run: Run) -> None:
        """Counted here, whatever frame rate the browser claims."""
        run.dropped_frames = len(self.dropped) / self.ticks
        if (1 - run.dropped_frames) * TICKS_PER_SECOND < LEAST_FPS:
            run.flag(Run.Flag.SLOW)


def most_bytes(seconds: float) -> float:
    return (seconds + 2) * MAX_BYTES_A_SECOND


def dropped_in(run: Run) -> list[int]:
    return list(run.log.get("dropped", []))


@contextmanager
def developed(pictures: IO[bytes]) -> Iterator[Film]:
    """Decodes it all, so that damage costs its own run now, and not a set in a worker."""
    ticks, sizes, quantisers = zip(*_headers_in(pictures), strict=True)
    length = ticks[-1] + 1
    # Its blur would mark the clip as a player's. WebKit on Linux does this.
    if median(quantisers) > COARSEST and fmean(sizes) * TICKS_PER_SECOND < BYTES_A_SECOND / 2:
        raise BuildError("Its film is too coarse, as the browser ignored the bit rate.")
    with tempfile.TemporaryFile() as ivf, tempfile.TemporaryFile() as webm:
        ivf.write(FILE_HEAD)
        pictures.seek(0)
        shutil.copyfileobj(pictures, ivf)
        ivf.seek(0)
        try:
            _remux(ivf, webm)
            # A single picture is too short for any clip, and is no video to the reader.
            if len(ticks) > 1:
                videos.examine(webm, "it", 0, length / TICKS_PER_SECOND)
        except (av.FFmpegError, UploadError):
            raise BuildError("Its film cannot be decoded.") from None
        webm.seek(0)
        yield Film(webm, length, sorted(set(range(length)).difference(ticks)))


def _headers_in(pictures: IO[bytes]) -> Iterator[tuple[int, int, int]]:
    """Each picture's tick, size and quantiser."""
    ticks: list[int] = []
    pictures.seek(0)
    while len(head := pictures.read(PICTURE_HEAD.size)) == PICTURE_HEAD.size:
        size, tick = PICTURE_HEAD.unpack(head)
        picture = pictures.read(min(size, MAX_BYTES_A_SECOND * 2))
        if not 0 < len(picture) == size or not (ticks[-1] if ticks else -1) < tick < MAX_TICKS:
            raise BuildError("Its film is cut off or out of order.")
        if (vp8.is_key(picture) or not ticks) and not vp8.has_size(picture, WIDTH, HEIGHT):
            raise BuildError(f"Its film is not VP8 of {WIDTH} × {HEIGHT} pixels.")
        ticks.append(tick)
        yield tick, size, vp8.quantiser(picture)
    if head or ticks[:1] != [0]:
        raise BuildError("Its film lacks its beginning or its end.")


def _remux(ivf: IO[bytes], webm: IO[bytes]) -> None:
    with open_media(ivf, format="ivf") as source, av.open(webm, "w", format="webm") as target:
        stream = target.add_stream_from_template(source.streams.video[0], opaque=True)
        for packet in source.demux(video=0):
            if packet.size:
                packet.duration, packet.stream = 1, stream
                target.mux(packet)
