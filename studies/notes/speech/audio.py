"""A take as samples, and the stretches of it that are loud."""

import io
import wave
from typing import NamedTuple

import av
import numpy as np
from numpy.typing import NDArray

from replays.media import open_media

RATE = 16_000
# A page stops after 15 minutes. A small file can still claim to hold days of silence.
MAX_SECONDS = 16 * 60
DEMUXERS = {"webm": "matroska", "ogg": "ogg", "mp4": "mov"}
# A browser that dropped more sound than this leaves a hole, which silence must fill.
HOLE_SECONDS = 0.1

FRAME_SECONDS = 0.02
# Loud is this many times the room's noise, but never under -42 dB. Over -25 dB it always is:
# in a take with no pause, even the quietest part is speech.
OVER_NOISE, NEVER_UNDER, ALWAYS_OVER = 3, 250, 1800
SHORTEST_SECONDS = 0.1

Samples = NDArray[np.int16]


class Unreadable(Exception):
    pass


class Sound(NamedTuple):
    """A stretch of a take, in seconds, with its words if they are known."""

    start: float
    end: float
    text: str = ""


def decode(audio: bytes, container: str, seconds: float = MAX_SECONDS) -> Samples:
    """As much as can be read: a take that was cut off ends in the middle of a packet."""
    samples, filled = np.zeros(int(min(seconds, MAX_SECONDS) * RATE), np.int16), 0
    resampler = av.AudioResampler("s16", "mono", RATE)
    try:
        # With its format forced and no protocol allowed, no file can pose as a playlist.
        with open_media(
            io.BytesIO(audio), format=DEMUXERS[container], options={"protocol_whitelist": "none"}
        ) as media:
            for frame in media.decode(audio=0):
                if frame.time and frame.time - filled / RATE > HOLE_SECONDS:
                    filled = int(frame.time * RATE)
                for part in resampler.resample(frame):
                    values = part.to_ndarray()[0, : max(len(samples) - filled, 0)]
                    samples[filled : filled + len(values)] = values
                    filled += len(values)
                if filled >= len(samples):
                    break
    except (av.FFmpegError, IndexError, ValueError) as error:
        if not filled:
            raise Unreadable(f"It could not be read as {container} audio.") from error
    return samples[:filled]


def as_wav(samples: Samples) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, samples.itemsize, RATE, len(samples), "NONE", ""))
        file.writeframes(samples.tobytes())
    return buffer.getvalue()


def loud_stretches(samples: Samples) -> list[Sound]:
    size = int(RATE * FRAME_SECONDS)
    if len(samples) < size:
        return []
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    levels = frames.std(axis=1, dtype=np.float32)
    loud = levels > np.clip(OVER_NOISE * np.quantile(levels, 0.1), NEVER_UNDER, ALWAYS_OVER)
    edges = np.flatnonzero(np.diff(loud, prepend=False, append=False)) * FRAME_SECONDS
    sounds = (Sound(start, end) for start, end in edges.reshape(-1, 2).tolist())
    return [sound for sound in sounds if sound.end - sound.start >= SHORTEST_SECONDS]
