"""What a tool is handed by the worker that runs it, and what it hands back."""

from collections.abc import Collection, Mapping, Sequence
from time import monotonic
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from agents import AgentError
from agents.saved import SavedAgent
from jobs.registry import Progress
from lab.runs import PlayedRun
from studies.models import Experiment, Participant

_CHECK_SECONDS = 1


class Stopped(BaseException):
    """The experiment was stopped or deleted. No tool may take that for a failure and go on."""


class ExperimentResult(NamedTuple):
    # One line for a list of experiments.
    headline: str
    result: Mapping[str, Any]
    agent: SavedAgent | None = None
    # To download.
    file: bytes = b""
    # The players whose runs were read only to check the agent.
    only_checked_on: Collection[str] = ()


class ExperimentContext:
    def __init__(self, experiment: Experiment, progress: Progress) -> None:
        self.study, self.options = experiment.study, experiment.options
        self.state = experiment.state
        # Whose data the work has read.
        self.participants: set[str] = set()
        self._experiment, self._progress = experiment, progress
        self._checked_at = monotonic()

    @property
    def unfinished(self) -> QuerySet[Experiment]:
        return Experiment.objects.filter(pk=self._experiment.pk, finished_at=None)

    def progress(self, share: float) -> None:
        self._progress(share)
        if monotonic() - self._checked_at > _CHECK_SECONDS:
            self._checked_at = monotonic()
            if not self.unfinished.exists():
                raise Stopped

    def keep(self, state: str) -> None:
        if not self.unfinished.update(state=state):
            raise Stopped

    @transaction.atomic
    def reads(self, participants: Collection[str]) -> None:
        """From now on, the experiment goes if one of them withdraws."""
        self.study.lock()
        if not self.unfinished.exists():
            raise Stopped
        present = Participant.objects.filter(pk__in=participants)
        if len(present) < len(participants):
            raise AgentError("Someone withdrew while their data was being read. Start it again.")
        self._experiment.participants.add(*present)
        self.participants |= set(participants)

    def same_runs(self, runs: Sequence[PlayedRun]) -> list[PlayedRun]:
        """Those that it read at first, so that new runs do not undo a search that is resumed."""
        read = set(self.options.get("runs_read") or (run.run for run in runs))
        same = [run for run in runs if run.run in read]
        self.reads({run.player for run in same})
        self.unfinished.update(options=self.options | {"runs_read": sorted(read)})
        return same
