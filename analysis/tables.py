"""Tables as people save them: CSV with commas, semicolons or tabs, and xlsx."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

import openpyxl
import pandas as pd

from analysis.text import as_text

MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 300_000_000
MAX_ROWS = 2_000_000
MAX_CELLS = 30_000_000
HEADER_WITHIN = 20
NAMES_TOLD = 12
# How the rows begin that people add below a table.
SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average", "median", "sd", "count"}
WORKBOOK = b"PK\3\4"
JSON = re.compile(r'[\s\[]*\{\s*"[^"\n]+"\s*:')

Rows = Iterable[Sequence[str]]
Numbered = Iterator[tuple[int, Sequence[str]]]


class Header(NamedTuple):
    cells: list[str]
    # Empty in a workbook.
    separator: str
    # Where each column that was read is, from 0.
    places: dict[str, int]


class TableError(ValueError):
    pass


class MissingColumns(TableError):
    def __init__(self, name: str, missing: Sequence[str], headings: Sequence[str]) -> None:
        self.missing = missing
        found = f" Its headings seem to be: {listed(headings)}." if any(headings) else ""
        super().__init__(
            f"{name}: found no column named {listed(missing, ' or ')} in the first "
            f"{HEADER_WITHIN} rows.{found}"
        )


def read_table(
    content: bytes,
    name: str,
    required: Sequence[str],
    optional: Sequence[str] = (),
    synonyms: Mapping[str, Sequence[str]] | None = None,
    first_row: int = 1,
) -> pd.DataFrame:
    """The columns asked for, as stripped strings, indexed by row number as a spreadsheet shows it.

    The header is the first row that has every required name, or one of its `synonyms`. Rows
    without data are left out, and so are optional columns that the file lacks. `attrs` holds the
    name of the `file`, its `header`, and the headings that were left `unread`. A part of a larger
    file begins at its `first_row`.
    """
    if len(content) > MAX_BYTES:
        raise TableError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB for a table.")
    if not content:
        raise TableError(f"{name} is empty.")
    is_workbook = content.startswith(WORKBOOK)
    readings = _sheets(content, name) if is_workbook else _splits(content, name, first_row)
    spellings = {each: [each, *(synonyms or {}).get(each, ())] for each in [*required, *optional]}
    near_misses: list[tuple[list[str], list[str]]] = [(list(required), [])]
    for separator, reading in readings:
        rows = enumerate(reading, first_row)
        for _, header in islice(rows, HEADER_WITHIN):
            places = _places(header, spellings)
            if not (missing := [column for column in required if column not in places]):
                table = _body(_below_header(rows, header), header, places, name, first_row)
                read = {column: found[0] for column, found in places.items()}
                table.attrs["header"] = Header(list(header), separator, read)
                return table
            near_misses.append((missing, [cell.strip() for cell in header if cell.strip()]))
    raise MissingColumns(name, *min(near_misses, key=lambda miss: (len(miss[0]), -len(miss[1]))))


def listed(names: Iterable[str], joint: str = ", ") -> str:
    """For a message, which a long list or a long name would drown."""
    names = list(names)
    more = f", and {len(names) - NAMES_TOLD} more" if len(names) > NAMES_TOLD else ""
    return joint.join(" ".join(name.split())[:60] for name in names[:NAMES_TOLD]) + more


def _key(heading: str) -> str:
    return re.sub(r"[\s_-]+", "", heading).casefold()


def _places(header: Sequence[str], spellings: Mapping[str, list[str]]) -> dict[str, list[int]]:
    """Where each column is. Those that the header lacks are left out."""
    by_key: dict[str, list[int]] = {}
    for at, heading in enumerate(header):
        by_key.setdefault(_key(heading), []).append(at)
    places = {}
    for column, names in spellings.items():
        if name := next((each for each in names if _key(each) in by_key), None):
            # A survey can have both Q1_11 and Q11_1.
            alike = by_key[_key(name)]
            exact = [at for at in alike if header[at].strip().casefold() == name.casefold()]
            places[column] = exact or alike
    return places


def _below_header(rows: Numbered, header: Sequence[str]) -> Numbered:
    """Qualtrics follows its header with a row of questions and, in CSV, a row of import ids."""
    first = list(islice(rows, 2))
    start = 0
    for at, (_, row) in enumerate(first, 1):
        if any(
            cell.startswith('{"ImportId"')
            or (cell in ("Response ID", "Start Date") and _key(cell) == _key(heading))
            for heading, cell in zip(header, row, strict=False)
        ):
            start = at
    return chain(first[start:], rows)


def _body(
    rows: Numbered, header: Sequence[str], places: Mapping[str, list[int]], name: str, first: int
) -> pd.DataFrame:
    for column, found in places.items():
        if len(found) > 1:
            raise TableError(f"{name}: the header has more than one column named {column}.")
    wanted = [found[0] for found in places.values()]
    width = max(at for at, heading in enumerate(header, 1) if heading.strip())
    # The first cell comes too, to tell a summary by.
    pick = itemgetter(*wanted, 0)
    index, kept, cells = [], [], 0
    for number, row in rows:
        cells += len(row)
        if number - first >= MAX_ROWS or cells > MAX_CELLS:
            raise TableError(f"{name} is past the limit of {MAX_ROWS:,} rows, {MAX_CELLS:,} cells.")
        # Files that were joined end to end repeat their header.
        if row == header or not "".join(row).strip():
            continue
        if len(row) != width:
            if "".join(row[width:]).strip():
                raise TableError(
                    f"{name}, row {number}: there are more cells than the header's {width}. Name "
                    "every column, write numbers without a thousands separator, and put quotes "
                    "around a cell that holds a comma or a semicolon."
                )
            row = [*row, *[""] * (width - len(row))]
        index.append(number)
        kept.append(pick(row))
    end = _end_of_data([row[-1] for row in kept])
    columns = {column: [row[at].strip() for row in kept[:end]] for at, column in enumerate(places)}
    table = pd.DataFrame(columns, index=pd.Index(index[:end], dtype=int, name="row"), dtype=str)
    unread = [each for at, each in enumerate(header) if each.strip() and at not in wanted]
    table.attrs = {"file": name, "unread": listed(unread)}
    return table


def _end_of_data(first_cells: list[str]) -> int:
    """Where the summaries begin. A word that starts several rows is someone's name instead."""
    end, uses = len(first_cells), Counter(first_cells)
    for cell in reversed(first_cells):
        if cell.strip(" :").casefold() not in SUMMARIES or uses[cell] > 1:
            break
        end -= 1
    return end


def _splits(content: bytes, name: str, first_row: int) -> Iterator[tuple[str, Rows]]:
    """The text under each separator in turn: the right one is that which reveals the header."""
    if "\0" in (text := as_text(content)):
        raise TableError(f"{name} is neither text nor xlsx. Save it as CSV UTF-8, or as xlsx.")
    if JSON.match(text):
        raise TableError(f"{name} is JSON, not a table. Export the data as CSV.")
    for separator in ",;\t":
        yield separator, _records(text, separator, name, first_row)


def _records(text: str, separator: str, name: str, first_row: int) -> Rows:
    # The reader would let an open quote swallow all later rows. A last, empty row shows it did not.
    lines = io.StringIO(text + "\n\n", newline="")
    number, row = first_row - 1, []
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            number += 1
            yield row
    except csv.Error:
        raise TableError(
            f"{name}, row {number + 1}: a quote is never closed, or a cell is longer than "
            f"{csv.field_size_limit():,} characters."
        ) from None
    if row:
        raise TableError(f"{name}, row {number}: a quote is never closed.")


def _sheets(content: bytes, name: str) -> Iterator[tuple[str, Rows]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        if unpacked <= MAX_UNPACKED_BYTES:
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    # A damaged workbook fails in the zip, XML or spreadsheet code, each with errors of its own.
    except Exception:
        raise TableError(f"{name} is not an xlsx workbook, or is damaged.") from None
    if unpacked > MAX_UNPACKED_BYTES:
        raise TableError(f"{name} unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**6} MB.")
    for sheet in book.worksheets:
        # Some programs state a wrong size, and rows past it would be lost.
        sheet.reset_dimensions()
        yield "", _cells(sheet.iter_rows(values_only=True), name)


def _cells(rows: Iterable[Sequence[object]], name: str) -> Rows:
    try:
        for row in rows:
            yield ["" if value is None else str(value) for value in row]
    except Exception:
        raise TableError(f"{name} is a damaged workbook.") from None
