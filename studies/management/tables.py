"""What the commands that read a table share."""

import argparse
import csv
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, get_args

from django.core.management.base import CommandError, CommandParser

from analysis.intervals import DEFAULT_METHOD, Method
from analysis.ratings.reading import Ratings, read_ratings
from analysis.ratings.rows import COLUMNS, File
from analysis.tables import MAX_BYTES, TableError

TABLES = (".csv", ".tsv", ".xlsx")


def between(low: float, high: float, kind: type[float] = float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text.replace(",", "."))) <= high:
            raise argparse.ArgumentTypeError(f"expected a number from {low:g} to {high:g}")
        return value

    return number


def add_table_arguments(parser: CommandParser) -> None:
    parser.add_argument("--human", default="human", metavar="NAME", help="the humans' source")
    for column in COLUMNS:
        parser.add_argument(f"--{column}", default=column, metavar="COL", help=f"default: {column}")
    parser.add_argument(
        "--scale", type=between(-1e6, 1e6), nargs=2, metavar=("LOW", "HIGH"), help="its two ends"
    )
    parser.add_argument(
        "--margin", type=between(1e-6, 1e6), metavar="X", help="default: an eighth of the scale"
    )
    parser.add_argument(
        "--interval",
        type=str.lower,
        choices=get_args(Method),
        default=DEFAULT_METHOD,
        help=f"the method for the intervals of ratings; default: {DEFAULT_METHOD}",
    )
    parser.add_argument(
        "--missing", nargs="+", action="extend", metavar="CODE", help="what stands for no answer"
    )
    parser.add_argument(
        "--labels", metavar="A,B,C", help="the answers in words, from least to most human"
    )
    parser.add_argument(
        "--key",
        type=Path,
        metavar="FILE",
        help="a table of clip and source; for a wide table, it names the columns",
    )
    parser.add_argument(
        "--screen", nargs="+", action="extend", metavar="TYPE", help="jsPsych's rating trial_type"
    )


def ratings_in(path: Path, options: dict[str, Any]) -> Ratings:
    return read_ratings(
        *file_at(path),
        {column: options[column] for column in COLUMNS},
        None if options.get("no_humans") else options["human"],
        options.get("control"),
        options["margin"],
        options["scale"] and tuple(options["scale"]),
        missing=[code for given in options["missing"] or [] for code in _codes(given)],
        labels=_labels(options["labels"] or ""),
        key=options["key"] and file_at(options["key"]),
        screens=options["screen"] or [],
        by=options.get("by"),
        method=options["interval"],
    )


def _labels(given: str) -> list[str]:
    return next(csv.reader([" ".join(given.split())], skipinitialspace=True))


def _codes(given: str) -> list[str]:
    """People will write 98,99 because --labels takes commas. In words, a comma is just a comma."""
    return given.split(",") if re.fullmatch(r"[-\d,]+", given) else [given]


def file_at(path: Path) -> File:
    try:
        with path.open("rb") as file:
            return File(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror}.") from None


def check_report_path(out: Path | None, inputs: Iterable[Path | None]) -> None:
    """Any table is spared, as `--html *.csv` would name the first of them as the report."""
    if not (out and out.is_file()):
        return
    is_input = any(path and path.exists() and out.samefile(path) for path in inputs)
    if is_input or out.suffix.lower() in TABLES:
        raise CommandError(f"The report would overwrite {out}. Name it as in --html report.html.")


def write_report(out: Path, page: str) -> None:
    try:
        out.write_text(page, "utf-8")
    except OSError as error:
        raise CommandError(f"Cannot write {out}: {error.strerror}.") from None
