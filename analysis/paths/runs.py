"""A table of positions, checked and cut into runs. All is done on whole columns, for speed."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.cells import EMPTY, fold, with_stray_stop
from analysis.tables import TableError, listed
from analysis.trajectories import Run, check_walk

SECONDS, MILLISECONDS, STEPS = TIME_UNITS = "seconds", "milliseconds", "steps"
STEPS_PER_SECOND = 10
LABELS = ("run", "source", "player", "level")
LONGEST_NAME = 100
MOST_SOURCES = 30
LARGEST_NUMBER = 1e15
# Rows that lie this far apart in t are timed in milliseconds, unless something says otherwise.
LEAST_MILLISECONDS = 8
# Sources whose rows and runs both take this many times as long are timed in different units.
OTHER_UNIT = 100
# Rows this many times further apart than is usual have a gap between them.
GAP = 1.5

Floats = NDArray[np.float64]
Numbers = NDArray[np.int32]


@dataclass(frozen=True)
class Paths:
    file: str
    # A row for each run: its `LABELS`, its `start` and `end` in the arrays, its `seconds`, the
    # usual seconds between its rows as `tick`, and the share of its ticks that are `uneven`.
    runs: pd.DataFrame
    # Run after run, each in order of time: seconds into the run, x and y, and the table's row.
    t: Floats
    places: Floats
    rows: NDArray[np.int64]
    # The table says that a program made up its people.
    simulated: bool
    notes: list[str]

    def source_named(self, name: str) -> str:
        sources = [str(source) for source in self.runs["source"].unique()]
        if found := [source for source in sources if fold(source) == fold(name.strip())]:
            return found[0]
        raise TableError(
            f"{self.file} has no source '{name}'. Its sources are: {listed(sources)}. "
            "Give the people's source, with --human or in the console's form."
        )

    def indices(self, runs: pd.DataFrame) -> NDArray[np.intp]:
        """Of all the rows of these runs."""
        sizes = (runs["end"] - runs["start"]).to_numpy()
        found = np.repeat(runs["end"].to_numpy() - sizes.cumsum(), sizes)
        found += np.arange(len(found))
        return found


def digest_of(places: Floats) -> bytes:
    """The same for runs on one path, also if their clocks began at other times."""
    return hashlib.sha256(places.astype(np.float32).tobytes()).digest()


def on_unnamed_players(runs: pd.DataFrame) -> list[str]:
    """A warning, if any of these runs of people names no player."""
    if not (unnamed := int((runs["player"] == "").sum())):
        return []
    return [
        f"Runs of {runs['source'].iloc[0]} that name no player: {unnamed:,}. Each is taken to be "
        "another person's. If people played several, add a column player, or the results are "
        "too sure."
    ]


def paths_of(
    table: pd.DataFrame, time_unit: str = "", steps_per_second: float | None = None
) -> Paths:
    """From the columns run, source, t, x and y, and perhaps player and level.

    A run's name need only be its own among those of the same source, player and level.
    """
    file, notes = table.attrs.get("file", "The table"), list(table.attrs.get("notes", []))
    if missing := [each for each in ("run", "source", "t", "x", "y") if each not in table]:
        raise TableError(f"{file} has no column named {listed(missing, ' or ')}.")
    if table.empty:
        raise TableError(f"{file} has no rows below its header.")
    rows = table.index.to_numpy()
    t, x, y = (_coordinates(table[axis], file) for axis in "txy")
    number, runs = _number_runs(table, file)
    _check_names_last(number, runs, t, rows, file)

    def check(at: Numbers) -> None:
        check_walk(Run(rows[at], t[at], np.column_stack([x[at], y[at]])), file)

    order = _in_order(number, t, check)
    number, t, rows = number[order], t[order], rows[order]
    runs = _with_times(runs, number, t)
    unit = time_unit or (STEPS if steps_per_second else table.attrs.get("time_unit", ""))
    if not (lasting := runs["seconds"] > 0).any():
        raise TableError(f"{file}: no run has rows at two times. Check the columns run and t.")
    _check_one_unit(runs[lasting], file)
    per_second = _per_second(runs["tick"][lasting], unit, steps_per_second, notes)
    t -= t[runs["start"].to_numpy()][number]
    t /= per_second
    runs[["seconds", "tick"]] /= per_second

    if not lasting.all():
        row = rows[runs["start"][~lasting]].min()
        notes.append(
            f"Runs left out for having only one time: {(~lasting).sum():,}, as in row {row}."
        )
    places = np.empty((len(t), 2))
    for axis, values in enumerate((x, y)):
        places[:, axis] = values[order]
    kept = runs[lasting].reset_index(drop=True)
    return Paths(file, kept, t, places, rows, _is_simulated(table), notes)


def _coordinates(column: pd.Series, file: str) -> Floats:
    if pd.api.types.is_timedelta64_dtype(column):
        column = column.dt.total_seconds()
    numbers = column if column.dtype == float else pd.to_numeric(column, errors="coerce")
    values: Floats = numbers.to_numpy(float)
    if not (sound := np.abs(values) < LARGEST_NUMBER).all():
        at = int(sound.argmin())
        cell = column.iloc[at]
        cause = (
            "is empty" if pd.isna(cell) else f"'{cell}' is not a number below {LARGEST_NUMBER:g}"
        )
        raise TableError(f"{file}, row {column.index[at]}: {column.name} {cause}.")
    return values


def _labels(column: pd.Series, file: str) -> tuple[Numbers, NDArray[np.object_]]:
    """A code for each row, and each code's name as it is first spelt."""
    codes, cells = pd.factorize(column, use_na_sentinel=False)
    names = pd.Series(["" if pd.isna(cell) else str(cell).strip() for cell in cells], dtype=str)
    # A column of numbers with an empty cell is saved as 1.0, 2.0 and so on.
    names = names.str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    needed = column.name in ("run", "source")
    names = names.mask(names.isin(["NA"] if needed else EMPTY), "")
    for wrong, cause in (
        ((names == "") & needed, "is empty"),
        (names.str.len() > LONGEST_NAME, f"is over {LONGEST_NAME} characters"),
        (names.str.contains("\0", regex=False), "holds a null character"),
        (with_stray_stop(names), "differs from that of another row only by its full stop"),
    ):
        if wrong.any():
            row = column.index[int(np.argmax(codes == wrong.idxmax()))]
            raise TableError(f"{file}, row {row}: {column.name} {cause}.")
    alike = pd.factorize(names.map(fold))[0].astype(np.int32)
    return alike[codes], names.to_numpy(object)[np.unique(alike, return_index=True)[1]]


def _number_runs(table: pd.DataFrame, file: str) -> tuple[Numbers, pd.DataFrame]:
    """Each row's run, counted as they first appear, and each run's labels and `first` position."""
    labels = {name: _labels(table[name], file) for name in LABELS if name in table}
    if len(sources := labels["source"][1]) > MOST_SOURCES:
        raise TableError(
            f"{file} has {len(sources):,} sources, and the limit is {MOST_SOURCES}. "
            "Give all people one source, and their names in the column player."
        )
    number = np.zeros(len(table), np.int32)
    for codes, names in labels.values():
        number = pd.factorize(number * np.int64(len(names)) + codes)[0].astype(np.int32)
    firsts = np.searchsorted(np.maximum.accumulate(number), np.arange(number.max() + 1))
    named = {label: names[codes[firsts]] for label, (codes, names) in labels.items()}
    return number, pd.DataFrame(dict.fromkeys(LABELS, "") | named).assign(first=firsts)


def _check_names_last(
    number: Numbers, runs: pd.DataFrame, t: Floats, rows: NDArray[np.int64], file: str
) -> None:
    """A slip in one row's source or player would otherwise begin a run of its own."""
    later = runs[runs["first"] >= 2]
    at = later["first"].to_numpy()
    before = runs.iloc[number[at - 1]].set_index(later.index)
    tick, usual = t[at] - t[at - 1], t[at - 1] - t[at - 2]
    goes_on = (number[at - 1] == number[at - 2]) & (tick > 0) & (tick <= 2 * usual)
    goes_on &= (later[["run", "level"]] == before[["run", "level"]]).all(axis=1).to_numpy()
    if not goes_on.any():
        return
    # A second player may also join a match in which the first goes on.
    sizes, lasts = np.bincount(number), np.zeros(len(runs), np.intp)
    lasts[number] = np.arange(len(number))
    if (slips := goes_on & ((lasts[number[at - 1]] < at) | (sizes[number[at]] < 3))).any():
        new, old = later.iloc[slips.argmax()], before.iloc[slips.argmax()]
        label = "source" if new["source"] != old["source"] else "player"
        raise TableError(
            f"{file}, row {rows[new['first']]}: the run '{new['run']}' changes its {label} from "
            f"'{old[label]}' to '{new[label]}'. Give each run a name of its own."
        )


def _in_order(number: Numbers, t: Floats, check: Callable[[Numbers], None]) -> Numbers:
    """Positions by run and then by time, with one row for each time. Doubtful runs get `check`."""
    order = np.argsort(number, kind="stable").astype(np.int32)
    number, sizes = number[order], np.bincount(number)
    ends = sizes.cumsum()
    ticks = _ticks(t[order], ends - sizes)
    # Only a run whose clock goes back, or often hardly goes on, can be more than one walk.
    means = (t[order[ends - 1]] - t[order[ends - sizes]]) / np.maximum(sizes - 1, 1)
    hurried = np.bincount(number[ticks <= (means / 2)[number]], minlength=len(sizes))
    halts = np.bincount(number[ticks <= 0], minlength=len(sizes))
    for run in np.flatnonzero((halts > 0) | (hurried >= np.maximum(2, sizes / 4))):
        own = order[ends[run] - sizes[run] : ends[run]]
        check(own)
        own[:] = own[np.argsort(t[own], kind="stable")]
    if not halts.any():
        return order
    return np.compress(_ticks(t[order], ends - sizes) != 0, order)


def _ticks(t: Floats, starts: NDArray[np.intp]) -> Floats:
    """The time since the row before, which is NaN at the start of a run."""
    ticks = np.empty_like(t)
    np.subtract(t[1:], t[:-1], out=ticks[1:])
    ticks[starts] = np.nan
    return ticks


def _with_times(runs: pd.DataFrame, number: Numbers, t: Floats) -> pd.DataFrame:
    sizes = np.bincount(number)
    ends = sizes.cumsum()
    starts = ends - sizes
    ticks = _ticks(t, starts)
    ratios = np.array([_median(ticks[a + 1 : b]) for a, b in zip(starts, ends, strict=True)])[
        number
    ]
    np.divide(ticks, ratios, out=ratios)
    # Their mean is truer than their median where times are rounded, as 1/30 is to 0.03 or 0.04.
    usual = ratios < GAP + 1e-6
    counts = np.maximum(np.add.reduceat(usual, starts), 1)
    uneven = usual & ((ratios > 1.02) | (ratios < 0.98))
    ticks[~usual] = 0
    return runs.drop(columns="first").assign(
        start=starts,
        end=ends,
        seconds=t[ends - 1] - t[starts],
        tick=np.add.reduceat(ticks, starts) / counts,
        uneven=np.add.reduceat(uneven, starts) / counts,
    )


def _median(values: Floats) -> float:
    """Quicker than NumPy's on a few values, and leaner than pandas' on millions of rows."""
    return float(np.sort(values)[(len(values) - 1) // 2]) if len(values) else np.nan


def _check_one_unit(runs: pd.DataFrame, file: str) -> None:
    usual = runs.groupby("source")[["tick", "seconds"]].median().sort_values("tick")
    if (usual.iloc[-1] > OTHER_UNIT * usual.iloc[0]).all():
        raise TableError(
            f"{file}: in t, a run of {usual.index[-1]} lasts {usual['seconds'].iloc[-1]:g} and one "
            f"of {usual.index[0]} {usual['seconds'].iloc[0]:g}. Give t in one unit for all sources."
        )


def _per_second(
    ticks: pd.Series, unit: str, steps_per_second: float | None, notes: list[str]
) -> float:
    if unit not in ("", *TIME_UNITS):
        raise TableError(f"Expected {listed(TIME_UNITS, ' or ')} as the time unit, not '{unit}'.")
    if steps_per_second and unit != STEPS:
        raise TableError(f"Steps per second are given, but the time unit is {unit}.")
    if unit == STEPS and not steps_per_second:
        notes.append(
            f"t is taken to count {STEPS_PER_SECOND} steps a second. "
            "If your game has another pace, give its steps per second."
        )
    if not unit and (tick := ticks.median()) >= 1:
        unit = MILLISECONDS if tick >= LEAST_MILLISECONDS else SECONDS
        notes.append(
            f"Rows are {tick:.3g} apart in t, which is taken as {unit}. If not, give the time unit."
        )
    return {MILLISECONDS: 1000, STEPS: steps_per_second or STEPS_PER_SECOND}.get(unit, 1)


def _is_simulated(table: pd.DataFrame) -> bool:
    cells = table["simulated"].unique() if "simulated" in table else []
    return any(fold(str(cell)).strip() in ("true", "yes", "1") for cell in cells)
