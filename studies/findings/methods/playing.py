"""What the players played, and which of their runs count."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, F, Q, QuerySet

from replays.models import Run
from studies.counted import analysed_members, analysed_runs, counted_participants
from studies.design.live import Live
from studies.design.playing import Playing
from studies.findings.methods.steps import in_conditions, taken
from studies.findings.methods.words import count, counts, listed
from studies.findings.play import players_rounds, runs_left_out
from studies.models import Match, Round, Seat, Study
from studies.playing.verification import steps_played, unverifiable


def sentences(study: Study) -> Iterator[str]:
    rounds = players_rounds(study)
    played = rounds.filter(run__state=Run.State.CHECKED).exclude(purpose=Round.Purpose.PRACTICE)
    # A seat outlives a run that its partner's withdrawal erased.
    seats = Seat.objects.filter(
        participant__in=counted_participants(study), match__state=Match.State.OVER
    )
    rows: dict[str, QuerySet[Any]] = {"run": played.filter(run__match_seat=None)}
    if study.design.live_step:
        rows["round"] = seats.annotate(step=F("match__step"))
    steps = [
        f"In {counts(each, noun)} each, {count(len(each), 'player')} played {step}."
        for noun, theirs in rows.items()
        for step, each in taken(study, "play", theirs, "participant", described).items()
    ]
    yield from steps
    if steps:
        analysis = "The analysis of scores and paths" if study.design.live else "The analysis"
        left_out = runs_left_out(study)
        kept = rounds.count() - sum(number for _, number in left_out)
        yield from dict.fromkeys(_from_the_games(study, played))
        if (squad := study.design.squad) and seats.exists():
            yield from _of_the_allies(squad, seats)
        recorded = unverifiable(study, played)
        if not recorded.exists():
            yield f"{analysis} has {count(kept, 'run')} that replay had verified."
        else:
            number = recorded.filter(run__in=analysed_runs(study)).count()
            yield f"{analysis} has {count(kept, 'run')}. {_unverified(number, kept)}"
        if left_out:
            yield f"It leaves out {'; '.join(f'{number} {why}' for why, number in left_out)}."


def _from_the_games(study: Study, played: QuerySet[Round]) -> Iterator[str]:
    members = analysed_members(study).values("run")
    runs = Run.objects.filter(Q(pk__in=played.values("run")) | Q(pk__in=members))
    for step in steps_played(study, played):
        yield from step.adapter.task_in_words(step)
        yield from step.adapter.in_methods(step)
        yield from step.adapter.of_runs_in_methods(runs.filter(game=step.adapter.name))


def _of_the_allies(squad: Live, seats: QuerySet[Seat]) -> Iterator[str]:
    played = seats.order_by("partner_source").values_list("partner_source").annotate(Count("pk"))
    allies = listed(f"{name} in {count(rounds, 'round')}" for name, rounds in played)
    yield (
        f"A player had a seat at random, and was told that the {squad.seats - 1} allies were "
        f"computer players. All allies in a round were the same agent: {allies}."
    )
    yield f"Each seat's keys reached the others after a fixed delay of {squad.delay_ms} ms."
    if flagged := seats.exclude(match__flags=[]).count():
        yield (
            f"In {count(flagged, 'round')} the player or an ally was flagged, as for late keys, "
            "and no clip is made of such a round."
        )


def _unverified(number: int, of: int) -> str:
    if number == of:
        return "Runs of this game cannot be verified by replay, and were taken as recorded."
    return f"Replay verified {of - number}, and {number} could only be taken as recorded."


def described(step: Playing) -> str:
    order = f", in {' or '.join(step.order)} order" if step.rounds > 1 else ""
    calibration = ", the first being calibration" if step.calibration else ""
    where = in_conditions(step.only)
    challenge, length = step.setups[0].challenge, step.adapter.described(step)
    return f"“{challenge}” ({length}){where}{order}{calibration}"
