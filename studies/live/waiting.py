"""The waiting room: who is in it, whom they may meet, and when they have waited enough."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, Q, QuerySet

from studies.design.live import Live
from studies.live.draw import Drawn, draw
from studies.live.turns import current_turn, live_step
from studies.models import Match, Participant, Phase, Recruit, Seat, Wait
from studies.models.live import ABSENT_AFTER
from studies.models.participants import LOST_THEIR_PLACE

# Waiting keeps a place in the quota, for which this is often enough.
SEEN_EVERY = timedelta(seconds=30)
# The limit, once nobody is left who could come.
LAST_ONE_SECONDS = 10
# On the whole site. With more, their keys could come late, which would spoil every match.
MOST_AGENTS = 60


class Room(NamedTuple):
    """What a waiting page is told. None of it depends on any coin."""

    waiting: int
    playing: int
    seconds_left: int


@transaction.atomic
def enter(participant: Participant, ordinal: int, now: datetime) -> bool:
    """False unless this turn is the one that they are at."""
    fresh = Participant.objects.filter(pk=participant.pk)
    if not fresh.lock():
        return False
    participant.refresh_from_db(fields=["position", "turned_away", "simulated"])
    step = participant.step
    turn = isinstance(step, Live) and not participant.has_ended and current_turn(participant, step)
    if not turn or turn.ordinal != ordinal:
        return False
    if not turn.seat:
        Wait.objects.get_or_create(participant=participant, defaults={"since": now})
    return True


@transaction.atomic
def stay(participant: Participant, now: datetime, in_view: bool) -> Wait | None:
    """None if they wait no longer."""
    row = Participant.objects.filter(pk=participant.pk)
    if not (row.lock() and (wait := Wait.objects.filter(participant=participant).first())):
        return None
    if wait.seen_at and timedelta() < now - wait.seen_at < ABSENT_AFTER:
        wait.seconds += (now - wait.seen_at).total_seconds()
    wait.seen_at = now if in_view else None
    wait.save(update_fields=["seconds", "seen_at"])
    row.filter(seen_at__lt=now - SEEN_EVERY).update(seen_at=now)
    return wait


def try_draw(participant: Participant, wait: Wait, now: datetime) -> list[Drawn]:
    """With whoever has waited longest, or alone past the limit. The caller must host these."""
    step = live_step(participant)
    if not step.is_a_test:
        may_begin = _has_room_for(step, now) or wait.seconds >= step.wait_seconds
        return draw([participant], now) if may_begin else []
    present = Wait.objects.present(now).filter(participant__in=_possible_partners(participant))
    for other in present.select_related("participant__version").order_by("since"):
        other.participant.phase = participant.phase
        # A pilot's design may have changed between their consents.
        if live_step(other.participant).model_dump() == step.model_dump():
            return draw([participant, other.participant], now)
    return draw([participant], now) if wait.seconds >= _limit(participant, now) else []


def room_of(participant: Participant, wait: Wait, now: datetime) -> Room:
    peers = _peers_of(participant)
    waiting = Wait.objects.present(now).filter(participant__in=peers)
    playing = Seat.objects.filter(match__in=Match.objects.running(now), participant__in=peers)
    left = max(0, round(_limit(participant, now) - wait.seconds))
    return Room(waiting.count(), playing.count(), left)


def _has_room_for(squad: Live, now: datetime) -> bool:
    playing = Seat.objects.filter(match__in=Match.objects.running(now), participant=None)
    return playing.count() + squad.seats - 1 <= MOST_AGENTS


def _peers_of(participant: Participant) -> QuerySet[Participant]:
    """Pilots meet only pilots, and scripts only scripts."""
    return participant.phase.participants.filter(
        pilot=participant.pilot, simulated=participant.simulated
    )


def _strangers_to(participant: Participant) -> QuerySet[Participant]:
    """Whatever the coin said, or a later wait could tell who an earlier partner was."""
    draws = participant.seats.values("match__draw")
    met = Seat.objects.filter(match__draw__in=draws, participant__isnull=False)
    others = _peers_of(participant).exclude(pk=participant.pk)
    return others.exclude(pk__in=met.values("participant"))


def _possible_partners(participant: Participant) -> QuerySet[Participant]:
    """Nobody's round is spent on someone who has lost their place, or never had one."""
    has_none = Q(recruit__standing=Recruit.Standing.INVENTED) | LOST_THEIR_PLACE
    placeless = participant.phase.participants.filter(has_none)
    others = _strangers_to(participant).exclude(has_none)
    return others.filter(~Exists(placeless.filter(pk=participant.pk)))


def _limit(participant: Participant, now: datetime) -> int:
    step = live_step(participant)
    limit = step.wait_seconds
    lets_people_in = Phase.objects.filter(
        pk=participant.phase_id, state__in=(Phase.State.OPEN, Phase.State.PILOT)
    )
    if not step.is_a_test or (not participant.simulated and lets_people_in.exists()):
        return limit
    under_way = participant.peers(now).filter(finished_at=None, pk__in=_strangers_to(participant))
    return limit if under_way.exists() else min(limit, LAST_ONE_SECONDS)
