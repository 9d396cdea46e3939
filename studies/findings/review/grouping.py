"""A cohort in groups by its answers to one question, with the small ones merged."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

from analysis.small_groups import merged, round_cuts
from studies.design.questions import Choice, Differential, Likert, Question
from studies.findings.review.cohorts import Asked

AGE = "age"
AGE_CUTS = (25, 35, 45, 55, 65)
# A longer list of options is taken to have no order, so its rare answers are pooled.
MOST_OPTIONS_IN_ORDER = 7
NO_ANSWER = "No answer"


class Group(NamedTuple):
    # By index. One past the last stands for no answer.
    categories: list[int]
    members: set[UUID]


class Grouping(NamedTuple):
    question: Question
    # The points of a scale or the options of a choice; for a number, the cuts between its bands.
    names: Sequence[str]
    cuts: Sequence[float]
    whole_numbers: bool
    groups: list[Group]

    @property
    def size(self) -> int:
        """The number of its categories, before any are merged."""
        return len(self.names) or len(self.cuts) + 1

    def label(self, group: Group) -> str:
        given = [at for at in group.categories if at < self.size]
        if not given:
            return NO_ANSWER
        unanswered = f" / {NO_ANSWER}" * (len(given) < len(group.categories))
        if not self.names:
            return self._band(min(given), max(given)) + unanswered
        if len(given) > MOST_OPTIONS_IN_ORDER and isinstance(self.question, Choice):
            return "Any other answer" + unanswered
        return " / ".join(self.names[at] for at in given) + unanswered

    def _band(self, first: int, last: int) -> str:
        low = self.cuts[first - 1] if first else None
        high = self.cuts[last] if last < len(self.cuts) else None
        if high is None:
            return "Any answer" if low is None else f"{low:.10g} or more"
        if low is None:
            return f"Under {high:.10g}"
        if not self.whole_numbers:
            return f"{low:.10g} to under {high:.10g}"
        return f"{low:.10g}" if high - low == 1 else f"{low:.10g} to {high - 1:.10g}"


def grouping_of(asked: Asked, cohort: set[UUID]) -> Grouping:
    """For any question but a choice of several."""
    question, values = asked.question, list(asked.answers.values())
    names, cuts = points_of(question), list[float]()
    if isinstance(question, Choice):
        names = question.options
    elif not names:
        cuts = list(AGE_CUTS) if question.id == AGE else round_cuts(values)

    def category(answer: Any) -> int:
        if isinstance(question, Choice):
            return question.options.index(answer)
        return int(answer) - 1 if names else bisect_right(cuts, answer)

    whole_numbers = not names and all(float(value).is_integer() for value in values)
    grouping = Grouping(question, names, cuts, whole_numbers, [])
    members: list[set[UUID]] = [set() for _ in range(grouping.size)]
    for member, answer in asked.answers.items():
        members[category(answer)].add(member)
    members.append(cohort - asked.answers.keys())
    *counts, unanswered = map(len, members)
    in_order = not isinstance(question, Choice) or len(names) <= MOST_OPTIONS_IN_ORDER
    for categories in merged(counts, in_order, unanswered):
        theirs = {member for at in categories for member in members[at]}
        grouping.groups.append(Group(categories, theirs))
    return grouping


def points_of(question: Question) -> list[str]:
    """The names of a single scale's points, from 1. Other questions have none."""
    if isinstance(question, Differential):
        between = map(str, range(2, question.points))
        return [f"1 ({question.left})", *between, f"{question.points} ({question.right})"]
    return question.labels if isinstance(question, Likert) else []
