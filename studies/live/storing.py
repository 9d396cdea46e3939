"""Committing what the referee has sealed, and ending a match: played out, or void."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from jobs.queue import enqueue
from jobs.registry import QUICK, regularly_on
from replays.batches import save_growth
from replays.live.conduct import Conduct, Flag
from replays.live.keeping import DEAD_AFTER_SECONDS, Progress, Stored
from replays.models import LEAST_FPS, Run
from studies.live.draw import REFEREE
from studies.models import Match, Seat

CHECK_MATCH = "check-match"
# In a run's log until it is checked: the hashes that its browser reported.
REPORTED = "reported"
# A run gets only those of its own seat, since its player can download it.
AS_RUN_FLAGS: dict[str, str] = {
    Flag.LATE: Run.Flag.LAGGING,
    Flag.IDLE: Run.Flag.MOTIONLESS,
    Flag.HIDDEN: Run.Flag.HIDDEN,
    Flag.FAILED: Run.Flag.FAILED,
    Seat.Flag.SLOW: Run.Flag.SLOW,
}
CUT_OFF = Run.Flag.RELOADED


class Report(NamedTuple):
    match_id: UUID
    progress: Progress


@transaction.atomic
def store(reports: Sequence[Report]) -> list[list[int] | None]:
    """For each, the seats whose players have been erased. None if the match is void or gone."""
    now = timezone.now()
    rows = Match.objects.filter(pk__in=[report.match_id for report in reports])
    states = dict(_locked(rows).values_list("pk", "state"))
    runs: dict[UUID, dict[int, UUID | None]] = defaultdict(dict)
    for match_id, number, run_id in Seat.objects.filter(match__in=states).values_list(
        "match", "number", "run"
    ):
        runs[match_id][number] = run_id

    playing = {id: progress for id, progress in reports if states.get(id) == Match.State.PLAYING}
    Match.objects.filter(pk__in=playing).update(heartbeat_at=now)
    save_growth(
        [
            Run(pk=run_id, tab=REFEREE, batches=1, keys=progress.keys[number])
            for match_id, progress in playing.items()
            for number, run_id in runs[match_id].items()
            if run_id
        ]
    )
    for match_id, progress in playing.items():
        if progress.state != "playing":
            _end(match_id, progress.state, progress.conduct, now)
    return [
        [number for number, _ in enumerate(progress.keys) if number not in runs[match_id]]
        if states.get(match_id, Match.State.VOID) != Match.State.VOID
        else None
        for match_id, progress in reports
    ]


def look(match_id: UUID) -> Stored:
    """For a page whose host is silent."""
    now, row = timezone.now(), Match.objects.filter(pk=match_id)
    void(row.filter(heartbeat_at__lt=now - timedelta(seconds=DEAD_AFTER_SECONDS)), now)
    match row.values_list("state", flat=True).first():
        case Match.State.PLAYING:
            return Stored("playing")
        case Match.State.OVER:
            runs = Run.objects.filter(match_seat__match=match_id).order_by("seat")
            return Stored("over", as_far_as_all_go(runs.values_list("keys", flat=True)))
    return Stored("void")


def as_far_as_all_go(keys: Sequence[str] | QuerySet[Run, str]) -> list[str]:
    """Checking a run drops the keys that came after its game was decided."""
    ticks = min(map(len, keys), default=0)
    return [each[:ticks] for each in keys]


@regularly_on(QUICK)
def void_orphans(now: datetime) -> None:
    """Those to which nobody has come back."""
    void(Match.objects.orphaned(now), now)


def void(matches: QuerySet[Match], now: datetime) -> None:
    """Those of them that are still playing. Their runs keep what was committed."""
    playing = matches.filter(state=Match.State.PLAYING)
    if playing.exists():
        with transaction.atomic():
            for match_id in _locked(playing).values_list("pk", flat=True):
                _end(match_id, Match.State.VOID, (), now)


def _locked(matches: QuerySet[Match]) -> QuerySet[Match]:
    return matches.select_for_update(of=["self"], no_key=True).order_by("pk")


def _end(match_id: UUID, state: str, conduct: Sequence[Conduct], now: datetime) -> None:
    match = Match.objects.select_related("phase__study").get(pk=match_id)
    # Once a host is lost, nobody's silence is their own.
    conduct = [*map(_with_its_pace, conduct)] if state == Match.State.OVER else ()
    match.state, match.ended_at = state, now
    match.flag(*(flag for each in conduct for flag in each.flags))
    match.save(update_fields=["state", "ended_at", "flags"])
    for seat in match.seats.select_related("run"):
        if conduct:
            _note(seat, conduct[seat.number])
        if run := seat.run:
            run.state = Run.State.ENDED
            run.flag(*[] if conduct else [CUT_OFF])
            run.save(update_fields=["state", "flags", "device", "fps", "log", "problem"])
    enqueue(CHECK_MATCH, match.pk, match.phase.study.group)


def _with_its_pace(conduct: Conduct) -> Conduct:
    """An agent has no frame rate."""
    if conduct.fps is None or conduct.fps >= LEAST_FPS:
        return conduct
    return conduct._replace(flags=conduct.flags | {Seat.Flag.SLOW})


def _note(seat: Seat, conduct: Conduct) -> None:
    seat.flags, seat.problem = sorted(map(str, conduct.flags)), conduct.problem
    seat.late_ticks, seat.round_trip_ms = conduct.late_ticks, conduct.round_trip_ms
    seat.save(update_fields=["flags", "problem", "late_ticks", "round_trip_ms"])
    if run := seat.run:
        run.flag(*(AS_RUN_FLAGS.get(flag, CUT_OFF) for flag in conduct.flags))
        run.device, run.fps = conduct.device, conduct.fps
        run.log |= {REPORTED: sorted(conduct.hashes.items())}
        if Flag.FAILED in conduct.flags:
            run.problem = "The browser reported that the game's script threw an error."
