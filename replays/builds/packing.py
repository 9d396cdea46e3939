"""A build in the one form in which it is stored: a ZIP of our own, with each file's place in it."""

import hashlib
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Annotated, Literal, NamedTuple

from pydantic import Field, StringConstraints, ValidationError

from analysis.text import as_text
from replays.builds import BuildError
from replays.builds.naming import NAME, LevelName
from replays.builds.sources import Source, in_folder, in_zip
from replays.schema import Part

MANIFEST = "lookalike.json"
MAX_MANIFEST_BYTES = 100_000
CHUNK = 2**20
# These stay deflated in the ZIP, and are sent so.
WORTH_DEFLATING = re.compile(r"\.(wasm|m?js|pck|data|json|html|css|svg|glb|gltf|bin|txt)$", re.I)

Encoding = Literal["", "deflate", "gzip", "br"]


class Manifest(Part):
    """What a build says that it has. An empty list says nothing."""

    format: Literal[1] = 1
    levels: list[LevelName] = Field([], max_length=100)
    agents: list[Annotated[str, StringConstraints(to_lower=True, pattern=f"(?i){NAME}")]] = Field(
        [], max_length=100
    )


class Entry(NamedTuple):
    # Where its bytes are in the ZIP.
    start: int
    stop: int
    encoding: Encoding
    # Of the file itself.
    size: int
    crc: int


class Packed(NamedTuple):
    file: IO[bytes]
    # Of the names and contents, so that it is the same however they were zipped.
    fingerprint: str
    entries: dict[str, Entry]
    manifest: Manifest


@contextmanager
def packed(given: Path | IO[bytes], name: str) -> Iterator[Packed]:
    """From a ZIP or a folder. `name` is for messages."""
    with ExitStack() as stack:
        try:
            if isinstance(given, Path) and given.is_dir():
                sources = in_folder(given)
            else:
                file = stack.enter_context(given.open("rb")) if isinstance(given, Path) else given
                sources = in_zip(file)
            build = _pack(sources, stack.enter_context(tempfile.TemporaryFile()))
        except BuildError as error:
            raise BuildError(f"{name} cannot be used: {error}.") from None
        except OSError as error:
            raise BuildError(f"{name} cannot be read: {error.strerror}.") from None
        yield build


def _pack(sources: list[Source], file: IO[bytes]) -> Packed:
    whole, entries = hashlib.sha256(), {}
    with zipfile.ZipFile(file, "w") as archive:
        for source in sources:
            encoding, digest = _encoding_of(source), hashlib.sha256()
            info = zipfile.ZipInfo(source.name)
            if encoding == "deflate":
                info.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(info, "w") as copy:
                for chunk in _chunks(source):
                    copy.write(chunk)
                    digest.update(chunk)
            whole.update(f"{digest.hexdigest()}  {source.name}\n".encode())
            start = file.tell() - info.compress_size
            entries[source.name] = Entry(start, file.tell(), encoding, info.file_size, info.CRC)
    return Packed(file, whole.hexdigest(), entries, _manifest_in(sources))


def _chunks(source: Source) -> Iterator[bytes]:
    try:
        with source.open() as content:
            while chunk := content.read(CHUNK):
                yield chunk
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        raise BuildError(f"{source.name!r} is damaged") from None


def _encoding_of(source: Source) -> Encoding:
    """Unity's `.unityweb` may be either kind, and only its first bytes tell which."""
    name = source.name.lower()
    if name.endswith((".gz", ".unityweb")):
        first = next(_chunks(source), b"")[:100]
        if first.startswith(b"\x1f\x8b"):
            return "gzip"
        return "br" if b"(brotli)" in first else ""
    if name.endswith(".br"):
        return "br"
    return "deflate" if WORTH_DEFLATING.search(name) else ""


def _manifest_in(sources: list[Source]) -> Manifest:
    if not (source := next((each for each in sources if each.name.lower() == MANIFEST), None)):
        return Manifest()
    if source.size > MAX_MANIFEST_BYTES:
        raise BuildError(f"{MANIFEST} is larger than the limit of {MAX_MANIFEST_BYTES:,} bytes")
    try:
        return Manifest.model_validate_json(as_text(b"".join(_chunks(source))))
    except ValidationError as error:
        first = error.errors()[0]
        raise BuildError(": ".join([MANIFEST, *map(str, first["loc"][:1]), first["msg"]])) from None
