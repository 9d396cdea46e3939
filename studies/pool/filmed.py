"""Agents that play in a researcher's browser, which films them on each set's level and seed."""

import random
from typing import IO, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from jobs.queue import enqueue
from replays.builds import BuildError
from replays.builds.films import TICK, Report, developed
from replays.footage import keeping_footage
from replays.games.interface import MAX_SEED, Inputs
from replays.models import Run
from replays.runs import matched_run
from replays.units import TICKS_PER_SECOND
from studies.models import ClipSet, Study
from studies.pool.sets import BUILD

# A faster display changes nothing that 30 pictures a second can show, and is slow to imitate.
MOST_FPS = 120


class Pending(NamedTuple):
    clip_set: ClipSet
    human: Run
    agent: str

    @property
    def fps(self) -> float:
        """The agent gets the human's frame rate, so that both move as smoothly."""
        return min(max(round(self.human.fps or 0), TICKS_PER_SECOND), MOST_FPS)

    @property
    def seed(self) -> int:
        """The agent's own chance. It differs between sets of one seed, and not between tries."""
        return random.Random(f"{self.clip_set.pk}/{self.agent}").randrange(MAX_SEED)


class _Overtaken(Exception):
    pass


def pending_films(sets: QuerySet[ClipSet]) -> list[Pending]:
    """Among these sets, the oldest first."""
    waiting = sets.filter(built=False, dropped_because="", round__run__footage__isnull=False)
    waiting = waiting.select_related("round__run__level", "round__participant__version")
    return [
        Pending(each, each.round.run, agent)
        for each in waiting.prefetch_related("members").order_by("created_at")
        if each.round and (pool := each.round.participant.version.design.pool)
        for agent in pool.agents
        if all(member.source != agent for member in each.members.all())
    ]


def add_film(study: Study, pending: Pending, report: Report, pictures: IO[bytes]) -> None:
    """The first film that is stored stays, so that nobody can pick among an agent's runs."""
    clip_set, human, agent = pending
    with developed(pictures) as film:
        if film.ticks > human.rules["seconds"] * TICKS_PER_SECOND:
            raise BuildError("Its film is longer than the round.")
        log = report.as_log(film.dropped) | {"agent_seed": pending.seed}
        inputs = Inputs(TICK * film.ticks, log=log)
        run = matched_run(human, inputs, agent, clip_set.simulated)
        run.fps = pending.fps
        film.mark(run)
        # Storing it would drop the set, when the cause may be this browser or a misspelt name.
        if Run.Flag.MOTIONLESS in run.flags:
            raise BuildError("It never moved. Does the build know an agent of this name?")
        try:
            with keeping_footage(run, film.webm, ".webm"):
                if not _is_still(pending, study):
                    raise _Overtaken
                run.save(force_insert=True)
                clip_set.members.create(source=agent, run=run)
                enqueue(BUILD, clip_set.pk, study.group)
        except _Overtaken:
            return


@transaction.atomic
def give_up(study: Study, pending: Pending) -> None:
    """The set is lost to this agent, as it is to any that fails, and the report says so."""
    if _is_still(pending, study):
        study.sets.filter(pk=pending.clip_set.pk).update(
            built=True, dropped_source=pending.agent, dropped_because="it could not be recorded"
        )


def _is_still(pending: Pending, study: Study) -> bool:
    """Another tab may have recorded it, or its player may have withdrawn."""
    study.lock()
    sets = study.sets.filter(pk=pending.clip_set.pk, built=False, dropped_because="")
    return sets.exclude(members__source=pending.agent).exists()
