"""The files of a stranger's ZIP or folder. Nothing is ever unpacked under its own name."""

import io
import os
import re
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

from replays.builds import BuildError

PAGE = "index.html"
MAX_BYTES, MAX_UNPACKED_BYTES, MAX_FILES = 200_000_000, 500_000_000, 5000
# Folders, and the twin that macOS adds to each file, are entries too.
MAX_ENTRIES = 4 * MAX_FILES
MAX_LISTING_BYTES = 400 * MAX_ENTRIES
LITTER = {"__macosx", "thumbs.db", "desktop.ini"}
END_RECORD, ENCRYPTED, UTF8_NAME = b"PK\5\6", 0x1, 0x800


class Source(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes]]


def in_zip(file: IO[bytes]) -> list[Source]:
    if (size := file.seek(0, io.SEEK_END)) > MAX_BYTES:
        raise BuildError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")
    # Before `zipfile` reads the list of entries, which may be millions long.
    file.seek(max(size - 2**16 - 22, 0))
    _, found, record = file.read().rpartition(END_RECORD)
    if found and int.from_bytes(record[8:12], "little") > MAX_LISTING_BYTES:
        raise _too_many()
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise BuildError("it is not a ZIP file, or is damaged") from None
    return _of_the_build(_entries(archive))


def in_folder(folder: Path) -> list[Source]:
    def walk() -> Iterator[Source]:
        for parent, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if not _is_litter(name)]
            for path in filter(Path.is_file, (Path(parent, name) for name in names)):
                name = path.relative_to(folder).as_posix()
                yield Source(name, path.stat().st_size, partial(io.FileIO, path))

    return _of_the_build(walk())


def _entries(archive: zipfile.ZipFile) -> Iterator[Source]:
    for entry in archive.infolist():
        # Windows PowerShell writes backslashes.
        name = _name_of(entry).replace("\\", "/")
        if re.match("/|[A-Za-z]:", name) or ".." in name.split("/"):
            raise BuildError(f"{_shown(name)} lies outside its folder")
        if name.endswith("/") or _is_litter(name):
            continue
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise BuildError(f"{_shown(name)} is a link. Put the file itself in its place")
        if entry.flag_bits & ENCRYPTED:
            raise BuildError(f"{_shown(name)} has a password. Make the ZIP without one")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BuildError(f"{_shown(name)} is packed in an unusual way. Choose Deflate")
        yield Source(name, entry.file_size, partial(archive.open, entry))


def _name_of(entry: zipfile.ZipInfo) -> str:
    """macOS and Info-ZIP write UTF-8 without saying so."""
    if not entry.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _is_litter(name: str) -> bool:
    """Hidden files too, so that nobody publishes `.git` or `.env` by mistake."""
    return any(part.startswith(".") or part.lower() in LITTER for part in _parts(name))


def _parts(name: str) -> list[str]:
    return [part for part in name.split("/") if part not in ("", ".")]


def _of_the_build(found: Iterable[Source]) -> list[Source]:
    """Those in the folder of the topmost page, named from there."""
    if len(listed := list(islice(found, MAX_ENTRIES + 1))) > MAX_ENTRIES:
        raise _too_many()
    tidy = [
        each._replace(name=unicodedata.normalize("NFC", "/".join(_parts(each.name))))
        for each in listed
        if not _is_litter(each.name)
    ]
    top, sources = _top_folder([each.name for each in tidy]), dict[str, Source]()
    for each in tidy:
        if each.name.startswith(top):
            name = each.name.removeprefix(top)
            name = PAGE if name.lower() == PAGE else name
            if not (name.isprintable() and 0 < len(name) <= 255):
                raise BuildError(f"{_shown(name)} is not a name that a browser can ask for")
            if name in sources:
                raise BuildError(f"it has {_shown(name)} twice")
            sources[name] = each._replace(name=name)
    if len(sources) > MAX_FILES:
        raise _too_many()
    if sum(each.size for each in sources.values()) > MAX_UNPACKED_BYTES:
        largest = max(sources.values(), key=lambda each: each.size)
        raise BuildError(
            f"unpacked, it is larger than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
            f"Its largest file is {_shown(largest.name)}"
        )
    return [sources[name] for name in sorted(sources)]


def _top_folder(names: list[str]) -> str:
    pages = [name for name in names if name.rpartition("/")[2].lower() == PAGE]
    if not pages:
        others = [name for name in names if name.lower().endswith((".html", ".htm"))]
        advice = f". If {_shown(others[0])} starts the game, give it that name" if others else ""
        raise BuildError(f"it has no {PAGE}{advice}")
    depth = min(name.count("/") for name in pages)
    first, *rivals = sorted({name for name in pages if name.count("/") == depth})
    if rivals:
        raise BuildError(f"it has both {_shown(first)} and {_shown(rivals[0])}. Keep one build")
    return first[: -len(PAGE)]


def _too_many() -> BuildError:
    return BuildError(f"it has more than the limit of {MAX_FILES:,} files")


def _shown(name: str) -> str:
    return repr(name[:100])
