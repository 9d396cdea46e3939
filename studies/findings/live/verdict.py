"""The verdict of a study's live test."""

from typing import Any

import pandas as pd

from analysis.live.presenting import present_partners
from analysis.presenting import Naming
from analysis.summary import Question
from replays.models import HUMAN
from studies.design.schema import Design
from studies.findings.covered import Covered
from studies.findings.live.matches import match_record
from studies.findings.live.rounds import analysed, live_rounds
from studies.naming import partner_words, source_label, sources_of


def live_findings(covered: Covered) -> dict[str, Any]:
    design, rounds = covered.study.design, live_rounds(covered)
    ratings = analysed(rounds)
    question, naming = live_question(design), live_naming(design, ratings)
    return present_partners(ratings, question, naming) | {
        "simulated": int((ratings["simulated_judge"] | ratings["simulated_partner"]).sum()),
        "unfinished": ratings.loc[ratings["finished_at"].isna(), "judge"].nunique(),
        "partner_withdrew": int(ratings["partner_withdrew"].sum()),
        "matches": match_record(rounds, question, live_naming(design, rounds)),
    }


def live_question(design: Design) -> Question:
    step = design.live
    assert step
    scale = 1, len(step.rating.labels)
    return Question(HUMAN, step.control, step.rating_margin, scale, sources_of(design))


def live_naming(design: Design, rounds: pd.DataFrame) -> Naming:
    assert design.live
    scripted, total = rounds["simulated_partner"].sum(), (rounds["source"] == HUMAN).sum()
    labels = {float(point): label for point, label in enumerate(design.live.rating.labels, 1)}
    return Naming(source_label(HUMAN, scripted, total), partner_words(scripted, total), labels)
