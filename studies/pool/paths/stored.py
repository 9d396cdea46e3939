"""The paths that a study has. What the table said of a run is in its `log`.

An agent's path is one run, however many sets use it.
"""

from typing import Any, TypedDict

from django.db.models import QuerySet

from replays.games.registry import PATHS
from replays.models import HUMAN, Run
from studies.design.pool import Pool
from studies.models import Member, Study
from studies.models.pool import ClipSets

LOG_FORMAT = 1


class Draw(TypedDict):
    """How the pool was taken from its table. Each human run's log has a copy."""

    seed: int
    # As `asked_for` gave it then.
    asked: dict[str, Any]
    # By source: the runs in the table, and how many of them were too short for a clip.
    runs: dict[str, int]
    too_short: dict[str, int]
    # People's runs that were long enough, but on a level that some agent lacks.
    unmatched: int
    has_levels: bool
    # What all sources were brought down to, or 0 if nothing was lost.
    samples_per_second: float
    grain: float
    # On what may still tell the sources' loggers apart.
    warnings: list[str]


def asked_for(pool: Pool) -> dict[str, Any]:
    """All of a pool that the choice of runs and their clips depend on."""
    fields = "uploaded", "control", "sets", "sets_per_player", "start", "seconds", "least_seconds"
    return pool.model_dump(include=set(fields))


def members_of(study: Study) -> QuerySet[Member]:
    return Member.objects.filter(clip_set__study=study, run__game=PATHS)


def sets_of(study: Study) -> ClipSets:
    return study.sets.filter(pk__in=members_of(study).values("clip_set"))


def draw_of(study: Study) -> Draw | None:
    kept = members_of(study).filter(source=HUMAN, clip_set__dropped_because="").order_by("pk")
    log = kept.values_list("run__log", flat=True).first()
    return log["draw"] if log else None


def who_played(run: Run) -> str:
    """Of a human run. One that names no player stands for its own."""
    return str(run.log["player"] or f"{run.level.name.casefold()}/{run.log['name'].casefold()}")
