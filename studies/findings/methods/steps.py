"""Who did how much of which step."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from django.db.models import Count, QuerySet

from studies.models import Study


def taken(
    study: Study, kind: str, rows: QuerySet[Any], who: str, describe: Callable[[Any], str]
) -> dict[str, list[int]]:
    """For each step's description, how many of the rows each person has who took it.

    A step is described as it was in the version that they got: a pilot's may since have changed.
    """
    steps = {
        (version.pk, step.name): step
        for version in study.versions.order_by("number")
        if kind in version.design.phases
        for step in version.design.phases[kind].steps
    }
    people: dict[tuple[int, str], Counter[Any]] = defaultdict(Counter)
    each_step = rows.order_by().values_list(f"{who}__version", "step", who)
    for version, name, person, number in each_step.annotate(Count("pk", distinct=True)):
        people[version, name][person] = number
    described: dict[str, Counter[Any]] = defaultdict(Counter)
    for key, step in steps.items():
        if key in people:
            described[describe(step)] += people[key]
    return {words: list(numbers.values()) for words, numbers in described.items()}


def in_conditions(only: list[str]) -> str:
    return f" in condition {' or '.join(only)}" if only else ""
