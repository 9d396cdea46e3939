"""Counting what a judge's peers were given, while a crowd waits for its own trials.

The counts of those who finished a while ago are in the database. Those of the others are kept by
each process, with the ids of the trials that went into them. A trial's clips never change, so these
counts stand for as long as all of those trials still count, and only new trials have to be read.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, OuterRef, QuerySet, Subquery

from studies.cached_counts import Counts, settled_counts
from studies.database.columns import Joined
from studies.database.prepared import Blank, Prepared
from studies.models import Participant, Showing, Trial
from studies.models.participants import Cohort

Showings = QuerySet[Showing]
Select = Callable[[Showings], QuerySet[Showing, Any]]

TRIALS_A_QUERY = 25
END_OF_TIME = datetime(9000, 1, 1, tzinfo=UTC)


class Subject(NamedTuple):
    """What is read of some showings, and how those rows are counted."""

    name: str
    select: Select
    tally: Callable[[Iterable[Any]], Counts]

    def counted_in(self, showings: Showings) -> Counts:
        return self.tally(self.select(showings))


class Peers:
    """Those among whom a judge's clips are balanced. Each step is balanced in itself."""

    def __init__(self, judge: Participant, step: str, now: datetime) -> None:
        self.judge, self.step, self._now = judge, step, now
        self._trials_since: dict[datetime, set[str]] = {}

    def given(self, subject: Subject) -> Counts:
        """Over all their showings. The subject must not look at answers."""
        since, counts = self._settled(subject)
        if since not in self._trials_since:
            found = dict(self._ask(_trials, self.step, since)).get(self.judge.phase_id)
            self._trials_since[since] = set(found.split(",")) if found else set()
        running = _running_count(self.judge.phase_id, self._name(subject), since)
        counts.update(running.over(self._trials_since[since], subject))
        return counts

    def answered(self, subject: Subject) -> Counts:
        """Over the showings of those who have finished."""
        since, counts = self._settled(subject)
        if self._how_many(since, END_OF_TIME):
            counts.update(subject.counted_in(self._showings(since, END_OF_TIME)))
        return counts

    def _settled(self, subject: Subject) -> tuple[datetime, Counts]:
        def count(since: datetime, until: datetime) -> Counts:
            return subject.counted_in(self._showings(since, until))

        name = self._name(subject)
        return settled_counts(self.judge.study, name, self._how_many, count, self._now)

    def _name(self, subject: Subject) -> str:
        counted, pilot, simulated = self.judge.cohort
        among = "counted" if counted else f"pilot {pilot}, simulated {simulated}"
        return f"{subject.name} in {self.step} to {among}"

    def _how_many(self, since: datetime, until: datetime) -> int:
        return sum(number for _, number in self._ask(_finished, since, until))

    def _showings(self, since: datetime, until: datetime) -> Showings:
        judges = self.judge.peers(self._now).finished_between(since, until)
        return Showing.objects.filter(trial__judge__in=judges, trial__step=self.step)

    def _ask(self, query: Prepared[Any], *more: object) -> list[Any]:
        return query.rows(self.judge.phase, self._now, *more, cohort=self.judge.cohort)


class _RunningCount:
    def __init__(self) -> None:
        # Replaced as a whole, as threads share it.
        self._last: tuple[set[str], Counts] = set(), Counter()

    def over(self, trials: set[str], subject: Subject) -> Counts:
        counted, counts = self._last
        new = list(trials - counted)
        if len(counted) + len(new) > len(trials):
            # Someone has dropped out or withdrawn, or a trial has been replaced.
            new, counts = list(trials), Counter()
        parts = (new[at : at + TRIALS_A_QUERY] for at in range(0, len(new), TRIALS_A_QUERY))
        rows = [
            row
            for part in parts
            for row in _of_trials.rows(*map(UUID, part), select=subject.select)
        ]
        counts = counts.copy()
        counts.update(subject.tally(rows))
        self._last = trials, counts
        return counts


@lru_cache(maxsize=32)
def _running_count(phase: int, name: str, since: datetime) -> _RunningCount:
    """`since` changes once the counts in the database are forgotten, so these go with them."""
    return _RunningCount()


@Prepared
def _finished(
    phase: Blank, now: Blank, since: Blank, until: Blank, cohort: Cohort
) -> QuerySet[Participant, Any]:
    peers = Participant.objects.peers(phase, now, cohort).finished_between(since, until)
    return peers.values_list("phase").annotate(Count("pk"))


@Prepared
def _trials(
    phase: Blank, now: Blank, step: Blank, since: Blank, cohort: Cohort
) -> QuerySet[Participant, Any]:
    """Judge by judge, or PostgreSQL may go trial by trial while it believes that there are none."""
    judges = Participant.objects.peers(phase, now, cohort).not_finished_by(since)
    theirs = Trial.objects.filter(judge=OuterRef("pk"), step=step).order_by()
    ids = theirs.values("judge").annotate(ids=Joined("pk")).values("ids")
    return judges.values_list("phase").annotate(ids=Joined(Subquery(ids)))


@Prepared
def _of_trials(*trials: Blank, select: Select) -> QuerySet[Showing, Any]:
    return select(Showing.objects.filter(trial__in=Trial.objects.filter(pk__in=trials)))
