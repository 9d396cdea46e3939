"""Counting what thousands of participants were given, without going through them all each time.

Someone who has finished is given nothing more, so their counts are kept and added to. Everyone else
is counted afresh. The result is always that of counting everything.
"""

import hashlib
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from studies.database.prepared import Blank, Prepared
from studies.models import Derived, Study
from studies.models.participants import Participants

COUNTS = "census"
# A finish is committed a little after its time, and one that came in late would force a recount.
SETTLED_AFTER = timedelta(minutes=1)
NEVER = datetime(2000, 1, 1, tzinfo=UTC)

People = Participants
# Keys are made of strings, numbers and booleans.
Counts = Counter[tuple[Any, ...]]


def cached_counts(
    study: Study, subject: str, people: People, count: Callable[[People], Counts], now: datetime
) -> Counts:
    """The same as `count(people)`. A subject always stands for the same question."""

    def finished(since: datetime, until: datetime) -> People:
        return people.finished_between(since, until)

    since, counts = settled_counts(
        study,
        subject,
        lambda *span: finished(*span).count(),
        lambda *span: count(finished(*span)),
        now,
    )
    counts.update(count(people.not_finished_by(since)))
    return counts


def settled_counts(
    study: Study,
    subject: str,
    how_many: Callable[[datetime, datetime], int],
    count: Callable[[datetime, datetime], Counts],
    now: datetime,
) -> tuple[datetime, Counts]:
    """A recent time, and the counts of those who had finished by then.

    `how_many` and `count` are asked about the people who finished between two times.
    """
    key = hashlib.sha256(subject.encode()).hexdigest()[:32]
    row = _kept.first(study, key) or study.derived.get_or_create(kind=COUNTS, key=key)[0]
    since, size, counts = _still_valid(row.content, how_many)
    if now - since > 2 * SETTLED_AFTER:
        until = now - SETTLED_AFTER
        size += how_many(since, until)
        counts.update(count(since, until))
        listed = [[*key, number] for key, number in counts.items()]
        content = {"until": until.isoformat(), "people": size, "counts": listed}
        # Not `save`, which would bring the row back if it was deleted meanwhile.
        Derived.objects.filter(pk=row.pk).update(content=content)
        return until, counts
    return since, counts


def forget_counts(study: Study) -> None:
    """For changes to those who have finished that may leave their number as it was."""
    study.derived.filter(kind=COUNTS).delete()


@Prepared
def _kept(study: Blank, key: Blank) -> QuerySet[Derived]:
    return Derived.objects.filter(study=study, kind=COUNTS, key=key)


def _still_valid(
    kept: Any, how_many: Callable[[datetime, datetime], int]
) -> tuple[datetime, int, Counts]:
    """The time up to which people were counted, how many they were, and their counts."""
    if kept:
        until = datetime.fromisoformat(kept["until"])
        if how_many(NEVER, until) == kept["people"]:
            return until, kept["people"], Counter({tuple(key): n for *key, n in kept["counts"]})
    return NEVER, 0, Counter()
