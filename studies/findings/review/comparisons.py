"""A table of differences between sources, with a column for each selection of the answers."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

import pandas as pd

from analysis.contrasts import Contrast
from analysis.presenting import Naming
from analysis.summary import Question
from replays.models import HUMAN
from studies.findings.judgments import naming_of, question_of
from studies.models import Study

# By the two sources that a cell compares.
Column = dict[tuple[str, str], dict[str, Any]]


def _cell(contrast: Contrast) -> dict[str, Any]:
    return {"difference": contrast.difference, "low": contrast.low, "high": contrast.high}


def column_of(contrasts: Iterable[Contrast]) -> Column:
    """Holds each both ways round."""
    return {(way.a, way.b): _cell(way) for each in contrasts for way in (each, each.swapped())}


def comparison_label(a: str, b: str, naming: Naming) -> str:
    return " \N{MINUS SIGN} ".join(naming.human if name == HUMAN else name for name in (a, b))


def main_comparisons(question: Question, sources: list[str]) -> list[tuple[str, str]]:
    """The primary comparison, and then each other agent less the humans."""
    pairs = [(name, question.human) for name in sources if name != question.human]
    if primary := question.primary:
        pairs = [primary, *(pair for pair in pairs if set(pair) != set(primary))]
    return [pair for pair in pairs if set(pair) <= set(sources)]


def across_groups(
    ratings: pd.DataFrame, by: list[str], pairs: list[tuple[str, str]]
) -> list[dict[str, Any]]:
    """In how many groups a pair's first is rated higher, and the range without any one group."""
    totals = ratings.pivot_table("rating", by, "source", ["sum", "count"])
    sums, counts = (totals[kind].fillna(0) for kind in ("sum", "count"))
    in_each, without_each = sums / counts, (sums.sum() - sums) / (counts.sum() - counts)
    found = []
    for a, b in pairs:
        own, others = ((means[a] - means[b]).dropna() for means in (in_each, without_each))
        without_one = [float(others.min()), float(others.max())] if len(others) else None
        found.append({"above": int((own > 0).sum()), "of": len(own), "without_one": without_one})
    return found


def means_of(ratings: pd.DataFrame, sources: list[str]) -> list[dict[str, Any]]:
    of_each = (ratings.loc[ratings["source"] == name, "rating"] for name in sources)
    return [{"mean": float(each.mean()) if len(each) else None, "n": len(each)} for each in of_each]


def compared_pairs(question: Question) -> list[tuple[str, str]]:
    """Each agent less the humans, and then every two agents other than the control."""
    agents = [name for name in question.sources if name != question.human]
    pairs = [(name, question.human) for name in agents]
    return [*pairs, *combinations((name for name in agents if name != question.control), 2)]


def comparison_rows(study: Study, columns: list[Column]) -> list[dict[str, Any]]:
    naming = naming_of(study)
    return [
        {
            "a": a,
            "b": b,
            "label": comparison_label(a, b, naming),
            "cells": [each.get((a, b)) for each in columns],
        }
        for a, b in compared_pairs(question_of(study))
        if any((a, b) in each for each in columns)
    ]
