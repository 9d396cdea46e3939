"""What the commands that read a table of paths share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pandas as pd
from django.core.management.base import CommandParser
from tqdm import tqdm

from analysis.paths import Progress
from analysis.paths.grounds import Layout, edges_by_level
from analysis.paths.reading import COLUMNS, read_paths
from analysis.paths.runs import TIME_UNITS
from analysis.tables import TableError
from replays.uploads.maps import read_pictures
from studies.management.tables import between


def add_path_arguments(parser: CommandParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a table with the columns run, source, t, x and y")
    add("--human", default="human", metavar="NAME", help="the humans' source")
    add(
        "--map", type=Path, action="append", metavar="PNG", help="for one level, name it after that"
    )
    add("--edges", nargs="+", action="append", metavar="N", help="[LEVEL] X_MIN X_MAX Y_MIN Y_MAX")
    add("--y-axis", choices=("down", "up"), default="down", type=str.lower, help="where y grows")
    add("--cell", type=between(1e-9, 1e12), metavar="SIZE", help="the side of a heatmap's cell")
    add("--time-unit", choices=TIME_UNITS, default="", type=_time_unit, help="that of t")
    add("--steps-per-second", type=between(1e-3, 1e9), metavar="N", help="if t counts steps")
    add("--seed", type=between(0, 2**31 - 1, int), default=0, help="of whatever is drawn by chance")
    for column in COLUMNS:
        add(f"--{column}", default="", metavar="COL", help=f"the heading of {column}")


def _time_unit(word: str) -> str:
    return {"s": TIME_UNITS[0], "ms": TIME_UNITS[1]}.get(word.lower(), word.lower())


def layout_in(options: dict[str, Any]) -> Layout:
    pictures = read_pictures(_each_opened(options["map"] or []))
    edges = edges_by_level(options["edges"] or [])
    return Layout(pictures, edges, options["y_axis"] == "up", options["cell"])


def table_in(options: dict[str, Any], progress: Progress) -> pd.DataFrame:
    with _opened(options["file"]) as file:
        headings = {column: options[column] for column in COLUMNS}
        return read_paths(file, options["file"].name, headings, progress)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error, once the work has taken a while."""
    shape = "{desc} [{elapsed}]"
    with tqdm(bar_format=shape, delay=3, mininterval=0.5, miniters=1, leave=False) as bar:

        def show(stage: str, share: float) -> None:
            bar.set_description_str(f"{stage}: {share:.0%}", refresh=False)
            bar.update()

        yield show


def _each_opened(paths: list[Path]) -> Iterator[tuple[str, IO[bytes]]]:
    for path in paths:
        with _opened(path) as file:
            yield path.name, file


def _opened(path: Path) -> IO[bytes]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror}.") from None
    if not file.seekable():
        file.close()
        raise TableError(f"Cannot read {path}: it is a pipe. Save it as a file first.")
    return file
