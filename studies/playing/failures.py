"""Whether a study's game is breaking down for its players."""

from typing import NamedTuple

from replays.models import FLAGGED, Run
from studies.models import Round, Study

# The latest runs that are looked at, and so many failures among them that it is no accident.
LATEST, MANY = 10, 3


class Failures(NamedTuple):
    """Among the latest runs that have ended: practice, pilots and scripts play the same game."""

    of: int
    # Newest first.
    rounds: list[Round]
    ever: int

    @property
    def persist(self) -> bool:
        return len(self.rounds) >= min(MANY, max(self.of, 2))

    @property
    def causes(self) -> list[Round]:
        """The latest round that failed for each of a few."""
        latest: dict[str, Round] = {}
        for round in self.rounds:
            latest.setdefault(round.run.problem, round)
        return list(latest.values())[:MANY]


def failures(study: Study) -> Failures | None:
    rounds = Round.objects.filter(participant__phase__study=study).order_by("-pk")
    failed = rounds.filter(run__in=Run.objects.filter(FLAGGED, flags__contains=Run.Flag.FAILED))
    if not (ever := failed.count()):
        return None
    latest = list(rounds.exclude(run__state=Run.State.OPEN).values_list("pk", flat=True)[:LATEST])
    lately = failed.filter(pk__in=latest).select_related("run")
    found = list(lately.only("participant", "run__problem"))
    return Failures(len(latest), found, ever) if found else None
