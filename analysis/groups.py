"""From a column as people filled it in to a few groups of ratings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.cells import EMPTY, fold

MOST_GROUPS = 12
# Into how many ranges a column of many numbers is cut.
RANGES = 3
# "None" is an answer, as to how much experience someone has.
_NO_VALUE = {fold(each) for each in EMPTY} - {"none"}


class Groups(NamedTuple):
    # Each rating's group, or NaN.
    of_rating: pd.Series
    # In the order in which to list them.
    names: list[str]
    notes: list[str]


def groups_in(cells: pd.Series, judges: pd.Series, order: Sequence[str] = ()) -> Groups:
    """Groups that `order` does not list follow it, by number or by the alphabet."""
    notes = []
    typed = cells.map({each: _tidy(each) for each in cells.dropna().unique()}).astype(object)
    if _is_on_first_rows_only(typed, judges):
        typed = typed.groupby(judges).transform("first")
        notes.append("Each judge's value stands on their first row only, and is taken for all.")
    spellings = list(
        typed.value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    )
    numbers = {each: _number(each) for each in spellings}
    are_numbers = None not in numbers.values()
    if are_numbers and len(set(numbers.values())) > MOST_GROUPS:
        name_of = _ranges(typed.map(numbers), judges, numbers)
        notes.append("It has many numbers, so they are cut into ranges of about as many judges.")
    else:
        keys = {
            each: numbers[each] if are_numbers else fold(each).rstrip(".") for each in spellings
        }
        commonest = {key: each for each, key in reversed(keys.items())}
        name_of = {each: commonest[key] for each, key in keys.items()}
        if merged := [each for each in spellings if name_of[each] != each]:
            first = f"“{merged[0]}” for “{name_of[merged[0]]}”"
            notes.append(
                f"Other spellings taken as the same value: {len(merged)}, such as {first}."
            )
    listed = {fold(each): at for at, each in enumerate(order)}
    spellings.sort(
        key=lambda each: (
            listed.get(fold(each), len(listed)),
            numbers[each] if are_numbers else fold(each),
        )
    )
    return Groups(
        typed.map(name_of), list(dict.fromkeys(map(name_of.__getitem__, spellings))), notes
    )


def _tidy(cell: object) -> str | None:
    text = f"{cell:.12g}" if isinstance(cell, float) else " ".join(str(cell).split())
    return None if fold(text) in _NO_VALUE else text


def _number(text: str) -> float | None:
    try:
        number = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return number if np.isfinite(number) else None


def _is_on_first_rows_only(typed: pd.Series, judges: pd.Series) -> bool:
    """As a spreadsheet's merged cells are saved."""
    later = judges.duplicated()
    return bool(later.any() and typed[later].isna().all() and typed[~later].notna().mean() > 0.5)


def _ranges(
    values: pd.Series, judges: pd.Series, numbers: dict[str, float | None]
) -> dict[str, str]:
    once_a_judge = pd.DataFrame({"value": values, "judge": judges}).dropna().drop_duplicates()
    cuts = np.quantile(once_a_judge["value"].astype(float), np.arange(1, RANGES) / RANGES)
    by_spelling = pd.Series(numbers, dtype=float)
    return {
        str(spelling): " to ".join(dict.fromkeys(f"{end:.12g}" for end in (its.min(), its.max())))
        for _, its in by_spelling.groupby(cuts.searchsorted(by_spelling))
        for spelling in its.index
    }
