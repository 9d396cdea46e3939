"""Reading any table of ratings."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from analysis.cells import (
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
from analysis.intervals import DEFAULT_METHOD, Method
from analysis.live import intervals as live
from analysis.ratings.rows import MATCH, OF_THE_CLIP, File, rating_rows
from analysis.ratings.scale import Scale, ambiguous_end, checked_scale, inferred_scale
from analysis.ratings.values import rating_values
from analysis.summary import Question
from analysis.tables import TableError
from analysis.verdict import default_margin

HUMAN = "human"
MAX_SOURCES = 50
OF_A_LIVE_TEST = (
    "It has the columns match, draw and partner, so it is taken as a live test: the intervals "
    "take in draws and people."
)
REVERSED = (
    "The control is rated above the humans. Higher ratings must mean more human-like: if they "
    "mean the opposite, list the points from the machine's end, as in --labels 5,4,3,2,1."
)


class Ratings(NamedTuple):
    table: pd.DataFrame
    question: Question
    # Rows that were left out for having no rating.
    empty: int
    # What a reader should know of how the file was taken.
    notes: list[str]


def read_ratings(
    content: bytes,
    name: str,
    columns: Mapping[str, str],
    human: str | None,
    control: str | None = None,
    margin: float | None = None,
    scale: Scale | None = None,
    *,
    missing: Sequence[str] = (),
    labels: Sequence[str] = (),
    key: File | None = None,
    screens: Sequence[str] = (),
    by: str | None = None,
    method: Method = DEFAULT_METHOD,
) -> Ratings:
    """`columns` gives the file's headings for judge, clip, source and rating.

    The other arguments are the flags of `analyse`, by which the messages call them. With
    `human` None, the table has only agents. The column `by` comes back as `rating_rows.GROUP`.
    """
    if scale and scale[0] >= scale[1]:
        raise TableError("--scale takes the lowest rating, and then the highest.")
    if by and fold(by) in (fold(columns["source"]), fold(columns["rating"])):
        raise TableError(f"--by cannot be {by}: name a column that groups the judges or the clips.")
    scale = scale or ((1, len(labels)) if labels else None)
    table, notes = rating_rows(File(content, name), columns, key, screens, by)
    left_out = says(table, "analysed", NO)
    table = table[~left_out]
    cells = table["rating"].rename(columns["rating"])
    table = table.assign(rating=rating_values(cells, missing, labels, scale))
    empty = table["rating"].isna()
    unrated = set(folded(table["source"][empty]))
    table = table[~empty]
    unrated -= set(folded(table["source"]))
    is_live = live.is_live(table)
    for column in "judge", "clip", "source", *["draw"] * is_live:
        blank = is_empty(table[column]) if column == "draw" else table[column] == ""
        if blank.any():
            heading = MATCH if is_live and column == "clip" else columns.get(column, column)
            raise TableError(f"{name}, row {blank.idxmax()}: {heading} is empty.")
    notes += [OF_A_LIVE_TEST] * is_live
    table = _with_one_spelling(table, human, control, unrated, name)
    has_humans, human = human is not None, human or HUMAN

    if scale:
        checked_scale(table["rating"], scale, name)
    else:
        scale = inferred_scale(table, human, name)
        notes += filter(None, [ambiguous_end(scale)])
    margin = margin or default_margin(scale)
    question = Question(human, control, margin, scale, method=method, has_humans=has_humans)
    coded = int((empty & ~is_empty(cells)).sum())
    notes += _counts(table, int(empty.sum()) - coded, coded, int(left_out.sum()))
    notes += [f"Every rating of {source} is empty." for source in sorted(unrated - {""})]
    if set(table["source"]) == {human}:
        notes.append("There is no agent to compare with the humans.")
    means = table.groupby("source")["rating"].mean()
    if control and {control, human} <= set(means.index) and means[control] > means[human]:
        notes.append(REVERSED)
    return Ratings(table.reset_index(drop=True), question, int(empty.sum()), notes)


def _with_one_spelling(
    table: pd.DataFrame, human: str | None, control: str | None, unrated: set[str], name: str
) -> pd.DataFrame:
    """Ids in lower case, and each source as its flag spells it, or else as it is most often."""
    for column in table.columns.intersection(["judge", "clip", *OF_THE_CLIP, *live.COLUMNS]):
        table[column] = folded(table[column])
    for column in table.columns.intersection([*OF_THE_CLIP, "partner"]):
        table[column] = table[column].mask(is_empty(table[column]), "")
    spellings = {fold(each): each for each in table["source"].value_counts().index[::-1]}
    if len(spellings) > MAX_SOURCES:
        raise TableError(f"{name} has {len(spellings)} sources: the limit is {MAX_SOURCES}.")
    if (slips := with_stray_stop(table["source"])).any():
        cause = "differs from another source only by its full stop. Spell each source one way"
        raise refusal(table["source"][slips], cause)
    for option, wanted in ("--human", human), ("--control", control):
        if wanted and len(table) and fold(wanted) not in spellings.keys() | unrated:
            known = ", ".join(sorted(spellings.values()))
            advice = " If all of them are agents, give --no-humans." * (option == "--human")
            raise TableError(
                f"{name} has no source '{wanted}' for {option}. It has: {known}.{advice}"
            )
        spellings |= {fold(wanted): wanted} if wanted else {}
    if human is None and HUMAN in spellings:
        raise TableError(f"{name} has the source '{spellings[HUMAN]}', so leave out --no-humans.")
    if human and control and fold(control) == fold(human):
        raise TableError("--control must name an agent, not the humans.")
    return table.assign(source=folded(table["source"]).map(spellings))


def _counts(table: pd.DataFrame, empty: int, coded: int, left_out: int) -> Iterator[str]:
    ends = table["rating"].value_counts().sort_index().iloc[[0, -1] if len(table) else []]
    sources_of_clip = table.groupby("clip")["source"].nunique()
    for count, text in (
        (empty, "Rows left out for an empty rating"),
        (coded, "Rows left out for a code that stands for no answer"),
        (ends[ends < len(table) / 500].sum(), "Ratings at a hardly used end, which may be strays"),
        (left_out, "Rows left out as marked not analysed"),
        (
            neither_yes_nor_no(table, "analysed").sum(),
            "Rows in which analysed is neither true nor false, all kept",
        ),
        (
            is_empty(table["judge"]).sum(),
            "Ratings with NA or the like as their judge, taken as one's",
        ),
        (says(table, "simulated", YES).sum(), "Ratings that are marked as simulated"),
        (
            says(table, "DistributionChannel", ("preview", "test")).sum(),
            "Ratings from a Qualtrics preview or test, all kept",
        ),
        (
            table.duplicated(["judge", "clip", "source"]).sum(),
            "Repeat ratings by a judge, all kept",
        ),
        ((sources_of_clip > 1).sum(), "Clip names under several sources, taken as different clips"),
    ):
        if count:
            yield f"{text}: {count}."
