"""A live test beyond its verdict: whether that holds, other questions, and the reasons."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from django.utils.text import Truncator

from analysis.presenting import Naming
from analysis.summary import Question as Analysis
from analysis.summary import by_source
from replays.models import HUMAN
from studies.design.questions import Question
from studies.findings.covered import Covered
from studies.findings.live.rounds import analysed, as_ratings, live_rounds
from studies.findings.live.verdict import live_naming, live_question
from studies.findings.review.cohorts import is_an_answer
from studies.findings.review.questions import summary_of
from studies.findings.review.sources import agent_record
from studies.models import Match, Study

QUOTED, LONGEST = 6, 300
_OF_A_VERDICT = "verdict", "difference", "difference_low", "difference_high"


def live_review(covered: Covered) -> dict[str, Any] | None:
    if not (design := covered.study.design).live:
        return None
    rounds = live_rounds(covered)
    ratings = analysed(rounds)
    analysis, naming = live_question(design), live_naming(design, ratings)
    return {
        "agents": list(_agents(covered.study, rounds, analysis)),
        "sensitivity": _sensitivity(rounds, ratings, analysis),
        "questions": list(_questions(covered.study, ratings, analysis, naming)),
        "reasons": _reasons(covered.study, ratings, analysis, naming),
    }


def _agents(study: Study, rounds: pd.DataFrame, analysis: Analysis) -> Iterator[dict[str, Any]]:
    players = set(map(str, rounds["judge"]))
    for name in analysis.ordered(rounds):
        if name != HUMAN:
            levels = Match.objects.filter(phase__study=study, seats__source=name).order_by("level")
            played = set(levels.values_list("level", flat=True).distinct())
            about = {"source": name, "label": name, "is_control": name == analysis.control}
            yield about | agent_record(study, name, played, players)


def _sensitivity(
    rounds: pd.DataFrame, ratings: pd.DataFrame, analysis: Analysis
) -> list[dict[str, Any]]:
    """A row for each way of choosing the ratings, with a cell for each agent."""
    drawn = as_ratings(rounds[rounds["randomised"] & ~rounds["has_stranger"]])
    if not (agents := [name for name in analysis.ordered(drawn) if name != HUMAN]):
        return []
    always = {"As analysed": ratings, "With flagged matches": drawn[~drawn["excluded"]]}
    others = {
        "With the draws of excluded players": drawn[~drawn["flagged"]],
        "Only players who finished": ratings[ratings["finished_at"].notna()],
        "Only each player's first round": ratings[ratings["round"] == 1],
    }
    for condition, rows in ratings[ratings["condition"] != ""].groupby("condition"):
        others[f"Only condition {condition!s}"] = rows
    differing = {label: rows for label, rows in others.items() if 0 < len(rows) != len(ratings)}
    table = []
    for label, rows in (always | differing).items():
        found = by_source(rows, analysis)
        cells = [
            {"source": name} | {key: found.get(name, {}).get(key) for key in _OF_A_VERDICT}
            for name in agents
        ]
        adds = len(rows) > len(ratings)
        table.append({"label": label, "ratings": len(rows), "adds": adds, "cells": cells})
    return table


def _questions(
    study: Study, ratings: pd.DataFrame, analysis: Analysis, naming: Naming
) -> Iterator[dict[str, Any]]:
    """A pilot's questions may change between versions, and each wording is then its own."""
    asked: dict[str, tuple[Question, list[int]]] = {}
    for version in study.versions.order_by("number"):
        for question in version.design.live.questions if version.design.live else []:
            wording = question.model_dump_json(exclude={"required"})
            asked.setdefault(wording, (question, []))[1].append(version.pk)
    for question, versions in asked.values():
        rows = ratings[ratings["version"].isin(versions)]
        answers = [each.get(question.id) for each in rows["answers"]]
        rows = rows.assign(answer=pd.Series(answers, rows.index, object))
        if len(rows := rows.loc[list(map(is_an_answer, answers))]):
            about = {"id": question.id, "text": question.text, "type": question.type}
            summary = summary_of(question, rows, analysis, naming)
            yield about | {"of_clips": True, "answers": len(rows)} | summary


def _reasons(
    study: Study, ratings: pd.DataFrame, analysis: Analysis, naming: Naming
) -> dict[str, Any]:
    """A report is published, so it quotes nothing that a package for open sharing leaves out."""
    written = ratings[ratings["reason"] != ""].sort_values(["rating", "seat_id"])
    free = written[written["may_be_shared"] | written["simulated_judge"]]

    def quoted(rows: pd.DataFrame) -> list[dict[str, Any]]:
        evenly = np.linspace(0, len(rows) - 1, min(QUOTED, len(rows))).round().astype(int)
        return [
            {"rating": int(row["rating"]), "simulated": row["simulated_judge"]}
            | {"text": Truncator(study.mask(row["reason"])).chars(LONGEST)}
            for row in rows.iloc[evenly].to_dict("records")
        ]

    return {
        "written": len(written),
        "withheld": len(written) - len(free),
        "rows": [
            {"label": naming.human if name == HUMAN else name}
            | {"n": int((written["source"] == name).sum())}
            | {"quoted": quoted(free[free["source"] == name])}
            for name in analysis.ordered(written)
        ],
    }
