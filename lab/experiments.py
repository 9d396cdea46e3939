"""Starting, stopping and doing the lab's experiments."""

import json
from contextlib import nullcontext, suppress
from io import BytesIO
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from jobs.models import Job
from jobs.queue import enqueue
from jobs.registry import LAB, Progress, job
from lab import store
from lab.context import ExperimentContext, ExperimentResult, Stopped
from lab.tools import TOOLS
from lab.tools.tool import REFUSALS, as_sentence
from replays.files import claim, new_file
from studies.models import Experiment, LogEntry, Study

EXPERIMENT = "experiment"
FORMAT = 1
STOPPED = "It was stopped before it had finished."


@transaction.atomic
def start(study: Study, tool: str, options: dict[str, Any], user: User) -> Experiment:
    """A double click starts it once."""
    study.lock()
    for other in study.experiments.filter(tool=tool, finished_at=None).defer("state"):
        if options.items() <= other.options.items():
            enqueue(EXPERIMENT, other.pk, study.group)
            return other
    experiment = study.experiments.create(tool=tool, options=options)
    enqueue(EXPERIMENT, experiment.pk, study.group)
    _log(experiment, "started", user)
    return experiment


@transaction.atomic
def stop(experiment: Experiment, user: User) -> None:
    row = Experiment.objects.filter(pk=experiment.pk, finished_at=None)
    if row.update(refusal=STOPPED, finished_at=timezone.now()):
        _log(experiment, "stopped", user)


@transaction.atomic
def resume(experiment: Experiment, user: User) -> None:
    row = Experiment.objects.filter(pk=experiment.pk, result__isnull=True)
    if row.update(refusal="", finished_at=None):
        enqueue(EXPERIMENT, experiment.pk, experiment.study.group)
        _log(experiment, "resumed", user)


@transaction.atomic
def delete(experiment: Experiment, user: User) -> None:
    """An agent that it saved stays, as a pool may name it."""
    _log(experiment, "deleted", user)
    jobs_of(experiment.study).filter(key=str(experiment.pk)).delete()
    experiment.delete()


def name_of(experiment: Experiment) -> str:
    return TOOLS[experiment.tool].name_of(experiment)


def jobs_of(study: Study) -> QuerySet[Job]:
    return Job.objects.filter(kind=EXPERIMENT, group=study.group)


@job(EXPERIMENT, LAB)
def run_experiment(experiment_id: str, progress: Progress) -> None:
    if not (experiment := Experiment.objects.filter(pk=experiment_id, finished_at=None).first()):
        return
    context = ExperimentContext(experiment, progress)
    try:
        with suppress(Stopped):
            _finish(context, TOOLS[experiment.tool].work(context))
    except REFUSALS as error:
        context.unfinished.update(refusal=as_sentence(error), finished_at=timezone.now())


def _finish(context: ExperimentContext, finished: ExperimentResult) -> None:
    document = {"format": FORMAT, "headline": finished.headline, "found": finished.result}
    # A database's JSON has no NaN.
    result = json.loads(json.dumps(document), parse_constant=lambda name: None)
    storing = new_file("lab", BytesIO(finished.file)) if finished.file else nullcontext("")
    with storing as name, transaction.atomic():
        context.study.lock()
        if not (experiment := context.unfinished.select_for_update().first()):
            raise Stopped
        if finished.agent:
            saved = store.save(
                finished.agent, context.study, context.participants, finished.only_checked_on
            )
            experiment.agent = store.stored(saved.versioned_name)
        if name:
            claim(name)
            experiment.file = name
        experiment.result, experiment.finished_at = result, timezone.now()
        experiment.save()


def _log(experiment: Experiment, verb: str, user: User) -> None:
    experiment.study.log.create(
        user=user, action=LogEntry.Action.USED_LAB, detail=f"{verb} “{name_of(experiment)}”"
    )
