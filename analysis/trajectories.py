"""Reading a table of positions over time, as a game logs them."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.cells import folded, is_empty, number_columns
from analysis.tables import MissingColumns, TableError, read_table

_AXIS_HEADINGS = [
    heading.format(word)
    for word in ("pos", "position", "loc", "location", "world", "coord")
    for heading in ("{} {{}}", "{}.{{}}", "{{}} {}")
] + [f"{{}} ({unit})" for unit in ("m", "cm", "px")]
SYNONYMS = {
    "run": ["run id", "episode", "episode id", "trial", "trial id"],
    "player": ["player id"],
    "t": [
        *("time", "t (s)", "time (s)", "time s", "time sec", "time seconds", "seconds", "secs"),
        *("game time", "elapsed", "elapsed time", "timestamp"),
    ],
    **{axis: [heading.format(axis) for heading in _AXIS_HEADINGS] for axis in "xyz"},
}
# Of y and z, the height is the one that covers less than this share of the other's range.
FLAT = 0.2
# A step this many times the usual length is a jump to another episode.
JUMP = 2
# Two stretches that take turns this often in time are two walks, however near their paths are.
TURNS = 20
CLOCK_TIME = r"\d+:\d\d:\d\d(?:\.\d+)?"


class Positions(NamedTuple):
    # run, t, and x and y on the ground. Each run is in order of time; the index is the file's row.
    table: pd.DataFrame
    # What a reader should know of how the file was taken.
    notes: list[str]


class Run(NamedTuple):
    """Plain arrays, since a table may have thousands of runs and data frames are slow to slice."""

    rows: NDArray[np.int64]
    t: NDArray[np.float64]
    places: NDArray[np.float64]

    def take(self, at: NDArray[np.intp]) -> "Run":
        return Run(self.rows[at], self.t[at], self.places[at])


class UnknownHeight(TableError):
    """The caller knows how its users can say which it is."""


def read_positions(content: bytes, name: str, height: str = "") -> Positions:
    """`height` is y or z, for a table that has both. Without `run`, all rows are the run ""."""
    table = _read(content, name)
    if "run" not in table:
        table["run"] = ""
    elif (unnamed := table["run"].isin(["", "NA"])).any():
        raise TableError(f"{name}, row {unnamed.idxmax()}: run is empty.")
    table["run"] = folded(table["run"])
    _check_one_player(table, name)
    if table["t"].str.contains(":").any() and table["t"].str.fullmatch(CLOCK_TIME).all():
        table["t"] = pd.to_timedelta(table["t"]).dt.total_seconds().astype(str)
    if "z" in table and "y" in table and (height == "z" or is_empty(table["z"]).all()):
        del table["z"]
    points = number_columns(table.filter(["t", "x", "y", "z"]))

    ground, unread = "y" if "y" in points else "z", table.attrs["unread"]
    notes = [f"Columns of {name} that are not used: {unread}."] if unread else []
    if "y" in points and "z" in points:
        height = height or height_of(points, table["run"], name)
        ground = "z" if height == "y" else "y"
        notes.append(
            f"In {name}, {height} is taken as the height, and the map shows x and {ground}."
        )
    elif ground == height:
        raise TableError(f"{name} has only x and {height}, and {height} is given as the height.")
    for column in "t", "x", ground:
        if (empty := points[column].isna()).any():
            raise TableError(f"{name}, row {empty.idxmax()}: {column} is empty.")
    table = table.drop(columns="z", errors="ignore")
    table = table.assign(t=points["t"], x=points["x"], y=points[ground])
    whole = Run(table.index.to_numpy(), table["t"].to_numpy(), table[["x", "y"]].to_numpy())
    for rows in table.groupby("run", sort=False).indices.values():
        check_walk(whole.take(np.asarray(rows)), name)
    return Positions(table.sort_values("t", kind="stable"), notes)


def check_walk(run: Run, name: str) -> None:
    """Refuses rows, given in the file's order, that are not those of one walker in one episode."""
    _check_restarts(run, name)
    _check_one_walker(run, name)


def _read(content: bytes, name: str) -> pd.DataFrame:
    try:
        table = read_table(content, name, ["t", "x"], ["run", "player", "y", "z"], SYNONYMS)
    except MissingColumns as error:
        raise TableError(f"{error} The time and each axis need a column of their own.") from None
    if "y" not in table and "z" not in table:
        raise TableError(f"{name}: found no column named y or z beside x.")
    return table


def height_of(points: pd.DataFrame, runs: pd.Series, name: str) -> str:
    """It is y in Unity and Godot, and z in Unreal and Source."""
    by_run = points[["y", "z"]].groupby(runs)
    y, z = (by_run.max() - by_run.min()).sum()
    if z < FLAT * y or not points["z"].any():
        return "z"
    if y < FLAT * z:
        return "y"
    raise UnknownHeight(f"{name} has x, y and z, and either y or z could be the height.")


def _check_one_player(table: pd.DataFrame, name: str) -> None:
    if "player" not in table:
        return
    named = folded(table["player"][~is_empty(table["player"])])
    if (another := named != named.groupby(table["run"]).transform("first")).any():
        raise TableError(
            f"{name}, row {another.idxmax()}: one run has a second player. "
            "Give each player their own name in the column run."
        )


def _check_restarts(run: Run, name: str) -> None:
    """Rows may come in any order, but putting them in order of time must give one walk."""
    rows, t, places = run
    ticks = np.diff(t)
    newest_first = (ticks < 0).sum() > (ticks > 0).sum()
    back = ticks > 0 if newest_first else ticks < 0
    # The clock runs one way within a stretch. Time order switches between stretches that overlap.
    order = np.argsort(t, kind="stable")
    switches = np.diff(np.cumsum(np.append(0, back))[order]) != 0
    if switches.sum() <= back.sum():
        return
    steps, moves = _steps(places[order]), _steps(places)[~back]
    usual = moves.sum() / max(np.count_nonzero(moves), 1)
    # Shuffled or sorted by place, the clock goes back at about every second row.
    apart = steps[switches].mean() > JUMP * usual or switches.sum() > TURNS * back.sum()
    in_two_places = switches & (np.diff(t[order]) == 0) & (steps > 0)
    if (apart and back.mean() <= 1 / 3) or in_two_places.sum() > 1:
        at = int(back.argmax())
        raise TableError(
            f"{name}, row {rows[at + 1]}: the clock restarts within a run, from {t[at]:g} "
            f"to {t[at + 1]:g}. Give each episode its own name in the column run."
        )


def _check_one_walker(run: Run, name: str) -> None:
    """A coarse clock repeats its times too, but moves less within one than from one to the next."""
    rows, t, places = run.take(np.argsort(run.t, kind="stable"))
    if len(t) < 3:
        return
    steps, ticks = _steps(places), np.diff(t)
    # A game logs its players one after another, a moment apart.
    at_once = ticks <= np.quantile(ticks, 0.9) / 4
    in_two_places = at_once & (steps > 0)
    if in_two_places.sum() < max(2, len(t) / 4):
        return
    onwards = _steps(
        pd.DataFrame(places).groupby(np.cumsum(np.append(0, ~at_once))).mean().to_numpy()
    )
    if len(onwards) and steps[in_two_places].mean() > JUMP * onwards.mean():
        at = in_two_places.argmax() + 1
        raise TableError(
            f"{name}, row {rows[at]}: one run is in two places when t is {t[at]:g}. "
            "Give each episode and each player their own name in the column run."
        )


def _steps(places: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.linalg.norm(np.diff(places, axis=0), axis=1))
