"""Giving a judge another trial for one whose clip was withdrawn or lost.

The trial first becomes a vacancy: a row with no clips. It is filled when the judge reaches it, so
one withdrawal never has to choose clips for hundreds of judges at once.
"""

import random
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from django.db.models import Max

from replays.models import HUMAN
from studies.design.judging import Judging
from studies.judging.assignment import assign_from, is_source_by_source
from studies.judging.candidates import candidates_for
from studies.models import Member, Note, Participant, Trial


def vacate(trials: Sequence[Trial]) -> None:
    """Deletes them. Their judges must be locked."""
    vacancies = [_vacancy(each, each.number) for each in trials if each.awaits_an_answer]
    Trial.objects.filter(pk__in=[each.pk for each in trials]).delete()
    Trial.objects.bulk_create(vacancies)


def give_up(trial: Trial, now: datetime) -> None:
    """One in which the judge has already said something is kept, and the vacancy comes last."""
    if not (trial.takes.exists() or Note.objects.filter(showing__trial=trial).exists()):
        return vacate([trial])
    last = trial.judge.trials.filter(step=trial.step).aggregate(number=Max("number"))["number"]
    Trial.objects.filter(pk=trial.pk).update(left_at=now)
    _vacancy(trial, last + 1).save()


def fill(judge: Participant, step: Judging, number: int, now: datetime) -> None:
    """If no set is left for this judge, they have one trial less."""
    judge.study.lock()
    vacancy = judge.trials.get(step=step.name, number=number)
    vacancy.delete()
    one = {"trials": 1, "attention_checks": int(bool(vacancy.instructed))}
    candidates, partner = candidates_for(judge), [HUMAN] * (step.clips == 2)
    tries = [step.sources]
    if is_source_by_source(step):
        tries = [[source, *partner] for source in _least_given_first(judge, step)]
    for sources in tries:
        narrowed = step.model_copy(update=one | {"sources": sources})
        if assign_from(candidates, judge, narrowed, now, random.Random(), number):
            return


def _least_given_first(judge: Participant, step: Judging) -> list[str]:
    """So that the judge's mix of sources stays even."""
    given = Member.objects.filter(showings__trial__judge=judge, showings__trial__step=step.name)
    times = Counter(given.values_list("source", flat=True))
    pool = Member.objects.filter(clip_set__study=judge.study).values_list("source", flat=True)
    sources = list(step.sources or pool.distinct())
    return sorted(sources, key=lambda source: (times[source], random.random()))


def _vacancy(like: Trial, number: int) -> Trial:
    same = {name: getattr(like, name) for name in ("step", "kind", "practice", "instructed")}
    return Trial(judge_id=like.judge_id, number=number, **same)
