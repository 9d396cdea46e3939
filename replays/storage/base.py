"""What a folder and a bucket have in common: they tell a lost file from an outage."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from django.core.files import File
from django.core.files.storage import Storage, default_storage

from jobs.outages import LastingError

# As `replays.files.new_file` makes them. Those of earlier releases do not give the size.
OUR_NAME = re.compile(r"[0-9a-f]{32}(?:-(?P<size>[0-9]+))?(?:\.[0-9]+)?(?:\.\w+)?")


class FileLost(FileNotFoundError, LastingError):
    """The storage answers, but has no such file, or not the whole of it."""

    def __init__(self, name: str) -> None:
        super().__init__(f"The stored file {name} is missing or damaged.")


def is_whole(name: str, found: int | None, expected: int | None = None) -> bool:
    """Compares sizes. None was `found` if the file is missing, and a row may give `expected`."""
    match = OUR_NAME.fullmatch(name.rpartition("/")[2])
    if match and match["size"]:
        return found == int(match["size"])
    # A row has 0 if it was never given the size.
    return found is not None and expected in (None, 0, found)


class CheckedStorage(Storage):
    def open(self, name: str, mode: str = "rb") -> "File[Any]":
        with self._expecting(name), ExitStack() as undo:
            file = undo.enter_context(super().open(name, mode))
            if not is_whole(name, file.size):
                raise FileLost(name)
            undo.pop_all()
        return file

    def open_part(self, name: str, start: int, stop: int, size: int) -> IO[bytes]:
        """`size` is that of the whole file. No part is given of one that has another."""
        with self._expecting(name):
            part, found = self._open_part(name, start, stop)
        if not is_whole(name, found, size):
            part.close()
            raise FileLost(name)
        return part

    def is_empty(self) -> bool:
        """As it looks when a disk is not mounted, or the settings name the wrong place."""
        try:
            return not any(self.listdir(""))
        except FileNotFoundError:
            return True

    @abstractmethod
    def sizes_in(self, folder: str) -> dict[str, int]:
        """By each file's full name, from a listing: no file is asked for."""

    @abstractmethod
    def _open_part(self, name: str, start: int, stop: int) -> tuple[IO[bytes], int]:
        """Also gives the size of the whole file."""

    @contextmanager
    def _expecting(self, name: str) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            if self.is_empty():
                raise
            raise FileLost(name) from None


storage: CheckedStorage = default_storage  # type: ignore[assignment]
