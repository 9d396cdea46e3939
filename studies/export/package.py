"""The tables, their descriptions and the other files, in one ZIP."""

import csv
import io
import shutil
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pandas as pd
from django.utils import timezone

from jobs.registry import Progress
from studies.database.snapshot import snapshot
from studies.export import files
from studies.export.cells import cell
from studies.export.codebook import Table, codebook
from studies.export.metadata import descriptions
from studies.export.scope import Scope
from studies.export.sharing import shared_rows
from studies.export.tables import builders
from studies.export.tables.streams import STREAMS
from studies.export.workbook import add_sheet, workbook_in
from studies.judging.withdrawn_runs import clear_withdrawn_runs
from studies.lost_files import check_files

# Of zlib's nine levels. The higher ones cost much time on trajectories, and save little.
COMPRESSION = 3


def write_package(
    scope: Scope, file: IO[bytes], progress: Progress = lambda share: None
) -> dict[str, int]:
    """Returns what was left out for want of consent to sharing."""
    prepare_package(scope)
    with snapshot():
        return fill_package(scope, file, progress)


def prepare_package(scope: Scope) -> None:
    """Before the snapshot, in which nothing could be deleted and no loss noted."""
    clear_withdrawn_runs(scope.study)
    if files.all_media(scope):
        check_files()


def fill_package(scope: Scope, file: IO[bytes], progress: Progress) -> dict[str, int]:
    """Only in a snapshot, so that all its tables show one moment."""
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=COMPRESSION) as package:
        now = timezone.now()
        with workbook_in(package) as workbook:
            for name in builders():
                add_sheet(workbook, codebook()[name], add_table(package, name, scope))
        for done, (name, stream) in enumerate(STREAMS.items(), 1):
            progress(done / (len(STREAMS) + 2))
            _write_table(package, codebook()[name], stream(scope))
        progress(1 - 1 / (len(STREAMS) + 2))
        for path, text in chain(descriptions(scope, now), files.texts(scope)):
            package.writestr(path, text)
        for path, stored in files.media(scope):
            # Pictures, video and audio are compressed already.
            entry = ZipInfo(path, now.timetuple()[:6])
            with stored.open("rb") as original, package.open(entry, "w") as copy:
                shutil.copyfileobj(original, copy)
        return scope.left_out()


def add_table(package: ZipFile, name: str, scope: Scope) -> pd.DataFrame:
    """Returns what it wrote."""
    table = codebook()[name]
    frame = _as_described(table, builders()[name](scope), scope)
    columns = (map(cell, column.tolist()) for _, column in frame.items())
    _write_table(package, table, zip(*columns, strict=True))
    return frame


def _as_described(table: Table, frame: pd.DataFrame, scope: Scope) -> pd.DataFrame:
    if frame.empty:
        return pd.DataFrame()
    if undescribed := set(frame.columns) - set(table.columns):
        raise LookupError(f"The codebook lacks {', '.join(sorted(undescribed))} of {table.name}.")
    frame = frame[list(table.columns)]
    return shared_rows(table, frame, scope.study.mask) if scope.for_sharing else frame


def _write_table(package: ZipFile, table: Table, rows: Iterable[Sequence[str]]) -> None:
    # Its size is not known beforehand, and may pass 2 GB.
    entry = package.open(table.path, "w", force_zip64=table.name in STREAMS)
    with io.TextIOWrapper(entry, "utf-8", newline="") as text:
        csv.writer(text).writerows(chain([list(table.columns)], rows))
