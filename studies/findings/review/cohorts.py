"""The sets of participants that a report describes, and what each of them answered."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from analysis.small_groups import LEAST
from studies.design.judging import Judging
from studies.design.questions import Check, Question, Text
from studies.design.steps import Questionnaire
from studies.findings.covered import Covered
from studies.models import Answer, Participant, PartnerRating, Study
from studies.recruiting import demographics


class Asked(NamedTuple):
    """A closed question of a questionnaire."""

    step: str
    question: Question
    # Whether it came before any trial, so that the clips cannot have swayed it.
    before_trials: bool
    # Without those who skipped it or were not asked.
    answers: dict[UUID, Any]


class Cohort(NamedTuple):
    """People, or scripts, but never both."""

    study: Study
    kind: str
    simulated: bool
    members: set[UUID]
    asked: list[Asked]
    # How many more there are, whom the table could not hold without giving them away.
    withheld: int


def cohorts_of(covered: Covered, kind: str) -> Iterator[Cohort]:
    for simulated in False, True:
        rows = included(covered, kind).filter(simulated=simulated)
        found = list(rows.order_by("pk").values_list("pk", "version", "allows_sharing"))
        sharing = [each for each in found if each[-1]]
        # The report less the openly shared rows would be the answers of the few who said no.
        described = sharing if sharing and len(found) - len(sharing) < LEAST else found
        if versions := {member: version for member, version, _ in described}:
            asked = _asked(covered.study, kind, rows, versions)
            withheld = len(found) - len(described)
            yield Cohort(covered.study, kind, simulated, set(versions), asked, withheld)


def included(covered: Covered, kind: str) -> QuerySet[Participant]:
    """Judges with an analysed answer. Players who finished, rated a partner or are in the pool."""
    rows = covered.participants.filter(phase__kind=kind, excluded_because="", turned_away="")
    if kind == "judge":
        return rows.filter(Exists(covered.showings.filter(trial__judge=OuterRef("pk"))))
    in_the_pool = covered.sets.kept().exclude(round=None).values("round__participant")
    rated = Exists(PartnerRating.objects.filter(seat__participant=OuterRef("pk")))
    return rows.filter(Q(finished_at__isnull=False) | Q(pk__in=in_the_pool) | rated)


def is_an_answer(value: Any) -> bool:
    """A question without limits takes any number, also one whose square would overflow."""
    return value is not None and not (isinstance(value, float) and abs(value) > 1e50)


def _asked(
    study: Study, kind: str, rows: QuerySet[Participant], versions: dict[UUID, int]
) -> list[Asked]:
    """A pilot's questions may change between versions, and each wording is then its own."""
    distinct: dict[tuple[str, str], Asked] = {}
    by_version: dict[int, dict[tuple[str, str], Asked]] = {each: {} for each in versions.values()}
    for version in study.versions.filter(pk__in=set(versions.values())).order_by("number"):
        before_trials = True
        for step in version.design.phases[kind].steps:
            before_trials &= not isinstance(step, Judging)
            for question in step.questions if isinstance(step, Questionnaire) else []:
                if not isinstance(question, Check | Text):
                    wording = step.name, question.model_dump_json(exclude={"required"})
                    asked = Asked(step.name, question, before_trials, {})
                    by_version[version.pk][step.name, question.id] = distinct.setdefault(
                        wording, asked
                    )
    for question in demographics.AGE, demographics.SEX:
        distinct[demographics.STEP, question.id] = asked = Asked(
            demographics.STEP, question, True, {}
        )
        for questions in by_version.values():
            questions[demographics.STEP, question.id] = asked
    names = sorted({asked.question.id for asked in distinct.values()})
    given = Answer.objects.filter(participant__in=rows, question__in=names).order_by("pk")
    for member, of_step, name, value in given.values_list(
        "participant", "step", "question", "value"
    ):
        found = member in versions and by_version[versions[member]].get((of_step, name))
        if found and is_an_answer(value):
            found.answers[member] = value
    return [each for each in distinct.values() if each.answers or each.step != demographics.STEP]
