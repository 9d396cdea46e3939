"""The table of participants. No count in it, nor any remainder, is of fewer than five."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean, stdev
from typing import Any

from django.db.models import Count

from analysis.small_groups import LEAST, may_be_counted
from studies.design.questions import Choice
from studies.findings.covered import Covered
from studies.findings.review.cohorts import Asked, Cohort, cohorts_of
from studies.findings.review.grouping import grouping_of
from studies.findings.review.questions import ends_of
from studies.models import Study

ROLES = {"play": "players", "judge": "judges"}


def participant_tables(covered: Covered, judges: list[Cohort]) -> list[dict[str, Any]]:
    players = cohorts_of(covered, "play") if covered.study.design.play else []
    return [*map(_table, players), *_of_reused_players(covered), *map(_table, judges)]


def earlier_studies(covered: Covered) -> dict[Study, dict[bool, int]]:
    """Those whose runs are in the pool, with how many people (False) and scripts played them."""
    sets = covered.sets.kept().exclude(round=None).order_by()
    reused = sets.exclude(round__participant__phase__study=covered.study)
    players = reused.values_list("round__participant__phase__study", "simulated")
    counts: dict[int, dict[bool, int]] = {}
    for study, simulated, number in players.annotate(Count("round__participant", distinct=True)):
        counts.setdefault(study, {})[simulated] = number
    return {study: counts[study.pk] for study in Study.objects.filter(pk__in=counts).order_by("pk")}


def _of_reused_players(covered: Covered) -> Iterator[dict[str, Any]]:
    """Each earlier study's own table. One of just the reused could be subtracted from that."""
    for study, reused in {} if covered.for_sharing else earlier_studies(covered).items():
        for cohort in cohorts_of(Covered.whole(study), "play"):
            if cohort.simulated in reused:
                origin = {"title": study.mask(study.title), "players": reused[cohort.simulated]}
                yield _table(cohort) | {"reused": origin}


def _table(cohort: Cohort) -> dict[str, Any]:
    size, texts = len(cohort.members), Counter(asked.question.text for asked in cohort.asked)
    return {
        "role": ROLES[cohort.kind],
        "simulated": cohort.simulated,
        "n": size,
        "withheld": cohort.withheld,
        "too_few": size < LEAST,
        "reused": None,
        "questions": [
            {
                "step": asked.step,
                "id": asked.question.id,
                "text": asked.question.text + f" ({asked.step})" * (texts[asked.question.text] > 1),
            }
            | _described(asked, cohort)
            for asked in (cohort.asked if size >= LEAST else [])
        ],
    }


def _described(asked: Asked, cohort: Cohort) -> dict[str, Any]:
    question, size = asked.question, len(cohort.members)
    if isinstance(question, Choice) and question.multiple:
        ticks = Counter(option for answer in asked.answers.values() for option in set(answer))
        return {"several": True, "groups": [_ticked(o, ticks[o], size) for o in question.options]}
    grouping, values = grouping_of(asked, cohort.members), list(asked.answers.values())
    groups = [
        {"answer": grouping.label(each), "n": len(each.members), "share": len(each.members) / size}
        for each in grouping.groups
    ]
    says_nothing = len(groups) == 1 and len(grouping.groups[0].categories) > 1
    found: dict[str, Any] = {"several": False, "groups": [] if says_nothing else groups}
    # With few values, a mean and the other groups' counts would undo a merge.
    if not grouping.names and len(set(values)) >= LEAST:
        found |= {"mean": float(f"{fmean(values):.3g}"), "sd": float(f"{stdev(values):.3g}")}
        found["ends"] = ends_of(question)
    return found


def _ticked(option: str, count: int, size: int) -> dict[str, Any]:
    if may_be_counted(count, size):
        return {"answer": option, "n": count, "share": count / size}
    bound = f"< {LEAST}" if count < LEAST else f"> {size - LEAST}"
    return {"answer": option, "n": None, "share": None, "bound": bound}
