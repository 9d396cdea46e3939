"""The ratings again on each level, to show whether one level makes the result."""

from typing import Any

import pandas as pd

from analysis.ratings.contrasts import rating_contrasts
from analysis.summary import Question
from studies.counted import analysed_members
from studies.findings.covered import Covered
from studies.findings.judgments import naming_of, question_of
from studies.findings.review.comparisons import column_of, comparison_label
from studies.findings.review.numbering import with_numbers_for_ids

# Those with the most ratings. The data package has the rest.
MOST_LEVELS = 20


def ratings_by_level(covered: Covered, ratings: pd.DataFrame) -> dict[str, Any] | None:
    """None with fewer than two levels, and in a package for open sharing."""
    if covered.for_sharing:
        return None
    study, question, naming = covered.study, question_of(covered.study), naming_of(covered.study)
    level_of = dict(analysed_members(study).values_list("pk", "run__level__name"))
    # An uploaded video need not name its level.
    ratings = ratings.assign(level=ratings["member"].map(level_of).replace("", "Not named"))
    levels = dict(list(ratings.groupby(["challenge", "level"])))
    if len(levels) < 2:
        return None
    shown = sorted(sorted(levels, key=lambda key: -len(levels[key]))[:MOST_LEVELS])
    sources = question.ordered(ratings)
    pairs = _compared(question, sources)
    totals = ratings.pivot_table("rating", ["challenge", "level"], "source", ["sum", "count"])
    has_several_challenges = ratings["challenge"].nunique() > 1
    return {
        "sources": [naming.human if name == question.human else name for name in sources],
        "comparisons": [
            {"label": comparison_label(*pair, naming), "is_primary": pair == question.primary}
            | _across_levels(totals, *pair)
            for pair in pairs
        ],
        "levels": [
            {"label": f"{level} ({challenge})" if has_several_challenges else level}
            | _on_one_level(levels[challenge, level], question, sources, pairs)
            for challenge, level in shown
        ],
        "not_shown": len(levels) - len(shown),
    }


def _compared(question: Question, sources: list[str]) -> list[tuple[str, str]]:
    """The primary comparison, and then each other agent less the humans."""
    pairs = [(name, question.human) for name in sources if name != question.human]
    if primary := question.primary:
        pairs = [primary, *(pair for pair in pairs if set(pair) != set(primary))]
    return [pair for pair in pairs if set(pair) <= set(sources)]


def _across_levels(totals: pd.DataFrame, a: str, b: str) -> dict[str, Any]:
    """On how many levels `a` is rated higher, and the range of the difference without any one."""
    sums, counts = (totals[kind].fillna(0) for kind in ("sum", "count"))
    on_each, without_each = sums / counts, (sums.sum() - sums) / (counts.sum() - counts)
    own, others = ((means[a] - means[b]).dropna() for means in (on_each, without_each))
    return {
        "above": int((own > 0).sum()),
        "of_levels": len(own),
        "without_one": [float(others.min()), float(others.max())] if len(others) else None,
    }


def _on_one_level(
    ratings: pd.DataFrame, question: Question, sources: list[str], pairs: list[tuple[str, str]]
) -> dict[str, Any]:
    numbered = with_numbers_for_ids(ratings)
    contrasts = column_of(
        rating_contrasts(numbered, question.ordered(ratings), question.human, question.method)
    )
    of_each = (ratings.loc[ratings["source"] == name, "rating"] for name in sources)
    return {
        "sets": ratings["set"].nunique(),
        "means": [
            {"mean": float(each.mean()) if len(each) else None, "n": len(each)} for each in of_each
        ],
        "cells": [contrasts.get(pair) for pair in pairs],
    }
