"""Opening a stranger's video, so that the decoder can reach nothing but that file."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NoReturn

import av
from av.container import InputContainer

from replays.media import open_media
from replays.uploads import UploadError

MAX_SIDE = 4096

# By FFmpeg's names. Playlists and concat scripts are demuxers too, and would open what they name.
FORMATS = {
    "mov": "MP4, MOV",
    "matroska": "WebM, MKV",
    "avi": "AVI",
    "flv": "FLV",
    "mpegts": "TS",
    "gif": "GIF",
}
CODECS = {
    "h264": "H.264",
    "hevc": "H.265",
    "vp8": "VP8",
    "vp9": "VP9",
    "libdav1d": "AV1",
    "mpeg2video": "MPEG-2",
    "mpeg4": "MPEG-4",
    "mjpeg": "Motion JPEG",
    "prores": "ProRes",
    "flv": "Sorenson Spark",
    "gif": "GIF",
}
OPTIONS = {
    "format_whitelist": ",".join(FORMATS),
    "protocol_whitelist": "none",
    "codec_whitelist": ",".join(CODECS),
}
DECODER_OPTIONS = {"max_pixels": str(MAX_SIDE**2)}


@contextmanager
def opened(
    file: IO[bytes], name: str, *, strict: bool = True
) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    """If it is `strict`, the decoder also stops at faults that it could have passed over."""
    file.seek(0)
    try:
        with open_media(
            _Nameless(file),
            container_options=OPTIONS,
            options=DECODER_OPTIONS,
            io_open=_no_other_file,
        ) as container:
            stream = _video_in(container, name)
            faults = {"err_detect": "explode"} if strict else {}
            stream.codec_context.options = DECODER_OPTIONS | faults
            yield container, stream
    except (av.FFmpegError, PermissionError):
        raise UploadError(
            f"{name} is damaged, or is not a video in an {_any_of(FORMATS)} file."
        ) from None


class _Nameless:
    """FFmpeg takes hints from a file's name, and resolves references against it."""

    def __init__(self, file: IO[bytes]) -> None:
        self.read, self.tell, self._seek = file.read, file.tell, file.seek

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        try:
            return self._seek(offset, whence)
        # A damaged index can point anywhere. FFmpeg expects to hear of that by a negative number.
        except (OSError, ValueError, OverflowError):
            return -1


def _no_other_file(url: str, flags: int, options: object) -> NoReturn:
    raise PermissionError("a video may not refer to another file")


def _video_in(container: InputContainer, name: str) -> av.VideoStream:
    if not container.streams.video:
        raise UploadError(f"{name} holds no video.")
    stream = container.streams.video[0]
    decoder = stream.codec_context
    if not decoder or decoder.name not in CODECS:
        raise UploadError(f"{name} is not encoded as {_any_of(CODECS)}.")
    if max(decoder.width, decoder.height) > MAX_SIDE:
        raise UploadError(f"{name} is larger than the limit of {MAX_SIDE} pixels a side.")
    return stream


def _any_of(names: dict[str, str]) -> str:
    *others, last = names.values()
    return f"{', '.join(others)} or {last}"
