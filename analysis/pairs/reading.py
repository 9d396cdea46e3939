"""A table of pairs as people save it, or as a study exports it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.cells import (
    EMPTY,
    NO,
    YES,
    fold,
    folded,
    is_empty,
    neither_yes_nor_no,
    refusal,
    says,
    with_stray_stop,
)
from analysis.pairs.choices import OPTIONAL, REQUIRED, SIDES
from analysis.ratings.rows import File
from analysis.tables import MissingColumns, TableError, listed, read_table

MAX_PAIRS, MAX_SOURCES = 500_000, 100
SYNONYMS = {
    "judge": ["participant", "rater", "worker"],
    "left": ["left_source", "model_a"],
    "right": ["right_source", "model_b"],
    "left_clip": ["clip_left"],
    "right_clip": ["clip_right"],
}
TIES = ("tie", "tied", "draw", "equal", "cannot tell", "can't tell", "i cannot tell")
WORDS = {"left": "left", "model a": "left", "right": "right", "model b": "right"}
WORDS |= dict.fromkeys(TIES, "tie")
# As programs and word processors spell those words.
RESPELLED = str.maketrans("_-\N{RIGHT SINGLE QUOTATION MARK}", "  '", ".")
UNWANTED = {"analysed": NO, "practice": YES, "excluded": YES}
OF_THE_ROW = (*UNWANTED, "simulated")
# A study's `choices` once had only these: a row was about the agent's clip, beside a human's.
ABOUT_THE_AGENT = ("judge", "source", "side", "chosen_side")
HUMAN = "human"
# An agent may well be called "none" or "null".
NO_SOURCE = {cell for cell in EMPTY if fold(cell) not in ("none", "null")}


class Pairs(NamedTuple):
    table: pd.DataFrame
    # What a reader should know of how the file was taken.
    notes: list[str]


def read_pairs(file: File | pd.DataFrame) -> Pairs:
    """Raises `TableError`, with the row as a spreadsheet numbers it."""
    if isinstance(file, pd.DataFrame):
        file = File(file.to_csv(index=False).encode(), "The table")
    table, name = _columns(file), file.name
    if len(table) > MAX_PAIRS:
        raise TableError(f"{name} has {len(table):,} rows: the limit is {MAX_PAIRS:,} pairs.")
    # A footnote is no pair, not even one without an answer.
    table = table[(table[list(REQUIRED)] != "").sum(axis=1) > 1]
    unwanted = _unwanted(table)
    table = table[~unwanted]
    winner = folded(table["winner"])
    is_named = (winner == folded(table["left"])) | (winner == folded(table["right"]))
    unanswered = is_empty(table["winner"]) & (~is_named | table["winner"].isin(NO_SOURCE))
    table = table[~unanswered]
    notes = [
        *_counted(unwanted, "Rows left out as practice, excluded or not analysed"),
        *_counted(unanswered, "Rows left out for an empty winner"),
    ]
    if table.empty:
        raise TableError(" ".join([f"{name} has no pairs to rank.", *notes]))
    for column in "judge", *SIDES:
        if (blank := table[column].isin(NO_SOURCE if column in SIDES else EMPTY)).any():
            raise TableError(f"{name}, row {blank.idxmax()}: {column} is empty, or NA or the like.")

    pairs = _with_one_spelling(table)
    pairs["winner"] = _winners(table)
    # Without the decided ones, the ties among them would pass for all.
    sideless = (pairs["left"] == pairs["right"]) & bool(pairs["winner"].eq("").any())
    notes += _counted(sideless, "Pairs of one source left out, as its name tells no side")
    notes += _counted(says(table, "simulated", YES), "Pairs that are marked as simulated")
    if pairs.reindex(columns=["left_clip", "right_clip"], fill_value="").ne("").all(axis=None):
        shown = pairs.filter(["judge", *SIDES, "left_clip", "right_clip"])
        notes += _counted(shown.duplicated(), "Pairs of clips that a judge saw again, all kept")
    return Pairs(pairs[~sideless].reset_index(drop=True), notes)


def _columns(file: File) -> pd.DataFrame:
    try:
        return read_table(*file, REQUIRED, [*OPTIONAL, *OF_THE_ROW], SYNONYMS)
    except MissingColumns as error:
        needed = f"{error} A table of pairs needs the columns {listed(REQUIRED)}."
    try:
        optional = ["clip", "set", "player", "trial", *OF_THE_ROW]
        return _from_the_agents_side(read_table(*file, ABOUT_THE_AGENT, optional))
    except MissingColumns:
        raise TableError(needed) from None


def _from_the_agents_side(table: pd.DataFrame) -> pd.DataFrame:
    words = {"0": "left", "0.0": "left", "1": "right", "1.0": "right"}
    for column in "side", "chosen_side":
        unanswered = is_empty(table[column]) & (is_empty(table["source"]) | (column != "side"))
        if (wrong := ~table[column].isin(words) & ~unanswered).any():
            raise refusal(table[column][wrong], "is neither 0 nor 1")
    side = table["side"].map(words)
    pairs = table.assign(winner=table["chosen_side"].map(words).fillna(""))
    for each in SIDES:
        pairs[each] = table["source"].where(side.isna() | (side == each), HUMAN)
        if "clip" in table and "set" in table:
            # A set has one human clip.
            pairs[f"{each}_clip"] = table["clip"].where(side == each, table["set"])
    return pairs


def _unwanted(table: pd.DataFrame) -> pd.Series:
    for column in UNWANTED:
        if (unclear := neither_yes_nor_no(table, column)).any():
            raise refusal(table[column][unclear], "is neither true nor false")
    return pd.concat([says(table, *each) for each in UNWANTED.items()], axis=1).any(axis=1)


def _with_one_spelling(table: pd.DataFrame) -> pd.DataFrame:
    """Ids in lower case, and each source as it is spelled most often."""
    named = pd.concat([table[side] for side in SIDES])
    spellings = {fold(each): each for each in named.value_counts().index[::-1]}
    if len(spellings) > MAX_SOURCES:
        raise TableError(
            f"{table.attrs['file']} has {len(spellings):,} sources: the limit is {MAX_SOURCES}. "
            "If left and right name clips, put those under left_clip and right_clip."
        )
    if (slips := with_stray_stop(named)).any():
        cause = "differs from another source only by its full stop. Spell each source one way"
        raise refusal(named[slips].rename("source"), cause)
    ids = {
        column: folded(table[column].mask(is_empty(table[column]), ""))
        for column in OPTIONAL
        if column in table
    }
    sources = {side: folded(table[side]).map(spellings) for side in SIDES}
    return pd.DataFrame({"judge": folded(table["judge"]), **sources, "winner": "", **ids})


def _winners(table: pd.DataFrame) -> pd.Series:
    """`left`, `right` or `tie`. Empty where the winner names the source that is on both sides."""
    winner, left, right = (folded(table[column]) for column in ("winner", *SIDES))
    by_word = winner.str.translate(RESPELLED).map(WORDS)
    names = np.select([left == right, winner == left], ["", "left"], "right")
    by_name = pd.Series(names, table.index).where((winner == left) | (winner == right))
    if (neither := by_word.isna() & by_name.isna()).any():
        pair = listed((table[side][neither].iloc[0] for side in SIDES), " or ")
        raise refusal(table["winner"][neither], f"is not left, right, tie, {pair}")

    # A source may be called "left" or "tie". The other rows show which the table means.
    unclear = by_word.notna() & by_name.notna() & (by_word != by_name)
    plain_words = by_word[by_name.isna()]
    if not unclear.any() or (by_word.notna().all() and plain_words.isin(SIDES).any()):
        return by_word.fillna(by_name)
    if by_word.isna().any() and not plain_words.isin([*SIDES, *by_word[unclear]]).any():
        return by_name.fillna(by_word)
    cause = "may mean the source of that name, or not. Give the source another name"
    raise refusal(table["winner"][unclear], cause)


def _counted(rows: pd.Series, text: str) -> Iterator[str]:
    if rows.any():
        yield f"{text}: {rows.sum()}."
