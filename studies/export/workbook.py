"""The tables once more, as a workbook: Excel garbles the accents of a CSV file that it opens."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import pandas as pd
from xlsxwriter import Workbook

from studies.export.codebook import Table

NAME = "tables.xlsx"
# Writing a sheet is slow, and so is opening a large one.
MOST_CELLS = 500_000


@contextmanager
def workbook_in(package: ZipFile) -> Iterator[Workbook]:
    with TemporaryDirectory() as folder:
        options = {
            "constant_memory": True,
            "tmpdir": folder,
            "remove_timezone": True,
            "default_date_format": "yyyy-mm-dd hh:mm:ss",
            # People's text stays text.
            "strings_to_formulas": False,
            "strings_to_urls": False,
        }
        with Workbook(path := Path(folder, NAME), options) as workbook:
            yield workbook
        package.write(path, NAME)


def add_sheet(workbook: Workbook, table: Table, frame: pd.DataFrame) -> None:
    sheet = workbook.add_worksheet(table.name)
    if frame.size > MOST_CELLS:
        how = "with Data, From Text/CSV, as UTF-8"
        sheet.write_string(0, 0, f"This table is too large to be here. Import {table.path} {how}.")
        return
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(table.columns) - 1, 18)
    sheet.write_row(0, 0, list(table.columns))
    for row, values in enumerate(frame.itertuples(index=False), 1):
        for column, value in enumerate(values):
            if isinstance(value, bool | int | float | datetime):
                if not pd.isna(value):
                    sheet.write(row, column, value)
            elif text := ";".join(value) if isinstance(value, list) else str(value or ""):
                sheet.write_string(row, column, text)
