"""Data frames are read as the commands read files, so that the two cannot come to differ."""

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO

import pandas as pd

from analysis.errors import NotEstimable
from analysis.ratings.rows import File
from analysis.tables import MAX_BYTES, TableError

FilePath = str | PathLike[str]
Table = pd.DataFrame | FilePath

# What messages call a frame, and the number that a spreadsheet would give its first row.
TABLE, KEY = "The table", "The key"
FIRST_ROW = 2

# Each leaves alone what is in quotes, which comes from the data.
_ROW = re.compile(r"(?<!\w)'[^']*'|\brow (\d+)")
_FLAG = re.compile(r"(?<!\w)'[^']*'|(?<!\S)--([a-z-]+)(?: COL| FILE| TYPE)?")
_LIST = re.compile(r"--(labels|missing) (A,B,C|-?\d(?:[, ]?-?\d|\.\d)*)")
_PHRASES = {
    "--no-humans": "human=None",
    "--scale LOW HIGH": "scale=(LOW, HIGH)",
    ", or in the console's form": "",
    " or in the console's form": "",
}


def opened(table: Table, name: str = TABLE) -> tuple[IO[bytes], str]:
    """With what messages call it."""
    if isinstance(table, pd.DataFrame):
        return io.BytesIO(_as_csv(table)), name
    if not isinstance(table, str | PathLike):
        raise TypeError(f"Expected a data frame or a file's path, not {type(table).__name__}.")
    try:
        return Path(table).expanduser().open("rb"), str(table)
    except OSError as error:
        raise TableError(f"Cannot read {table}: {error.strerror}.") from None


def as_file(table: Table, name: str = TABLE) -> File:
    file, name = opened(table, name)
    with file:
        return File(file.read(MAX_BYTES + 1), name)


def in_pythons_words(text: str, table: object = None) -> str:
    """With arguments in place of a command's flags, and a frame's rows by their labels."""

    def row(found: re.Match[str]) -> str:
        if not (found[1] and isinstance(table, pd.DataFrame)):
            return found[0]
        at = int(found[1]) - FIRST_ROW
        if not 0 <= at < len(table):
            return found[0]
        return f"row {table.index[at]}" if table.index.is_unique else f"row at position {at}"

    def argument(found: re.Match[str]) -> str:
        return f"`{found[1].replace('-', '_')}`" if found[1] else found[0]

    for phrase, words in _PHRASES.items():
        text = text.replace(phrase, words)
    text = _LIST.sub(lambda found: f"{found[1]}=[{re.sub('[, ]', ', ', found[2])}]", text)
    return _FLAG.sub(argument, _ROW.sub(row, text))


@contextmanager
def refusing_plainly(tables: Mapping[str, object]) -> Iterator[None]:
    """`tables` are by what messages call them."""
    try:
        yield
    except (TableError, NotEstimable) as error:
        text = str(error)
        table = next((each for name, each in tables.items() if text.startswith(name)), None)
        raise ValueError(in_pythons_words(text, table)) from None


def _as_csv(frame: pd.DataFrame) -> bytes:
    if frame.columns.nlevels > 1:
        raise TableError("The columns have several levels of names. Give each column one name.")
    named = [each for each in frame.index.names if each and each not in frame.columns]
    # A column of whole numbers with a gap is stored as floats.
    plain = (frame.reset_index(named) if named else frame).convert_dtypes()
    for at, kind in enumerate(plain.dtypes):
        if pd.api.types.is_timedelta64_dtype(kind):
            plain.isetitem(at, plain.iloc[:, at].dt.total_seconds().to_numpy())
    return plain.to_csv(index=False).encode()
