"""Whether the differences in ratings depend on exclusions, judges' practice or the score."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from analysis.contrasts import Contrast
from analysis.ratings.adjusted import at_equal_score
from analysis.ratings.contrasts import rating_contrasts
from analysis.summary import Question
from analysis.verdict import LEAST_JUDGES
from studies.counted import analysed_judges, analysed_members, counted_showings
from studies.findings.covered import Covered
from studies.findings.judgments import question_of, rated
from studies.findings.methods.words import count
from studies.findings.review.comparisons import Column, column_of, compared_pairs, comparison_rows
from studies.findings.review.numbering import with_numbers_for_ids
from studies.models import Judgment, Study

AT_EQUAL_SCORE = "At equal score"


def everyones_ratings(study: Study) -> pd.DataFrame:
    """Also those of the judges who are left out."""
    answered = counted_showings(study).filter(trial__practice=False)
    return rated(study, Judgment.objects.filter(showing__in=answered))


def of_analysed_judges(study: Study, everyones: pd.DataFrame) -> pd.DataFrame:
    judges = set(analysed_judges(study).values_list("pk", flat=True))
    return everyones[everyones["judge"].isin(judges)]


def sensitivity(
    covered: Covered, analysed: pd.DataFrame, everyones: pd.DataFrame
) -> dict[str, Any] | None:
    """A column for each way of choosing the ratings. A package for open sharing has none."""
    study, question = covered.study, question_of(covered.study)
    if covered.for_sharing or analysed["judge"].nunique() < LEAST_JUDGES:
        return None
    variations = dict(_variations(analysed, everyones))
    columns = {
        name: column_of(
            rating_contrasts(rows, question.ordered(rows), question.human, question.method)
        )
        for name, rows in zip(
            variations, map(with_numbers_for_ids, variations.values()), strict=True
        )
    }
    if adjusted := _at_equal_score(study, analysed, question):
        columns[AT_EQUAL_SCORE] = adjusted
    compared = comparison_rows(study, list(columns.values()))
    return {"columns": list(columns), "rows": compared} if compared and len(columns) > 1 else None


def between_at_equal_score(
    table: dict[str, Any] | None, pair: tuple[str, str] | None
) -> dict[str, Any] | None:
    """One comparison's cell of that column, the way round that it is asked for."""
    if not (table and pair and table["columns"][-1] == AT_EQUAL_SCORE):
        return None
    rows = (row for row in table["rows"] if row["cells"][-1])
    return column_of(Contrast(row["a"], row["b"], **row["cells"][-1]) for row in rows).get(pair)


def _at_equal_score(study: Study, ratings: pd.DataFrame, question: Question) -> Column:
    """The score is the one that the blinding audit compares."""
    score_of = {
        member: score.get("collection", score.get("points"))
        for member, score in analysed_members(study).values_list("pk", "run__score")
        if score
    }
    if not score_of:
        return {}
    scored = with_numbers_for_ids(ratings).assign(score=ratings["member"].map(score_of))
    found = (
        at_equal_score(scored, a, b, question.human, question.method)
        for a, b in compared_pairs(question)
    )
    return column_of(filter(None, found))


def _variations(
    analysed: pd.DataFrame, everyones: pd.DataFrame
) -> Iterator[tuple[str, pd.DataFrame]]:
    yield "As analysed", analysed
    if left_out := everyones["judge"].nunique() - analysed["judge"].nunique():
        yield f"With the {count(left_out, 'judge')} left out", everyones
    # The ratings of one trial share their time, and so their half.
    turn = analysed.groupby("judge")["answered_at"].rank(method="dense")
    is_early = turn <= turn.groupby(analysed["judge"]).transform("max") / 2
    if is_early.any():
        yield "First half of the trials", analysed[is_early]
        yield "Second half", analysed[~is_early]
