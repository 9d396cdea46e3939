"""From the layouts that survey tools export to one row for each rating."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.cells import fold, folded, is_empty, refusal
from analysis.live import intervals as live
from analysis.tables import MissingColumns, TableError, listed, read_table

COLUMNS = ("judge", "clip", "source", "rating")
OF_THE_CLIP = ("player", "set", "same_run")
OF_THE_ROW = ("analysed", "simulated", "DistributionChannel")
# Our name for the column by which the verdict is split.
GROUP = "group of the rating"
MATCH = "match"
SUMMARIES = ("sum", "mean", "std", "count")
# jsPsych writes a row for every screen, and names the screen's plug-in in this column.
SCREEN = "trial_type"
# The plug-ins that take an answer. Other tables have "practice" or the like in such a column.
ANSWERING = re.compile(r"survey-.*|.*-response")
# jsPsych writes a video as ["a.mp4"], and the answer to a survey's one question as {"Q0":3}.
WRAPPED = re.compile(r'^(?:\["([^"]*)"\]|\{"[^"]*":\s*(?:"([^"]*)"|([^",{}]*))\})$')

Synonyms = Mapping[str, Sequence[str]]


class File(NamedTuple):
    content: bytes
    name: str


class RatingRows(NamedTuple):
    # Strings, under our names for the columns. The index says where in the file each row is.
    table: pd.DataFrame
    notes: list[str]


def rating_rows(
    file: File,
    columns: Mapping[str, str],
    key: File | None,
    screens: Sequence[str] = (),
    by: str | None = None,
) -> RatingRows:
    """`columns` gives the file's heading for each of COLUMNS, and `by` for GROUP."""
    group = {GROUP: [by]} if by else {}
    clips = _read_key(key, columns, group) if key else None
    try:
        table = _long(
            file, {k: v for k, v in columns.items() if not (key and k == "source")}, group
        )
    except MissingColumns as not_long:
        if clips is None:
            raise TableError(f"{not_long} {_advice(not_long, columns)}") from None
        try:
            table, notes = _wide(file, columns["judge"], clips, group)
        except MissingColumns as not_wide:
            raise _neither(not_long, not_wide, columns, clips) from None
    else:
        notes = []
    if by and GROUP not in table and (clips is None or GROUP not in clips):
        known = f" Its other headings: {table.attrs['unread']}." if table.attrs["unread"] else ""
        raise TableError(f"{file.name} has no column '{by}' for --by.{known}")
    if clips is not None:
        table = _with_sources(table, clips)
    if SCREEN in table:
        table, others = _without_other_screens(_of_screens(table, screens, file.name))
        notes += others
    elif screens:
        raise TableError(f"{file.name} has no column {SCREEN} for --screen.")
    if clips is not None:
        notes += _unmatched(table, clips)
    return RatingRows(table, notes)


def _long(file: File, columns: Mapping[str, str], group: Synonyms) -> pd.DataFrame:
    taken = {heading.casefold() for heading in columns.values()}
    known = (*OF_THE_CLIP, *OF_THE_ROW, SCREEN, *live.COLUMNS)
    optional = [*(each for each in known if each.lower() not in taken), *group]
    required = list(dict.fromkeys(columns.values()))
    # In a live test, what is rated is a match.
    of_matches = fold(columns["clip"]) == MATCH
    try:
        read = read_table(*file, required, optional, group)
    except MissingColumns as error:
        if "clip" not in error.missing:
            raise
        try:
            of_matches, synonyms = True, {"clip": [MATCH], **group}
            read = read_table(*file, [*required, *live.COLUMNS], optional, synonyms)
        except MissingColumns:
            raise error from None
    if not (of_matches and live.is_live(read)):
        optional = [each for each in optional if each not in live.COLUMNS]
    table = read.filter(optional).assign(**{ours: read[theirs] for ours, theirs in columns.items()})
    if SCREEN in table:
        for column in "clip", "rating":
            table[column] = table[column].str.replace(WRAPPED, r"\1\2\3", regex=True)
        return table
    # A footnote or a row of units is no rating, not even an empty one.
    return table[(table["clip"] != "") | ~is_empty(table["rating"])]


def _wide(file: File, judge: str, clips: pd.DataFrame, group: Synonyms) -> RatingRows:
    """A row for each judge, and a column for each clip."""
    headings = list(clips["column"])
    named = [judge] if judge != "judge" else []
    read = read_table(*file, [*headings, *named], [judge, *OF_THE_ROW, *group], group)
    notes = [f"Columns that the key does not name, left out: {read.attrs['unread']}."]
    notes = notes if read.attrs["unread"] else []
    if count := _summaries(read[headings]):
        notes.append(f"Last rows left out as sums or averages of the rest: {count}.")
        read = read[:-count].copy()
    if judge not in read:
        read[judge] = read.index.astype(str)
        notes.append("Each row is taken as another judge. If a column names them, give --judge.")
    table = read.filter([*OF_THE_ROW, GROUP]).assign(judge=read[judge])
    table = table.loc[read.index.repeat(len(headings))]
    table = table.assign(
        clip=pd.array(list(clips["clip"]) * len(read), str),
        rating=pd.array(read[headings].to_numpy().ravel(), str),
    )
    places = [f"{row}, column {heading[:60]}" for row in read.index for heading in headings]
    table.attrs = read.attrs
    return RatingRows(table.set_axis(places), notes)


def _summaries(cells: pd.DataFrame) -> int:
    """How many of the last rows a spreadsheet has worked out from those above them."""
    values = cells.apply(lambda each: pd.to_numeric(each.str.replace(",", "."), errors="coerce"))
    for count in range(min(len(SUMMARIES), len(values) - 2), 0, -1):
        above = values[:-count].to_numpy(float)
        worked_out = values[:-count].agg(list(SUMMARIES)).to_numpy(float)
        if all(
            np.isclose(row, worked_out, rtol=0, atol=0.051, equal_nan=True).all(axis=1).any()
            # A judge may well give the average of a few others, but only in their own numbers.
            and not np.isin(row[~np.isnan(row)], above).all()
            for row in values[-count:].to_numpy(float)
        ):
            return count
    return 0


def _read_key(key: File, columns: Mapping[str, str], group: Synonyms) -> pd.DataFrame:
    """Where only one of `clip` and `column` is given, it is both."""
    synonyms = {"clip": [columns["clip"], "column"], "source": [columns["source"]], **group}
    try:
        clips = read_table(*key, ["clip", "source"], ["column", *OF_THE_CLIP, *group], synonyms)
    except MissingColumns as error:
        raise TableError(f"{error} The file for --key needs clip and source.") from None
    clips = clips.assign(column=clips.get("column", clips["clip"])).drop_duplicates()
    if clips.empty:
        raise TableError(f"{key.name} has a header, but no clips.")
    for column in "clip", "source", "column":
        if (blank := clips[column] == "").any():
            raise TableError(f"{key.name}, row {blank.idxmax()}: {column} is empty.")
    # One clip may be asked about in several columns, as in the blocks of a survey.
    names = clips.map(fold)
    distinct = names.drop(columns="column").drop_duplicates()
    for column, rows in ("clip", distinct), ("column", names):
        if (twice := rows[column].duplicated()).any():
            raise refusal(clips[column][twice.index[twice]], "is listed a second time")
    return clips


def _with_sources(table: pd.DataFrame, clips: pd.DataFrame) -> pd.DataFrame:
    """The source is empty for a clip that the key lacks."""
    known = clips.set_index(folded(clips["clip"])).filter(["source", *OF_THE_CLIP, GROUP])
    found = known[~known.index.duplicated()].reindex(folded(table["clip"]), fill_value="")
    return table.assign(**{str(name): column.array for name, column in found.items()})


def _of_screens(table: pd.DataFrame, screens: Sequence[str], name: str) -> pd.DataFrame:
    """A follow-up question, such as how sure the judge is, often carries the clip's source too."""
    kinds = folded(table[SCREEN])
    if unknown := [each for each in screens if fold(each) not in set(kinds)]:
        known = listed(kinds.unique())
        raise TableError(f"{name} has no {SCREEN} '{unknown[0]}' for --screen. It has: {known}.")
    if screens:
        return table[kinds.isin([fold(each) for each in screens])]
    answered = kinds[~is_empty(table["source"]) & ~is_empty(table["rating"])].unique()
    if len(answering := list(filter(ANSWERING.fullmatch, answered))) > 1:
        raise TableError(
            f"{name} has answers from several kinds of screen: {listed(answering)}. "
            "Name those that hold the ratings with --screen TYPE."
        )
    return table


def _without_other_screens(table: pd.DataFrame) -> RatingRows:
    """Instructions and the like have no source. A clip that has one elsewhere is no such screen."""
    sourced = ~is_empty(table["source"])
    other = ~sourced & ~table["clip"].isin(set(table["clip"][sourced]) - {""})
    shown = table["clip"].mask(table["clip"] == "", table[SCREEN])[other].unique()
    note = f"Rows left out as screens without a source: {other.sum()} ({listed(shown)})."
    return RatingRows(table[~other], [note] if other.any() else [])


def _unmatched(table: pd.DataFrame, clips: pd.DataFrame) -> list[str]:
    if (unknown := (table["source"] == "") & ~is_empty(table["rating"])).any():
        raise refusal(table["clip"][unknown], f"is not in the key, {clips.attrs['file']}")
    unseen = clips["clip"][~folded(clips["clip"]).isin(folded(table["clip"]))]
    return [f"Clips of the key that are not in the table: {listed(unseen)}."] if len(unseen) else []


def _advice(error: MissingColumns, columns: Mapping[str, str]) -> str:
    lacking = [ours for ours, theirs in columns.items() if theirs in error.missing]
    advice = f"Name the right ones with {', '.join(f'--{each} COL' for each in lacking)}."
    if "source" in lacking:
        advice += (
            " If the sources are in another table, or each clip has a column of its own,"
            " give --key FILE: a table with the columns clip and source."
        )
    return advice


def _neither(
    not_long: MissingColumns,
    not_wide: MissingColumns,
    columns: Mapping[str, str],
    clips: pd.DataFrame,
) -> TableError:
    by_heading = "For a column a clip, the key must give each heading under clip or column."
    if set(clips["column"]) - set(not_wide.missing):
        return TableError(f"{not_wide} {by_heading} --judge is optional.")
    return TableError(f"{not_long} {_advice(not_long, columns)} {by_heading}")
