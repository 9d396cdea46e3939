"""From what a rating's cell says to its number."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from analysis.cells import fold, is_empty, numbers, refusal
from analysis.ratings.scale import Scale
from analysis.tables import TableError, listed

# "5 - Agree", "5 = Agree", "5 (Agree)" and "Agree (5)". "4-Mar" and "4. Mar" are Excel's dates.
NUMBER_FIRST = re.compile(r"^([-+]?\d+)(?:\s+[-\u2013\u2014]\s|\s*[=:()])\s*[^\W\d].*", re.DOTALL)
NUMBER_LAST = re.compile(r"^[^\W\d]\D*\(([-+]?\d+)\)$")


def rating_values(
    cells: pd.Series, missing: Sequence[str], labels: Sequence[str], scale: Scale | None
) -> pd.Series:
    """NaN where there is no answer. `labels` are spread evenly from one end of `scale`."""
    if both := [each for each in labels if _wording(each) in map(_wording, missing)]:
        raise TableError(f"'{both[0]}' is in both --labels and --missing. Give it in one of them.")
    # A table of any length says only a few different things.
    said = cells.drop_duplicates()
    answers = said[~said.map(_wording).isin([_wording(code) for code in missing])]
    if labels and scale:
        values = _by_label(answers, labels, scale)
    else:
        values = _by_number(answers)
        values = values.mask(values.map(str).map(_wording).isin(map(_wording, missing)))
    return cells.map(dict(zip(answers, values, strict=True))).astype(float)


def _wording(text: str) -> str:
    """The same for 99 and 99.0, and whatever the case, spacing or kind of apostrophe."""
    with suppress(ValueError):
        return str(float(text.replace(",", ".")))
    return " ".join(fold(text).replace("\u2019", "'").split())


def _by_label(answers: pd.Series, labels: Sequence[str], scale: Scale) -> pd.Series:
    points = dict(zip(map(_wording, labels), np.linspace(*scale, len(labels)), strict=True))
    if len(points) < max(len(labels), 2) or "" in points:
        raise TableError("--labels takes two or more different answers, with commas between them.")
    values = answers.map(_wording).map(points)
    if (unknown := values.isna() & ~is_empty(answers)).any():
        cause = "is not among --labels. Add it there or, if it stands for no answer, to --missing"
        raise refusal(answers[unknown], cause)
    return values


def _by_number(answers: pd.Series) -> pd.Series:
    bare = answers.str.replace(NUMBER_FIRST, r"\1", regex=True)
    bare = bare.str.replace(NUMBER_LAST, r"\1", regex=True)
    if (words := ~is_empty(bare) & ~bare.str.fullmatch(r"[\W\d]*\d(?:[eE][-+]?\d+)?\.?")).any():
        raise refusal(
            answers[words],
            "is not a number. If it stands for no answer, give it with --missing. If the answers "
            "are words, give all of the scale's with --labels A,B,C, from least to most human. "
            f"The table's words are: {listed(answers[words])}",
        )
    return numbers(bare)
