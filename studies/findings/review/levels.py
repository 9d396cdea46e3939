"""The ratings again on each level, to show whether one level makes the result."""

from typing import Any

import pandas as pd

from analysis.ratings.contrasts import rating_contrasts
from analysis.summary import Question
from studies.counted import analysed_members
from studies.findings.covered import Covered
from studies.findings.judgments import naming_of, question_of
from studies.findings.review.comparisons import (
    across_groups,
    column_of,
    comparison_label,
    main_comparisons,
    means_of,
)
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
    pairs = main_comparisons(question, sources)
    across = across_groups(ratings, ["challenge", "level"], pairs)
    has_several_challenges = ratings["challenge"].nunique() > 1
    return {
        "sources": [naming.human if name == question.human else name for name in sources],
        "comparisons": [
            {"label": comparison_label(*pair, naming), "is_primary": pair == question.primary}
            | {"above": each["above"], "of_levels": each["of"], "without_one": each["without_one"]}
            for pair, each in zip(pairs, across, strict=True)
        ],
        "levels": [
            {"label": f"{level} ({challenge})" if has_several_challenges else level}
            | _on_one_level(levels[challenge, level], question, sources, pairs)
            for challenge, level in shown
        ],
        "not_shown": len(levels) - len(shown),
    }


def _on_one_level(
    ratings: pd.DataFrame, question: Question, sources: list[str], pairs: list[tuple[str, str]]
) -> dict[str, Any]:
    numbered = with_numbers_for_ids(ratings)
    contrasts = column_of(
        rating_contrasts(numbered, question.ordered(ratings), question.human, question.method)
    )
    return {
        "sets": ratings["set"].nunique(),
        "means": means_of(ratings, sources),
        "cells": [contrasts.get(pair) for pair in pairs],
    }
