"""Serving stored files, and clips in ranges, without which browsers cannot seek."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from functools import partial
from io import SEEK_END, BytesIO
from typing import IO

from django.db.models.fields.files import FieldFile
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from replays.models import Clip
from replays.storage.base import FileLost, storage
from replays.storage.losses import note_lost

CHUNK = 256 * 1024
BOX_HEADER = 8


class _OpenChunks:
    """Bytes of an open file, then `tail`. Under ASGI, `FileResponse` would read all into memory."""

    def __init__(self, part: IO[bytes], length: int, tail: bytes = b"") -> None:
        self._part, self._left, self._tail = part, length, tail

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with self._part:
            while self._left:
                if not (chunk := await asyncio.to_thread(self._part.read, min(CHUNK, self._left))):
                    raise OSError("A stored file is shorter than its row says.")
                self._left -= len(chunk)
                yield chunk
        if self._tail:
            yield self._tail

    def close(self) -> None:
        self._part.close()


class Chunks(_OpenChunks):
    """Those of a stored file.

    The file is opened at once, while a failure can still be answered with an error page.
    """

    def __init__(
        self, file: FieldFile, start: int, stop: int, tail: bytes = b"", size: int | None = None
    ) -> None:
        """`size` is that of the whole file, unless `stop` is its end."""
        super().__init__(BytesIO(), max(stop - start, 0), tail)
        try:
            if self._left:
                self._part = storage.open_part(str(file.name), start, stop, size or stop)
        except FileLost:
            note_lost(file.field, [str(file.name)])
            raise Http404 from None


def video_response(request: HttpRequest, clip: Clip, as_large_as: int = 0) -> HttpResponseBase:
    """With `as_large_as`, every clip up to that size is served with one and the same length.

    There is no ETag or date either: they would tell when, and so for whom, a clip was rendered.
    """
    size = max(clip.size, as_large_as) + BOX_HEADER
    return _in_ranges(request, size, "video/mp4", partial(_padded, clip, size))


def file_response(
    request: HttpRequest, file: FieldFile, size: int, content_type: str
) -> HttpResponseBase:
    return _in_ranges(request, size, content_type, partial(Chunks, file, size=size))


def download_response(file: IO[bytes], name: str, content_type: str) -> HttpResponseBase:
    """Of a temporary file, which is closed once it has been sent."""
    size = file.seek(0, SEEK_END)
    file.seek(0)
    headers = {
        "Content-Length": size,
        "Content-Disposition": content_disposition_header(True, name),
    }
    return StreamingHttpResponse(_OpenChunks(file, size), content_type, headers=headers)


def _in_ranges(
    request: HttpRequest, size: int, content_type: str, part: Callable[[int, int], Chunks]
) -> HttpResponseBase:
    wanted = _wanted_range(request.headers.get("Range", ""), size)
    start, stop = wanted or (0, size)
    if start >= stop:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    response = StreamingHttpResponse(part(start, stop), content_type=content_type)
    response["Accept-Ranges"] = "bytes"
    response["Content-Length"] = stop - start
    response["Cache-Control"] = "private, max-age=3600"
    if wanted:
        response.status_code = 206
        response["Content-Range"] = f"bytes {start}-{stop - 1}/{size}"
    return response


def _wanted_range(header: str, size: int) -> tuple[int, int] | None:
    """HTTP lets a server ignore a range that it does not understand, such as a list of them."""
    match = re.fullmatch(r"bytes=([0-9]{0,18})-([0-9]{0,18})", header)
    if not match or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return max(size - int(last), 0), size
    return int(first), min(int(last) + 1, size) if last else size


def _padded(clip: Clip, size: int, start: int, stop: int) -> Chunks:
    """The file, then an MP4 `free` box, which players skip."""
    length = size - clip.size
    box = (length.to_bytes(4) + b"free").ljust(length, b"\0")
    padding = box[max(start - clip.size, 0) : max(stop - clip.size, 0)]
    return Chunks(clip.file, start, min(stop, clip.size), padding, clip.size)
