"""Replaying a match that has ended: its score, and whether each browser showed that game."""

from collections.abc import Sequence
from uuid import UUID

from django.db import DatabaseError, transaction

from replays.games.registry import game_named
from replays.models import Run
from replays.runs import check_run, fill_in, matched_run
from replays.units import TICKS_PER_SECOND
from studies.design.live import Live
from studies.live.draw import blank_run
from studies.live.storing import REPORTED, as_far_as_all_go
from studies.models import Match, Seat


def check_match(match_id: UUID) -> None:
    """Checks its ended runs, and gives the team's score to its seats. It may be run again."""
    stored = Run.objects.filter(match_seat__match=match_id).select_related("level")
    runs = list(stored.order_by("seat"))
    keys = as_far_as_all_go([run.keys for run in runs])
    try:
        for run in runs:
            if run.state == Run.State.ENDED:
                _check(match_id, run, keys)
    except DatabaseError:
        # Unless someone in it has just withdrawn.
        if stored.exists():
            raise
    if score := next((run.score for run in runs if run.score), None):
        Seat.objects.filter(match=match_id).update(score=score)


def score_without_runs(match: Match, step: Live, keys: Sequence[str]) -> None:
    """For the pay of someone whose partner withdrew while they played. No key is stored."""
    run = blank_run(match, step, 0)
    played = matched_run(run, step.adapter.seated(run, keys), run.source)
    match.seats.update(score=played.score)


def _check(match_id: UUID, run: Run, keys: Sequence[str]) -> None:
    reported, log = run.log.pop(REPORTED, []), run.log
    fill_in(run, game_named(run.game).seated(run, keys))
    run.log |= log
    replayed = {(at + 1) * TICKS_PER_SECOND: each for at, each in enumerate(run.hashes)}
    if any(replayed.get(ticks, seen) != seen for ticks, seen in reported):
        run.flag(Run.Flag.UNVERIFIED)
        _flag_unverified(match_id, run.seat)
    check_run(run)


@transaction.atomic
def _flag_unverified(match_id: UUID, number: int) -> None:
    matches = Match.objects.select_for_update(no_key=True).filter(pk=match_id)
    for row in (*matches, *Seat.objects.filter(match=match_id, number=number)):
        row.flag(Seat.Flag.UNVERIFIED)
        row.save(update_fields=["flags"])
