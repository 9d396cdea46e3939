"""The table that says what each video is."""

from dataclasses import dataclass

import pandas as pd

from analysis.cells import fold, folded, number_columns, with_stray_stop
from analysis.tables import TableError, read_table
from replays.models import HUMAN
from replays.uploads import UploadError
from studies.design.pool import Pool

MAX_VIDEOS = 2000
PROBLEMS_TOLD = 10
BOUNDS = ["x_min", "x_max", "y_min", "y_max"]
# The columns of text, and how long a cell may be.
LONGEST = {"file": 255, "source": 100, "player": 100, "level": 100, "set": 100}
LONGEST |= {"trajectory": 500, "map": 255, "y_axis": 100, "height": 100}


@dataclass(frozen=True)
class Level:
    name: str
    map: str
    # In the order of BOUNDS. Without them, coordinates are the picture's pixels.
    bounds: tuple[float, ...] | None
    y_up: bool


@dataclass(frozen=True)
class Entry:
    # The manifest and the row, to begin a message with.
    place: str
    file: str
    source: str
    player: str
    level: Level
    set: str
    table: str
    run: str
    # Which of y and z points up in the table, if the manifest says so.
    height: str


class _Faults:
    """All that is wrong with a manifest, so that one round of corrections is enough."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._found: list[tuple[int, str]] = []

    def note(self, wrong: pd.Series, cause: str) -> None:
        if rows := list(wrong.index[wrong]):
            others = ", ".join(map(str, rows[1 : PROBLEMS_TOLD + 1]))
            more = " and more" if len(rows) > PROBLEMS_TOLD + 1 else ""
            also = f" Also in row {others}{more}." if others else ""
            self._found.append((rows[0], f"{self._name}, row {rows[0]}: {cause}.{also}"))

    def numbers(self, columns: pd.DataFrame) -> pd.DataFrame:
        """All empty after a fault, so that the columns that could be read raise no false one."""
        try:
            return number_columns(columns)
        except TableError as error:
            self._found.append((0, str(error)))
            return pd.DataFrame(index=columns.index, columns=columns.columns, dtype=float)

    def refuse(self) -> None:
        refuse_all([text for _, text in sorted(self._found)])


def refuse_all(problems: list[str]) -> None:
    if problems:
        untold = len(problems) - PROBLEMS_TOLD
        more = [f"Further problems: {untold}."] if untold > 0 else []
        raise UploadError("\n".join(problems[:PROBLEMS_TOLD] + more))


def read_manifest(content: bytes, name: str, pool: Pool) -> list[Entry]:
    required = ["file", "source"]
    optional = [column for column in [*LONGEST, *BOUNDS] if column not in required]
    table = read_table(content, name, required, optional)
    table = table.assign(**{column: "" for column in optional if column not in table})
    if not 0 < len(table) <= MAX_VIDEOS:
        raise UploadError(f"{name} lists {len(table)} videos: expected 1 to {MAX_VIDEOS}.")
    faults = _Faults(name)
    for column, longest in LONGEST.items():
        faults.note(table[column].str.len() > longest, f"{column} is over {longest} characters")
    for column in ("source", "player", "set", "y_axis", "height"):
        table[column] = folded(table[column])
    for column in ("file", "trajectory", "map"):
        table[column] = table[column].str.replace("\\", "/")
    table[BOUNDS] = faults.numbers(table[BOUNDS])

    for column in ("player", "level", "set"):
        cause = f"{column} differs from that of another row only by its full stop"
        faults.note(with_stray_stop(table[column]), cause)
    faults.note(table["file"] == "", "file is empty")
    known = ", ".join(pool.sources)
    for source in set(table["source"]) - set(pool.sources):
        cause = f"the source '{source[:100]}' is not one of the study's: {known}"
        faults.note(table["source"] == source, cause)
    faults.note(~table["y_axis"].isin(["", "up", "down"]), "expected up or down as y_axis")
    height = next(filter(None, table["height"]), "")
    faults.note(~table["height"].isin(["", "y", "z"]), "expected y or z as height")
    faults.note(~table["height"].isin(["", height]), "height differs from that of an earlier row")
    twice = table.duplicated(["set", "source"]) & (table["set"] != "")
    faults.note(twice, "its set already has a video of this source")

    keys = folded(table["level"])
    levels = {key: _level(rows, faults) for key, rows in table.groupby(keys)}
    faults.refuse()
    entries = []
    for number, row in table.iterrows():
        trajectories, _, run = row["trajectory"].partition("#")
        entries.append(
            Entry(
                place=f"{name}, row {number}",
                file=row["file"],
                source=row["source"],
                player=row["player"] if row["source"] == HUMAN else "",
                level=levels[fold(row["level"])],
                set=row["set"],
                table=trajectories.strip(),
                run=run.strip(),
                height=height,
            )
        )
    return entries


def _level(rows: pd.DataFrame, faults: _Faults) -> Level:
    """What is said of a level may stand in any of its rows."""
    said = {}
    for column in ("map", "y_axis", *BOUNDS):
        if len(cells := rows[column][rows[column] != ""].dropna()):
            said[column] = cells.iloc[0]
            cause = f"{column} differs from that of the same level in row {cells.index[0]}"
            faults.note(cells != said[column], cause)
    bounds = tuple(float(said[column]) for column in BOUNDS if column in said)
    if bounds and not (len(bounds) == 4 and bounds[0] < bounds[1] and bounds[2] < bounds[3]):
        cause = "expected all of x_min, x_max, y_min and y_max, with each min below its max"
        faults.note(rows[BOUNDS].notna().any(axis=1), cause)
    y_up = said.get("y_axis") == "up"
    return Level(rows["level"].iloc[0], said.get("map", ""), bounds or None, y_up)
