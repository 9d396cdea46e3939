"""A study file together with the files that it names: in a folder, or in a ZIP."""

import posixpath
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, NamedTuple
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile, ZipInfo

from replays.storage.base import FileLost
from replays.uploads import UploadError, videos
from studies.design.interval import naming_interval
from studies.design.parsing import MAX_BYTES, StudyError, as_yaml
from studies.design.schema import Design
from studies.media.incoming import Incoming
from studies.media.names import path_of
from studies.media.texts import mentions_of, names_in, naming
from studies.models import MediaFile, Study

STUDY_FILE = "study.yaml"
# The last two are for a password, and for a method of compression that Python lacks.
UNREADABLE = (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, NotImplementedError)

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class Bundle(NamedTuple):
    study_file: bytes
    # From a path in a text, to the means to open that file if it is there.
    find: Callable[[str], Opener | None] = lambda path: None


def bundle_in(file: IO[bytes], folder: Path | None = None) -> Bundle:
    """`file` is YAML or a ZIP. Without `folder`, the server's own files are out of reach."""
    start = file.read(MAX_BYTES + 1)
    if not start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return Bundle(start, partial(_in_folder, folder)) if folder else Bundle(start)
    try:
        archive = ZipFile(file)
        study_file = _study_file_in(archive)
        with archive.open(study_file) as content:
            text = content.read(MAX_BYTES + 1)
    except StudyError:
        raise
    except (*UNREADABLE, OSError):
        raise StudyError("this ZIP is damaged, or has a password") from None
    return Bundle(text, partial(_in_archive, archive, posixpath.dirname(study_file)))


def bring_along(
    design: Design, bundle: Bundle, incoming: Incoming, *, wait: bool
) -> tuple[Design, list[str]]:
    """Gives the design with stored names, and the reasons for which any file was left out.

    The text of such a file stays as it is, and the checklist names it.
    """
    names, refusals = uploaded_as(incoming.study, design), []
    wanted = {each.path: each for each in reversed(mentions_of(design)) if not each.is_on_the_web}
    for path, mention in wanted.items():
        if not (opener := bundle.find(path)):
            continue
        try:
            with opener() as content:
                file = incoming.add(content, path, mention.description, wait=wait)
        except UploadError as error:
            if path in names:
                raise StudyError(f"{error} It would replace a file that works.") from None
            refusals.append(str(error))
        else:
            names[path] = file.name
    return naming(design, {path: name for path, name in names.items() if name}), refusals


def uploaded_as(study: Study | None, design: Design) -> dict[str, str]:
    """For each path in the texts, the stored name of the latest upload that was called so."""
    uploads = list(study.media.exclude(name="")) if study else []
    paths = {each.path for each in mentions_of(design) if not (each.name or each.is_on_the_web)}
    names, last_parts = {}, [_plain(posixpath.basename(path)) for path in paths]
    for path, last in zip(paths, last_parts, strict=True):
        # A browser sends no folders, so an upload may have only the last part of the path.
        called = [_plain(path), *[last] * (last_parts.count(last) == 1)]
        if file := next((each for each in uploads if _plain(each.upload_name) in called), None):
            names[path] = file.name
    return names


def write_bundle(study: Study, out: IO[bytes]) -> None:
    with ZipFile(out, "w") as archive:
        content = study.design.model_dump(mode="json", exclude_none=True)
        archive.writestr(STUDY_FILE, as_yaml(naming_interval(content)))
        add_to(archive, study.media.filter(name__in=names_in(study.design)), "This file was lost.")


def add_to(archive: ZipFile, files: Iterable[MediaFile], if_lost: str) -> None:
    """Under the paths that the texts give, and not compressed a second time."""
    for file in files:
        entry = ZipInfo(path_of(file.name))
        try:
            with file.file.open("rb") as stored, archive.open(entry, "w") as copy:
                shutil.copyfileobj(stored, copy)
        except FileLost:
            archive.writestr(f"{entry.filename}.txt", if_lost)


def _study_file_in(archive: ZipFile) -> str:
    paths = [PurePosixPath(name) for name in archive.namelist()]
    # macOS adds a hidden twin of every file.
    found = [p for p in paths if p.suffix.lower() in (".yaml", ".yml") and p.name[0] != "."]
    nearest = [each for each in found if len(each.parts) == min(len(p.parts) for p in found)]
    match [each for each in nearest if each.name == STUDY_FILE] or nearest:
        case [one]:
            return str(one)
    raise StudyError(f"expected one study file in this ZIP, or one that is named {STUDY_FILE}")


def _in_folder(folder: Path, path: str) -> Opener | None:
    """Letter case counts only where it has to."""
    place = folder
    try:
        for part in PurePosixPath(path).parts:
            alike = [each for each in place.iterdir() if _plain(each.name) == _plain(part)]
            place = alike[0] if len(alike) == 1 else place / part
        return partial(_opened, place, folder, path) if place.is_file() else None
    except (OSError, ValueError):
        return None


def _opened(place: Path, folder: Path, path: str) -> IO[bytes]:
    # Someone else's study file must not publish just any picture on this computer.
    if not place.resolve().is_relative_to(folder.resolve()):
        raise UploadError(f"{path} is outside the study file's folder. Copy it there.")
    try:
        return place.open("rb")
    except OSError as error:
        raise UploadError(f"{path} cannot be read: {error.strerror}.") from None


def _in_archive(archive: ZipFile, folder: str, path: str) -> Opener | None:
    wanted = posixpath.normpath(posixpath.join(folder, path))
    alike = [each for each in archive.infolist() if _plain(each.filename) == _plain(wanted)]
    found = [each for each in alike if each.filename == wanted] or alike
    return partial(_unpacked, archive, found[0], path) if found else None


@contextmanager
def _unpacked(archive: ZipFile, entry: ZipInfo, path: str) -> Iterator[IO[bytes]]:
    """No more is unpacked than the entry declares."""
    if entry.file_size > videos.MAX_BYTES:
        raise UploadError(f"{path} is larger than the limit of {videos.MAX_BYTES // 10**6} MB.")
    with TemporaryFile() as copy:
        try:
            with archive.open(entry) as packed:
                shutil.copyfileobj(packed, copy)
        except UNREADABLE:
            raise UploadError(f"{path} is damaged in the ZIP, or has a password.") from None
        yield copy


def _plain(name: str) -> str:
    # macOS spells an accented letter in a file's name as two characters.
    return normalize("NFC", name).replace("\\", "/").casefold()
