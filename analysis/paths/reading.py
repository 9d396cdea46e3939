"""Reading a file of many sources' paths, as games log them."""

import re
from collections.abc import Mapping
from functools import partial
from typing import IO

import pandas as pd

from analysis import trajectories
from analysis.cells import is_empty, number_columns, refusal
from analysis.large_tables import read_large_table
from analysis.paths import Progress, unheeded
from analysis.paths.runs import MILLISECONDS, STEPS
from analysis.tables import MissingColumns, TableError, read_table

COLUMNS = ("run", "source", "t", "x", "y", "player", "level")
TIME_HEADINGS = {
    MILLISECONDS: ["ms", "t ms", "t (ms)", "time ms", "time (ms)", "timestamp ms", "milliseconds"],
    STEPS: ["step", "timestep", "tick", "frame"],
}
SYNONYMS = trajectories.SYNONYMS | {
    "t": [*trajectories.SYNONYMS["t"], *TIME_HEADINGS[MILLISECONDS], *TIME_HEADINGS[STEPS]],
    "player": ["player id", "participant", "participant id", "subject", "subject id"],
    "level": ["level id", "map", "maze"],
}
AXES = {"x", "y", "z"}
DATE = r"\d{4}-\d\d-\d\d[T ]\d\d:"


def read_paths(
    file: IO[bytes], name: str, headings: Mapping[str, str] = {}, progress: Progress = unheeded
) -> pd.DataFrame:
    """`COLUMNS`, as far as the file has them, by row number. `headings` names any of them.

    `attrs` holds the name of the `file`, `notes` on it, and any `time_unit` that t's heading tells.
    """
    named = {column: heading for column, heading in headings.items() if heading}
    if len({_letters(heading) for heading in named.values()}) < len(named):
        raise TableError("One heading is named for two columns.")
    usual = [*COLUMNS, "simulated"] + ["z"] * ("y" not in named)
    taken = set(map(_letters, named.values()))
    wanted = {named.get(each, each): each for each in usual if each in named or each not in taken}
    synonyms = {
        column: [word for word in words if _letters(word) not in taken]
        for column, words in SYNONYMS.items()
        if column not in named and column not in taken
    }
    # An axis that is named, as in `--y z`, may be spelt PosZ too.
    synonyms |= {
        each: SYNONYMS[_letters(each)] for each in wanted if _letters(each) in taken & AXES
    }
    required = [named.get(each, each) for each in dict.fromkeys([*COLUMNS[:4], *named])]
    if lacking := [
        each for each in required if wanted.get(each) is None or required.count(each) > 1
    ]:
        raise TableError(
            f"'{lacking[0]}' is named for another column. Name that of {lacking[0]} too."
        )
    optional = [each for each in wanted if each not in required]
    read = partial(read_table, name=name, required=required, optional=optional, synonyms=synonyms)
    numeric = {heading: column for heading, column in wanted.items() if column in list("txyz")}
    as_numbers = partial(_numbers, time=named.get("t", "t"))
    try:
        table = read_large_table(
            file, name, read, numeric, as_numbers, partial(progress, "Reading")
        ).rename(columns=wanted)
    except MissingColumns as error:
        advice = "Say which is which, with --run, --source and so on, or in the console's form."
        raise TableError(f"{error} {advice}") from None

    header, unread = table.attrs["header"], table.attrs["unread"]
    notes = [f"Columns of {name} that are not used: {unread}."] if unread else []
    table = _on_the_ground(table, name, notes)
    time = _letters(header.cells[header.places[named.get("t", "t")]])
    units = (unit for unit, words in TIME_HEADINGS.items() if time in map(_letters, words))
    table.attrs = {"file": name, "notes": notes, "time_unit": next(units, "")}
    return table


def _letters(heading: str) -> str:
    return re.sub(r"[\s_-]+", "", heading).casefold()


def _numbers(columns: pd.DataFrame, time: str) -> pd.DataFrame:
    times = columns[time][~is_empty(columns[time])]
    if times.empty or ":" not in times.iloc[0]:
        return number_columns(columns)
    if re.match(DATE, times.iloc[0]):
        moments = pd.to_datetime(times, format="ISO8601", utc=True, errors="coerce")
        spans = moments - pd.Timestamp(0, tz="UTC")
    else:
        spans = pd.to_timedelta(times.where(times.str.fullmatch(trajectories.CLOCK_TIME)))
    if spans.isna().any():
        raise refusal(times[spans.isna()], "is not a time like 0:01:02.5 or 2030-12-31 10:01:02.5")
    return number_columns(columns.drop(columns=time)).assign(**{time: spans.dt.total_seconds()})


def _on_the_ground(table: pd.DataFrame, name: str, notes: list[str]) -> pd.DataFrame:
    """With the map's second axis as y, and no height."""
    if "z" not in table or table["z"].isna().all():
        if "y" not in table:
            raise TableError(f"{name}: found no column named y or z beside x.")
        return table.drop(columns="z", errors="ignore")
    if "y" in table and table["y"].notna().any():
        try:
            height = trajectories.height_of(table, table["run"], name)
        except trajectories.UnknownHeight as error:
            advice = "Name the column that is y on the map: z in Unity or Godot, and y in Unreal."
            raise TableError(f"{error} {advice}") from None
        ground = "z" if height == "y" else "y"
        notes.append(f"{height} is taken as the height, and the maps show x and {ground}.")
        if height == "z":
            return table.drop(columns="z")
    return table.drop(columns="y", errors="ignore").rename(columns={"z": "y"})
