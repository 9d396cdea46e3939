"""Committing a round's keys."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from jobs.queue import enqueue
from replays.batches import MARKS, Batch, Reason, Refused, append, locked_runs, save_growth
from replays.games.registry import games
from replays.models import Clip, Run
from studies.models import ClipSet, Match, Participant, Round

CHECK, JOIN_FILM = "check-run", "join-film"


class Delivery(NamedTuple):
    run_id: UUID
    batch: Batch
    arrived_at: datetime


@transaction.atomic
def take_batches(deliveries: Sequence[Delivery]) -> list[Reason | None]:
    """For each delivery, why it was refused, if it was."""
    runs = locked_runs({each.run_id for each in deliveries})
    honest = {run.pk for run in runs.values() if not run.simulated}
    grown: set[Run] = set()
    marked: set[Run] = set()
    reasons: list[Reason | None] = []
    for run_id, batch, arrived_at in deliveries:
        try:
            if run_id not in runs:
                # Its player has withdrawn.
                raise Refused("over")
            if append(runs[run_id], batch, arrived_at):
                grown.add(runs[run_id])
                if batch.flags or batch.is_last:
                    marked.add(runs[run_id])
            reasons.append(None)
        except Refused as refusal:
            reasons.append(refusal.reason)
    save_growth(grown)

    for run in marked:
        run.save(update_fields=MARKS)
        if run.simulated and run.pk in honest:
            mark_simulated(run.round.participant)
    if ended := [run.pk for run in marked if run.state == Run.State.ENDED]:
        rounds = Round.objects.filter(run__in=ended).select_related("participant__phase__study")
        for round in rounds:
            _enqueue_check(runs[round.run_id], round)
    return reasons


def abandon(round: Round) -> None:
    """Keeps what arrived of a run whose page is gone."""
    run = Run.objects.select_for_update().get(pk=round.run_id)
    if run.state == Run.State.OPEN and run.batches:
        run.state = Run.State.ENDED
        run.flag(Run.Flag.RELOADED)
        run.save()
        _enqueue_check(run, round)


def _enqueue_check(run: Run, round: Round) -> None:
    """A filmed run is checked once its film has come too."""
    is_filmed = run.game in games() and games()[run.game].is_filmed(run)
    enqueue(JOIN_FILM if is_filmed else CHECK, run.pk, round.participant.study.group)


def mark_simulated(participant: Participant) -> None:
    """One scripted run puts all that came from this participant in doubt."""
    Participant.objects.filter(pk=participant.pk).update(simulated=True)
    Match.objects.filter(seats__participant=participant).update(simulated=True)
    Run.objects.filter(round__participant=participant).update(simulated=True)
    Clip.objects.filter(run__round__participant=participant).update(simulated=True)
    ClipSet.objects.filter(round__participant=participant).update(simulated=True)
