"""`lookalike comparepaths`, on a data frame."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import IO, Literal

import numpy as np
import pandas as pd

from analysis.automatic_judge import PROXY
from analysis.paths import comparing
from analysis.paths.grounds import ANY_LEVEL, Layout, edges_by_level
from analysis.paths.presenting import SIMULATED, as_data, as_page
from analysis.paths.reading import COLUMNS as HEADINGS
from analysis.paths.reading import read_paths
from analysis.paths.runs import TIME_UNITS
from lookalike.notebooks.packages import Package, settings_of, table_in
from lookalike.notebooks.results import Sources, by_source, typed
from lookalike.notebooks.tables import (
    FIRST_ROW,
    TABLE,
    FilePath,
    Table,
    in_pythons_words,
    opened,
    refusing_plainly,
)
from replays.uploads.maps import read_pictures

COLUMNS = ("auc", "auc_low", "auc_high", "runs", "players", "seconds", "reason")
MEASURE = (
    *("source", "measure", "label", "gives_away", "direction"),
    *("agent_median", "target_median", "auc", "low", "high", "p_holm"),
)


class PathComparison(Sources):
    """How well a classifier tells each source from the people. Their own row is the check on it."""

    @property
    def measures(self) -> pd.DataFrame:
        """A row for each source and measure, with what gives a source away first."""
        sources = self.summary["sources"].items()
        rows = (row | {"source": name} for name, each in sources for row in each["measures"])
        return typed(rows, *MEASURE)

    @property
    def differences(self) -> pd.DataFrame:
        """For each level and agent, the permutation test of its heatmap against the people's."""
        rows = (
            row | {"level": level["level"], "source": name, "reason": row.get("untested")}
            for level in self.summary["levels"]
            for name, row in level["differences"].items()
        )
        return typed(rows, "level", "source", "runs", "p", "p_holm", "reason")

    @property
    def maps(self) -> pd.DataFrame:
        """For each level and source, the `percent` of the time in the cell around `x` and `y`."""
        tables = [
            _cells(np.array(each["grid"]), **level["edges"]).assign(
                level=level["level"], source=name
            )
            for level in self.summary["levels"]
            for name, each in level["maps"].items()
        ]
        return pd.concat(tables, ignore_index=True)[["level", "source", "x", "y", "percent"]]


def compare_paths(
    table: Table | Package,
    *,
    human: str = "human",
    maps: FilePath | Iterable[FilePath] = (),
    edges: Sequence[float] | Mapping[str, Sequence[float]] | None = None,
    y_axis: Literal["down", "up"] = "down",
    cell: float | None = None,
    time_unit: Literal["seconds", "milliseconds", "steps"] | None = None,
    steps_per_second: float | None = None,
    seed: int = 0,
    run: str = "",
    source: str = "",
    t: str = "",
    x: str = "",
    y: str = "",
    player: str = "",
    level: str = "",
) -> PathComparison:
    """Gives heatmaps, and how well a classifier tells each source's paths from the people's.

    The classifier is tried on players that it has not seen. It is a proxy, never a verdict. With
    fewer than 10 runs by 6 players on a side, the AUC is empty and `reason` says so.

    Args:
        table: A data frame or a file (CSV or xlsx) with the columns `run`, `source`, `t`, `x` and
            `y`, and perhaps `player` and `level`. Or a package, for its `paths`.
        human: The people's source.
        maps: Pictures to draw the heatmaps on. With several, name each file after its level.
        edges: The map's x_min, x_max, y_min and y_max, or those of each level by its name.
        y_axis: Where y grows on the map.
        cell: The side of a heatmap's cell, in the units of x and y.
        time_unit: That of `t`. By default it is inferred.
        steps_per_second: If `t` counts steps.
        seed: Of whatever is drawn by chance.
        run, source, t, x, y, player, level: The names of those columns, if they are others.

    Returns:
        A data frame with a row for each source, which also has the attributes `measures`,
        `differences`, `maps`, `notes`, `figures` and `summary`.

    Raises:
        ValueError: If the table cannot be read so. The message names the row and the cause.
    """
    table = table_in(table, "paths")
    if isinstance(table, pd.DataFrame) and settings_of(table) and "source" not in table:
        raise ValueError("This table of a package names no source. Give the package's `paths`.")
    _check(y_axis, time_unit, cell=cell, steps_per_second=steps_per_second)
    headings = dict(zip(HEADINGS, (run, source, t, x, y, player, level), strict=True))
    with refusing_plainly({TABLE: table}):
        layout = Layout(read_pictures(_pictures(maps)), _edges(edges), y_axis == "up", cell)
        compared = comparing.compare_paths(
            _read(table, headings),
            human,
            layout=layout,
            time_unit=time_unit or "",
            steps_per_second=steps_per_second,
            seed=seed,
        )
    summary = as_data(compared)
    found = PathComparison(by_source(summary["sources"], *COLUMNS))
    found.summary, found._draw = summary, partial(_figures, compared)
    notes = [*[SIMULATED] * compared.simulated, *compared.notes]
    notes += [row["statement"] for row in summary["sources"].values()]
    found.notes = [in_pythons_words(note, table) for note in (*notes, PROXY)]
    return found


def _check(y_axis: str, time_unit: str | None, **sizes: float | None) -> None:
    if y_axis not in ("down", "up"):
        raise ValueError(f"`y_axis` must be down or up, not {y_axis!r}.")
    if time_unit not in (None, *TIME_UNITS):
        raise ValueError(f"`time_unit` must be one of {', '.join(TIME_UNITS)}, not {time_unit!r}.")
    for name, size in sizes.items():
        if size is not None and not 0 < size < math.inf:
            raise ValueError(f"`{name}` must be a number above 0, not {size}.")


def _read(table: Table, headings: Mapping[str, str]) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame) and not any(headings.values()) and _is_tidy(table):
        # Writing millions of rows out and reading them again would take most of the time.
        tidy = table.set_axis(pd.RangeIndex(FIRST_ROW, FIRST_ROW + len(table)))
        tidy.attrs = {}
        return tidy
    file, name = opened(table)
    with file:
        return read_paths(file, name, headings)


def _is_tidy(table: pd.DataFrame) -> bool:
    return (
        table.columns.is_unique
        and {*HEADINGS[:5]} <= {*table.columns} <= {*HEADINGS, "simulated"}
        and all(pd.api.types.is_numeric_dtype(table[axis]) for axis in "txy")
    )


def _pictures(maps: FilePath | Iterable[FilePath]) -> Iterator[tuple[str, IO[bytes]]]:
    for path in [maps] if isinstance(maps, str | PathLike) else maps:
        file, name = opened(path)
        with file:
            yield Path(name).name, file


def _edges(
    edges: Sequence[float] | Mapping[str, Sequence[float]] | None,
) -> dict[str, tuple[float, float, float, float]]:
    given = {} if edges is None else edges if isinstance(edges, Mapping) else {ANY_LEVEL: edges}
    if any(len(each) != 4 for each in given.values()):
        raise ValueError("`edges` takes x_min, x_max, y_min and y_max.")
    return edges_by_level([str(name), *map(str, each)] for name, each in given.items())


def _cells(grid: np.ndarray, left: float, top: float, right: float, bottom: float) -> pd.DataFrame:
    (rows, columns), (row, column) = grid.shape, np.indices(grid.shape).reshape(2, -1) + 0.5
    x, y = left + column * (right - left) / columns, top + row * (bottom - top) / rows
    return pd.DataFrame({"x": x, "y": y, "percent": grid.ravel()})


def _figures(compared: comparing.Comparison) -> dict[str, str]:
    drawn = {}
    for level, shown in zip(compared.levels, as_page(compared)["levels"], strict=True):
        for kind, sources in ("map", level.maps), ("difference", level.differences):
            for source, row in zip(sources, shown[f"{kind}s"], strict=True):
                drawn["/".join(filter(None, [kind, level.name, source]))] = row["figure"]
    return drawn
