"""Checking, converting and storing files, before a study takes them."""

import io
import re
from contextlib import ExitStack
from tempfile import NamedTemporaryFile
from typing import IO

from jobs.registry import Progress
from replays.files import new_file
from replays.storage.base import FileLost
from replays.storage.losses import is_there
from replays.uploads import UploadError
from studies.design.parsing import StudyError
from studies.media import pictures, videos
from studies.media.names import FOLDER, hash_of
from studies.models import MediaFile, Study

MAX_FILES = 200
MAX_TOTAL_BYTES = 1_000_000_000
COPIED = "name", "width", "height", "seconds", "upload_name", "upload_hash", "description"

# By how a file begins: what owners are likely to try, and what to do instead.
NOT_TAKEN = {
    rb"\A\Z": "is empty.",
    rb"\A(\xef\xbb\xbf)?\s*<(?s:.*)(<svg|DOCTYPE svg)|\A<svg": (
        "is an SVG, which can hold scripts and refer to other sites. Export it as PNG."
    ),
    rb"\A(?s:....)ftyp(hei[cx]|mif1)": "is a HEIC picture. Export it as JPEG.",
    rb"\A(%PDF|II\*\x00|MM\x00\*)": "is a PDF or a TIFF. Export it as PNG or JPEG.",
}


class Incoming(ExitStack):
    """Files on their way into a study. Those that `library.keep` has not taken go on leaving.

    Enter it outside any transaction.
    """

    def __init__(self, study: Study | None) -> None:
        super().__init__()
        self.study = study
        # Unsaved, or the study's own.
        self.files: list[MediaFile] = []

    def add(self, upload: IO[bytes], name: str, description: str, *, wait: bool) -> MediaFile:
        """A video is left for a worker to convert, unless the caller can `wait`."""
        printable = "".join(filter(str.isprintable, name))[-255:]
        file = MediaFile(upload_name=printable, upload_hash=hash_of(upload))
        file.description = description[:500]
        if earlier := self._made_from(file.upload_hash, wait):
            # Converting again would be slow, and another release might give other bytes.
            earlier.upload_name = earlier.upload_name if file.upload_hash in name else printable
            earlier.description = file.description or earlier.description
            file = earlier
        elif pictures.is_picture(upload, name):
            self._add_picture(file, upload)
        else:
            self._add_video(file, upload, wait)
        self.files.append(file)
        check_room(self.files)
        return file

    def copy(self, other: MediaFile) -> None:
        """Of another study, which may be deleted without harm to this one. Not if it is lost."""
        file = MediaFile(**{each: getattr(other, each) for each in COPIED})
        try:
            with other.file.open("rb") as content:
                self._store(file, content)
        except FileLost:
            return
        self.files.append(file)

    def convert_video(self, file: MediaFile, upload: IO[bytes], progress: Progress) -> None:
        shape = videos.Shape(file.width, file.height, file.seconds or 0)
        with NamedTemporaryFile(suffix=".mp4") as converted:
            videos.convert(upload, file.upload_name, shape, converted, progress)
            self._store(file, converted, "mp4")

    def _made_from(self, upload_hash: str, wait: bool) -> MediaFile | None:
        stored = self.study.media.filter(problem="") if self.study else ()
        for file in (*self.files, *stored):
            is_it = upload_hash in (file.upload_hash, file.name.partition(".")[0])
            if is_it and (file.name or not wait) and is_there(str(file.file.name), file.size):
                return file
        return None

    def _add_picture(self, file: MediaFile, upload: IO[bytes]) -> None:
        if _has_our_name(file) and (found := pictures.as_converted(upload, file.upload_name)):
            content, ending, size = upload, *found
        else:
            content, ending, size = pictures.convert(upload, file.upload_name)
        file.width, file.height = size
        self._store(file, content, ending)

    def _add_video(self, file: MediaFile, upload: IO[bytes], wait: bool) -> None:
        file.width, file.height, file.seconds = _shape_of(upload, file.upload_name)
        if _has_our_name(file) and videos.is_converted(upload, file.upload_name):
            self._store(file, upload, "mp4")
        elif wait:
            self.convert_video(file, upload, lambda share: None)
        else:
            self._store(file, upload)

    def _store(self, file: MediaFile, content: IO[bytes], ending: str = "") -> None:
        file.name = f"{hash_of(content)}.{ending}" if ending else file.name
        file.size = content.seek(0, io.SEEK_END)
        file.file = self.enter_context(new_file(FOLDER, content))


def check_room(files: list[MediaFile]) -> None:
    distinct = {each.pk: each.size for each in files if not each.problem}
    if len(distinct) > MAX_FILES or sum(distinct.values()) > MAX_TOTAL_BYTES:
        raise StudyError(
            f"A study may have {MAX_FILES} pictures and videos, "
            f"of {MAX_TOTAL_BYTES // 10**6:,} MB together."
        )


def _has_our_name(file: MediaFile) -> bool:
    """One that was downloaded from a study stays as it is, so that texts still name it."""
    return file.upload_hash in file.upload_name


def _shape_of(upload: IO[bytes], name: str) -> videos.Shape:
    upload.seek(0)
    start = upload.read(2048)
    for pattern, reason in NOT_TAKEN.items():
        if re.search(pattern, start):
            raise UploadError(f"{name} {reason}")
    try:
        return videos.shape_of(upload, name)
    except UploadError as error:
        formats = "a PNG, JPEG, WebP, AVIF or BMP picture, nor a video"
        raise UploadError(str(error).replace("not a video", f"neither {formats}")) from None
