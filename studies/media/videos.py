"""From an uploaded video to an MP4 that holds only its picture and sound.

H.264 and AAC play in every browser, and the index at the front lets one seek at once.
"""

from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from typing import IO, NamedTuple

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from jobs.registry import Progress
from replays.encoding import CODEC_OPTIONS, CONTAINER_OPTIONS, Encoder
from replays.media import Packet, packets_of
from replays.units import TICKS_PER_SECOND
from replays.uploads import UploadError, colours
from replays.uploads.containers import opened
from replays.uploads.timeline import timeline_of, window
from replays.uploads.videos import check_size, examine

MAX_SECONDS = 300
LONG_SIDE, SHORT_SIDE = 1280, 720
# So that it plays without a pause on a weak mobile connection.
PICTURE_OPTIONS = CODEC_OPTIONS[Encoder.GENERAL] | {
    "preset": "veryfast",
    "maxrate": "1500k",
    "bufsize": "3000k",
}
SOUND_BITS_A_SECOND, SAMPLES_A_SECOND = 96_000, 48_000
SOUND_CODECS = ("aac", "mp3", "mp2", "opus", "vorbis", "ac3", "eac3", "flac", "alac", "pcm_")
# A pause in the sound that is longer than this is filled, or the rest would come early.
SOUND_GAP_SECONDS = 0.05
OUR_TAGS = {"major_brand", "minor_version", "compatible_brands"}


class Shape(NamedTuple):
    """Of the converted video."""

    width: int
    height: int
    seconds: float


def shape_of(file: IO[bytes], name: str) -> Shape:
    """Makes the checks that are quick enough for a request."""
    check_size(file, name)
    timeline = timeline_of(file, name)
    if timeline.cut_off:
        raise UploadError(f"{name} is damaged: it is cut off after {timeline.seconds:.1f} s.")
    if round(timeline.seconds) > MAX_SECONDS:
        raise UploadError(f"{name} is longer than the limit of {MAX_SECONDS // 60} minutes.")
    with opened(file, name) as (container, _):
        _sound_in(container, name)
    original = examine(file, name, 0, 1 / TICKS_PER_SECOND)
    sides = original["width"], original["height"]
    scale = min(1, LONG_SIDE / max(sides), SHORT_SIDE / min(sides))
    width, height = (max(round(side * scale / 2) * 2, 2) for side in sides)
    return Shape(width, height, max(timeline.seconds, 1 / TICKS_PER_SECOND))


def is_converted(file: IO[bytes], name: str) -> bool:
    """Whether it could have come from `convert`."""
    with opened(file, name) as (container, stream):
        codecs = [each.codec_context and each.codec_context.name for each in container.streams]
        return (
            codecs in (["h264"], ["h264", "aac"])
            and stream.codec_context.pix_fmt == "yuv420p"
            and max(stream.width, stream.height) <= LONG_SIDE
            and container.metadata.keys() == OUR_TAGS
        )


def convert(file: IO[bytes], name: str, shape: Shape, out: IO[bytes], progress: Progress) -> None:
    """`out` must have a name, by which FFmpeg opens it again to move the index."""
    with av.open(out.name, "w", format="mp4", options=CONTAINER_OPTIONS) as container:
        picture = container.add_stream("libx264", TICKS_PER_SECOND, PICTURE_OPTIONS)
        assert isinstance(picture, av.VideoStream)
        picture.width, picture.height, picture.pix_fmt = shape.width, shape.height, "yuv420p"
        sound = deque(_sound_packets(file, name, shape.seconds, container))
        for number, frame in enumerate(_frames(file, name, shape)):
            frame.pts, time = number, number / TICKS_PER_SECOND
            container.mux(picture.encode(frame))
            while sound and (sound[0].pts or 0) <= time * SAMPLES_A_SECOND:
                container.mux(sound.popleft())
            progress(time / shape.seconds)
        container.mux([*picture.encode(), *sound])


def _frames(file: IO[bytes], name: str, shape: Shape) -> Iterator[av.VideoFrame]:
    """Only pixels cross over, upright and in ordinary colours."""
    scaler, previous = VideoReformatter(), None
    for frame, _ in window(file, name, timeline_of(file, name), 0, shape.seconds):
        if frame is not previous:
            previous, turns = frame, round(frame.rotation / 90) % 4
            lying = (shape.height, shape.width) if turns % 2 else (shape.width, shape.height)
            pixels = np.ascontiguousarray(np.rot90(colours.in_sdr(frame, *lying, scaler), turns))
        yield av.VideoFrame.from_numpy_buffer(pixels, format="rgb24")


def _sound_in(container: av.container.InputContainer, name: str) -> av.AudioStream | None:
    for stream in container.streams.audio:
        if stream.codec_context and stream.codec_context.name.startswith(SOUND_CODECS):
            return stream
    if container.streams.audio:
        raise UploadError(f"{name} has sound of a kind that cannot be read. Export it with AAC.")
    return None


def _sound_packets(
    file: IO[bytes], name: str, seconds: float, out: av.container.OutputContainer
) -> Iterator[Packet]:
    stream, written = None, 0
    for samples in _samples(file, name):
        if written > seconds * SAMPLES_A_SECOND:
            break
        stream = stream or out.add_stream(
            "aac", SAMPLES_A_SECOND, layout="stereo", bit_rate=SOUND_BITS_A_SECOND
        )
        frame = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
        frame.sample_rate, frame.time_base = SAMPLES_A_SECOND, Fraction(1, SAMPLES_A_SECOND)
        frame.pts, written = written, written + frame.samples
        yield from stream.encode(frame)
    if stream:
        yield from stream.encode(None)


def _samples(file: IO[bytes], name: str) -> Iterator[np.ndarray]:
    """In stereo and without gaps, from the moment of the first picture."""
    with opened(file, name) as (container, video):
        if not (stream := _sound_in(container, name)):
            return
        begins, given = float((video.start_time or 0) * (video.time_base or 0)), 0
        resampler = av.AudioResampler("fltp", "stereo", SAMPLES_A_SECOND)
        for frame in (
            each for packet in packets_of(container, stream) for each in stream.decode(packet)
        ):
            due = given if frame.time is None else round((frame.time - begins) * SAMPLES_A_SECOND)
            while due - given > SOUND_GAP_SECONDS * SAMPLES_A_SECOND:
                given += (pause := min(due - given, SAMPLES_A_SECOND))
                yield np.zeros((2, pause), np.float32)
            if given - due > SOUND_GAP_SECONDS * SAMPLES_A_SECOND:
                continue
            try:
                parts = resampler.resample(frame)
            except ValueError:
                raise UploadError(f"{name} changes its kind of sound. Export it again.") from None
            for part in parts:
                given += part.samples
                yield part.to_ndarray()
