"""What a video file says of its own length and size, where FFmpeg does not pass it on."""

import io
import struct
from collections.abc import Iterator
from typing import IO

import av
from av.container import InputContainer

MATROSKA_SEGMENT = bytes.fromhex("18538067")
FLV_FILE_SIZE = b"\x08filesize\x00"
HEADER_BYTES = 4096
BLANK_BYTES = 256
# An hour in fragments of one frame each has fewer.
MAX_BOXES = 500_000


def declared_end(file: IO[bytes], container: InputContainer) -> float:
    """In seconds, or 0. FFmpeg adds up an MP4's frames, and so can miss that the last is held."""
    if _format_of(container) != "mov":
        return (container.duration or 0) / av.time_base
    for kind, start, end in _boxes(file, 0, _size(file)):
        for inner, at, _ in _boxes(file, start, end) if kind == b"moov" else ():
            if inner == b"mvhd":
                # Its version, flags and two dates come first.
                width = 8 if _number(file, at, 1) else 4
                at += 4 + 2 * width
                ticks_a_second = _number(file, at, 4)
                return _number(file, at + 4, width) / ticks_a_second if ticks_a_second else 0
    return 0


def is_cut_off(file: IO[bytes], container: InputContainer) -> bool:
    """Whether the file ends before it should. FFmpeg reads what there is, and raises nothing."""
    size = _size(file)
    # A download that stopped may have its full size, and nothing in the rest.
    if not any(_read(file, size - BLANK_BYTES, BLANK_BYTES)):
        return True
    match _format_of(container):
        case "mov":
            return any(end > size for _, _, end in _boxes(file, 0, size))
        case "avi":
            return int.from_bytes(_read(file, 4, 4), "little") + 8 > size
        case "flv":
            stated = _read(file, 0, HEADER_BYTES).partition(FLV_FILE_SIZE)[2][:8]
            return len(stated) == 8 and float(struct.unpack(">d", stated)[0]) > size
        case "matroska":
            at = _read(file, 0, HEADER_BYTES).find(MATROSKA_SEGMENT) + len(MATROSKA_SEGMENT)
            # Its first set bit gives the width of the length. All ones mean "unknown".
            width = 9 - _number(file, at, 1).bit_length()
            unknown = (1 << 7 * width) - 1
            length = _number(file, at, width) & unknown
            return length != unknown and at + width + length > size
    return False


def _boxes(file: IO[bytes], at: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """The kind of each MP4 box in a stretch of the file, and where its content starts and ends."""
    end = min(end, _size(file))
    for _ in range(MAX_BOXES):
        if at + 8 > end:
            return
        length, header = _number(file, at, 4), 8
        if length == 1:
            length, header = _number(file, at + 8, 8), 16
        # A length of 0 means "to the end".
        length = length if length >= header else end - at
        yield _read(file, at + 4, 4), at + header, at + length
        at += length


def _format_of(container: InputContainer) -> str:
    return container.format.name.partition(",")[0]


def _size(file: IO[bytes]) -> int:
    return file.seek(0, io.SEEK_END)


def _read(file: IO[bytes], at: int, count: int) -> bytes:
    file.seek(max(at, 0))
    return file.read(count)


def _number(file: IO[bytes], at: int, width: int) -> int:
    return int.from_bytes(_read(file, at, width))
