"""Whether the differences in ratings depend on the exclusions, or on the judges' practice."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from analysis.ratings.contrasts import rating_contrasts
from analysis.verdict import LEAST_JUDGES
from studies.counted import analysed_judges, counted_showings
from studies.findings.covered import Covered
from studies.findings.judgments import question_of, rated
from studies.findings.methods.words import count
from studies.findings.review.comparisons import column_of, comparison_rows
from studies.findings.review.numbering import with_numbers_for_ids
from studies.models import Judgment, Study


def everyones_ratings(study: Study) -> pd.DataFrame:
    """Also those of the judges who are left out."""
    answered = counted_showings(study).filter(trial__practice=False)
    return rated(study, Judgment.objects.filter(showing__in=answered))


def of_analysed_judges(study: Study, everyones: pd.DataFrame) -> pd.DataFrame:
    judges = set(analysed_judges(study).values_list("pk", flat=True))
    return everyones[everyones["judge"].isin(judges)]


def sensitivity(covered: Covered, everyones: pd.DataFrame) -> dict[str, Any] | None:
    """A column for each way of choosing the ratings. A package for open sharing has none."""
    study, question = covered.study, question_of(covered.study)
    analysed = of_analysed_judges(study, everyones)
    if covered.for_sharing or analysed["judge"].nunique() < LEAST_JUDGES:
        return None
    variations = dict(_variations(analysed, everyones))
    columns = [
        column_of(rating_contrasts(rows, question.ordered(rows), question.human, question.method))
        for rows in map(with_numbers_for_ids, variations.values())
    ]
    compared = comparison_rows(study, columns)
    return {"columns": list(variations), "rows": compared} if compared and columns[1:] else None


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
