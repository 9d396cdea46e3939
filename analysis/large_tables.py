"""Tables of millions of rows, read a part at a time.

`read_table` reads the first part, and any other in which pandas' parser finds something amiss. So
a large file is understood and refused as a small one is, and a tidy one is read ten times as fast.
"""

import csv
import io
from collections.abc import Callable, Collection, Iterator
from typing import IO, Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from analysis import tables
from analysis.tables import Header, TableError
from analysis.text import as_text

MAX_BYTES = 2_000_000_000
MAX_ROWS = 20_000_000
FIRST_PART_BYTES, PART_BYTES = 500_000, 8_000_000
# A part ends with a row, and a cell in quotes may have so many lines.
LINES_A_CELL = 100


def read_large_table(
    file: IO[bytes],
    name: str,
    read: Callable[..., pd.DataFrame],
    numeric: Collection[str],
    as_numbers: Callable[[pd.DataFrame], pd.DataFrame],
    progress: Callable[[float], object],
) -> pd.DataFrame:
    """As `read` gives it, but with floats in the `numeric` columns and categories in the others.

    `read` is `read_table`, given all but the content and the first row. `as_numbers` turns columns
    of its strings into floats.
    """

    def typed(strings: pd.DataFrame) -> pd.DataFrame:
        numbers = as_numbers(strings.filter(list(numeric)))
        return numbers.join(strings.drop(columns=numbers.columns).astype("category"))

    if (size := file.seek(0, io.SEEK_END)) > MAX_BYTES:
        raise TableError(f"{name} is larger than the limit of {MAX_BYTES // 10**6:,} MB.")
    file.seek(0)
    start = _part(file, FIRST_PART_BYTES)
    # A workbook, UTF-16 and old Macs' line ends cannot be cut at a line feed.
    if start.startswith(tables.WORKBOOK) or b"\0" in start or not start.endswith(b"\n"):
        start += file.read(tables.MAX_BYTES)
    first = read(start)
    header, parts = first.attrs["header"], [typed(first)]
    has_commas = any("," in "".join(first[column]) for column in numeric if column in first)
    for row, content in _later_parts(file, start.count(b"\n") + 1, name):
        part = _quickly(content, header, numeric, "," if has_commas else ".", row)
        if part is None:
            part = typed(read(_line_of(header) + content, first_row=row - 1))
        parts.append(part)
        progress(file.tell() / size)
    table = _joined(parts, numeric)
    table.attrs = first.attrs
    return table


def _part(file: IO[bytes], size: int) -> bytes:
    lines = [file.read(size), file.readline(PART_BYTES)]
    quotes = sum(line.count(b'"') for line in lines)
    while quotes % 2 and len(lines) < LINES_A_CELL:
        lines.append(file.readline(size))
        quotes += lines[-1].count(b'"')
    return b"".join(lines)


def _later_parts(file: IO[bytes], row: int, name: str) -> Iterator[tuple[int, bytes]]:
    """Each in UTF-8, with the number of its first row."""
    while content := _part(file, PART_BYTES):
        yield row, content if content.isascii() else as_text(content).encode()
        row += content.count(b"\n")
        if row > MAX_ROWS + tables.HEADER_WITHIN:
            raise TableError(f"{name} is past the limit of {MAX_ROWS:,} rows.")


def _quickly(
    content: bytes, header: Header, numeric: Collection[str], decimal: str, row: int
) -> pd.DataFrame | None:
    numbers = [at for column, at in header.places.items() if column in numeric]
    kinds: dict[Any, Any] = dict.fromkeys(header.places.values(), "category")
    empty: dict[Any, list[str]] = {at: [""] for at in numbers}
    try:
        part = pd.read_csv(
            io.BytesIO(content),
            sep=header.separator,
            decimal=decimal,
            header=None,
            dtype=kinds | dict.fromkeys(numbers, float),
            keep_default_na=False,
            na_values=empty,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except ValueError:
        return None
    if part.shape[1] != len(header.cells) or np.isinf(part[numbers]).any(axis=None):
        return None
    part.index += row
    part = part[list(header.places.values())].set_axis(list(header.places), axis="columns")
    bare = part[part.filter(list(numeric)).isna().all(axis=1)]
    if len(bare):
        return part.drop(bare.index[(bare.isna() | (bare == "")).all(axis=1)])
    return part


def _line_of(header: Header) -> bytes:
    csv.writer(line := io.StringIO(), delimiter=header.separator).writerow(header.cells)
    return line.getvalue().encode()


def _joined(parts: list[pd.DataFrame], numeric: Collection[str]) -> pd.DataFrame:
    """A column at a time, so that the table is never in memory twice."""
    rows = np.concatenate([part.index.to_numpy(np.int32) for part in parts])
    columns: dict[str, object] = {}
    for name in list(parts[0].columns):
        pieces = [part.pop(name) for part in parts]
        if name in numeric:
            columns[name] = np.concatenate(pieces)
        else:
            # The two parsers give categories of different types.
            named = ((each.cat.codes, each.cat.categories.astype(str)) for each in pieces)
            columns[name] = union_categoricals([pd.Categorical.from_codes(*each) for each in named])
    return pd.DataFrame(columns, pd.Index(rows, name="row"), copy=False)
