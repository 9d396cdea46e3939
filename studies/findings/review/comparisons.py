"""A table of differences between sources, with a column for each selection of the answers."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

from analysis.contrasts import Contrast
from analysis.presenting import Naming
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


def comparison_rows(study: Study, columns: list[Column]) -> list[dict[str, Any]]:
    """Each agent less the humans, and then every two agents other than the control."""
    question, naming = question_of(study), naming_of(study)
    agents = [name for name in question.sources if name != question.human]
    pairs = [(name, question.human) for name in agents]
    pairs += combinations((name for name in agents if name != question.control), 2)
    return [
        {
            "a": a,
            "b": b,
            "label": comparison_label(a, b, naming),
            "cells": [each.get((a, b)) for each in columns],
        }
        for a, b in pairs
        if any((a, b) in each for each in columns)
    ]
