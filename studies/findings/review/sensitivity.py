"""Whether the differences in ratings depend on the exclusions, or on the judges' practice."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from analysis.ratings.contrasts import rating_contrasts
from analysis.verdict import LEAST_JUDGES
from studies.counted import counted_showings
from studies.findings.covered import Covered
from studies.findings.judgments import naming_of, question_of, rated
from studies.findings.methods.words import count
from studies.findings.review.numbering import with_numbers_for_ids
from studies.models import Judgment, Study


def sensitivity(covered: Covered) -> dict[str, Any] | None:
    """A column for each way of choosing the ratings. A package for open sharing has none."""
    study = covered.study
    if covered.for_sharing or (analysed := rated(study))["judge"].nunique() < LEAST_JUDGES:
        return None
    columns = dict(_variations(study, analysed))
    question, naming = question_of(study), naming_of(study)
    # The humans last, so that each agent is taken less them.
    sources = sorted(question.ordered(analysed), key=lambda name: name == question.human)
    found = []
    for rows in map(with_numbers_for_ids, columns.values()):
        present = [name for name in sources if (rows["source"] == name).any()]
        contrasts = rating_contrasts(rows, present, question.human, question.method)
        found.append({(each.a, each.b): each._asdict() for each in contrasts})
    compared = [
        {
            "label": f"{a} \N{MINUS SIGN} {naming.human if b == question.human else b}",
            "cells": [each.get((a, b)) for each in found],
        }
        for a, b in sorted(found[0], key=lambda pair: pair[1] != question.human)
        if b == question.human or question.control not in (a, b)
    ]
    return {"columns": list(columns), "rows": compared} if compared and found[1:] else None


def _variations(study: Study, analysed: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    yield "As analysed", analysed
    answered = counted_showings(study).filter(trial__practice=False)
    everyones = rated(study, Judgment.objects.filter(showing__in=answered))
    if left_out := everyones["judge"].nunique() - analysed["judge"].nunique():
        yield f"With the {count(left_out, 'judge')} left out", everyones
    # The ratings of one trial share their time, and so their half.
    turn = analysed.groupby("judge")["answered_at"].rank(method="dense")
    is_early = turn <= turn.groupby(analysed["judge"]).transform("max") / 2
    if is_early.any():
        yield "First half of the trials", analysed[is_early]
        yield "Second half", analysed[~is_early]
