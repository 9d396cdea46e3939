"""The toss of the coin, and the matches that it makes."""

import secrets
import uuid
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count

from replays.games.interface import MAX_SEED, Setup
from replays.live.terms import lag_ticks, on_the_beat
from replays.models import HUMAN, Run
from replays.runs import new_run, store_level
from studies.design.live import Live
from studies.live.turns import current_turn, live_step
from studies.models import Match, Participant, Round, Seat, Wait

# Pages are told at a fixed time after the draw, so that what it had to do cannot be timed.
TOLD_AFTER = timedelta(seconds=1.5)
COUNTDOWN = timedelta(seconds=7)
# No page can have this name, so the socket of ordinary runs adds nothing to a match's.
REFEREE = "(referee)"

# The system's, which nobody can predict from earlier draws.
chance = secrets.SystemRandom()


class Drawn(NamedTuple):
    match: Match
    step: Live
    # By number.
    seats: list[Seat]


def toss() -> bool:
    """Whether the two play together."""
    return chance.random() < 0.5


@transaction.atomic
def draw(people: Sequence[Participant], now: datetime) -> list[Drawn]:
    """Two people play together, or each with an agent. One alone gets an agent, or a squad.

    Nothing comes of it if another process has just drawn one of them.
    """
    rows = Participant.objects.filter(pk__in=[person.pk for person in people])
    rows.lock()
    waits = Wait.objects.present(now).filter(participant__in=people)
    waited = dict(waits.values_list("participant", "seconds"))
    if len(waited) < len(people):
        return []
    first, step = people[0], live_step(people[0])
    first.study.lock()
    waits.delete()
    rows.update(seen_at=now)

    setup, randomised = _least_seen(step, people), len(people) > 1
    alike = {
        "step": step.name,
        "draw": uuid.uuid4(),
        "randomised": randomised,
        "pilot": first.pilot,
        "simulated": first.simulated,
        "level": setup.level.name,
        "seed": chance.randint(0, MAX_SEED),
        "drawn_at": now,
        "heartbeat_at": now,
        "starts_at": on_the_beat(now + TOLD_AFTER + COUNTDOWN),
    }
    drawn = []
    for team in [people] if randomised and toss() else [[person] for person in people]:
        match = first.phase.matches.create(**alike)
        players: list[Participant | str] = [*team]
        if free := step.seats - len(team):
            players += [_least_used(step, match)] * free
        chance.shuffle(players)
        seats = [_seat(match, step, players, number, waited) for number in range(len(players))]
        drawn.append(Drawn(match, step, seats))
    return drawn


def blank_run(match: Match, step: Live, seat: int) -> Run:
    """Not saved. It needs no stored run, which a partner's withdrawal may take away."""
    setup = next(each for each in step.setups if each.level.name == match.level)
    run = new_run(step.adapter, setup, match.seed)
    run.seat = seat
    return run


def _least_seen(step: Live, people: Sequence[Participant]) -> Setup:
    played = Seat.objects.filter(participant__in=people).values_list("match__level", flat=True)
    seen = Counter(played)
    return min(step.setups, key=lambda setup: (seen[setup.level.name], chance.random()))


def _least_used(step: Live, match: Match) -> str:
    """Someone alone tests nothing, and so is spared the control."""
    agents = [name for name in step.agents if match.randomised or name != step.control]
    alike = match.phase.matches.exclude(state=Match.State.VOID).filter(
        pilot=match.pilot, simulated=match.simulated, randomised=match.randomised
    )
    sources = Seat.objects.filter(match__in=alike, participant=None).order_by()
    used = Counter(dict(sources.values_list("source").annotate(Count("pk"))))
    return min(agents, key=lambda name: (used[name], chance.random()))


def _seat(
    match: Match,
    step: Live,
    players: Sequence[Participant | str],
    number: int,
    waited: dict[uuid.UUID, float],
) -> Seat:
    player, sources = (
        players[number],
        [each if isinstance(each, str) else HUMAN for each in players],
    )
    source = sources.pop(number)
    partner = HUMAN if HUMAN in sources else sources[0]
    run = blank_run(match, step, number)
    run.level, run.source, run.tab, run.batches = store_level(run.level), source, REFEREE, 1
    run.simulated = match.simulated and source == HUMAN
    if partner != HUMAN:
        # So that other agents can later take this seat, beside the same partner.
        run.log = {"partner": partner, "lag_ticks": lag_ticks(step.delay_ms)}
    run.save(force_insert=True)

    seat = Seat(match=match, number=number, source=source, partner_source=partner, run=run)
    if isinstance(player, Participant):
        turn = current_turn(player, step)
        assert turn
        seat.participant, seat.seconds_waited = player, waited[player.pk]
        seat.round_number, seat.replacement = turn.round_number, turn.replacement
        player.rounds.create(
            step=step.name,
            number=turn.round_number,
            replacement=turn.replacement,
            challenge=step.setups[0].challenge,
            order="shuffled",
            purpose=Round.Purpose.SCORED,
            run=run,
        )
    seat.save()
    return seat
