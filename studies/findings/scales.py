"""Whether the items of each multi-item scale hang together."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from analysis.agreement import scale_reliability
from analysis.errors import NotEstimable
from studies.design.judging import Judging
from studies.design.live import Live
from studies.design.questions import Scale
from studies.design.steps import Questionnaire
from studies.findings.covered import Covered
from studies.findings.live.rounds import analysed, live_rounds
from studies.models import Answer, Choice, Study


def scale_reliabilities(study: Study, covered: Covered | None = None) -> list[dict[str, Any]]:
    covered = covered or Covered.whole(study)
    return [
        {
            "step": step.name,
            "scale": question.id,
            "text": question.text,
            "items": len(question.items),
        }
        | _reliability(question, list(_answers(covered, kind, step)))
        for kind, phase in study.design.phases.items()
        for step in phase.steps
        if isinstance(step, Questionnaire | Judging | Live)
        for question in step.questions
        if isinstance(question, Scale)
    ]


def _answers(
    covered: Covered, kind: str, step: Questionnaire | Judging | Live
) -> Iterator[dict[str, Any]]:
    if isinstance(step, Live):
        yield from analysed(live_rounds(covered))["answers"]
        return
    if isinstance(step, Judging):
        shown = covered.showings.filter(trial__step=step.name)
        yield from shown.exclude(judgment=None).values_list("judgment__answers", flat=True)
        chosen = Choice.objects.filter(trial__in=shown.values("trial"))
        yield from chosen.values_list("answers", flat=True)
        return
    people = covered.participants.filter(phase__kind=kind, excluded_because="", turned_away="")
    given = Answer.objects.filter(participant__in=people, step=step.name)
    by_participant: dict[object, dict[str, Any]] = {}
    for participant, question, value in given.values_list("participant", "question", "value"):
        by_participant.setdefault(participant, {})[question] = value
    yield from by_participant.values()


def _reliability(scale: Scale, answers: list[dict[str, Any]]) -> dict[str, Any]:
    keyed = [
        [scale.keyed(item, each[scale.key(item)]) for item in scale.items]
        for each in answers
        if all(each.get(scale.key(item)) is not None for item in scale.items)
    ]
    try:
        return scale_reliability(pd.DataFrame(keyed))._asdict()
    except NotEstimable as error:
        return {"reason": str(error)}
