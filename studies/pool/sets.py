from django.db import transaction
from django.db.models import Q

from jobs.queue import enqueue
from replays.clips import order_clip
from replays.footage import storing_films
from replays.games import GameError
from replays.games.interface import POINTS, Inputs
from replays.games.registry import game_named
from replays.models import HUMAN, Run
from replays.overlays import Overlays
from replays.runs import matched_run, store_level
from replays.units import TICKS_PER_SECOND
from studies.design.pool import Pool
from studies.models import ClipSet, Match, Round, Seat
from studies.pool.encoder import encoder_of

BUILD = "build-set"


def offer(round: Round) -> ClipSet | None:
    """Takes a checked run into the pool, if it is eligible and there is room."""
    player, run = round.participant, round.run
    study, pool = player.study, player.version.design.pool
    # Asked first without the lock, which a worker that yields to a crowd is slow to give back.
    if not pool or run.flags or round.purpose != Round.Purpose.SCORED or not _fits(round, pool):
        return None
    if not _can_be_matched(run):
        return None
    with transaction.atomic():
        study.lock()
        if not _fits(round, pool):
            return None
        clip_set = study.sets.create(
            round=round, challenge=round.challenge, simulated=run.simulated, pilot=player.pilot
        )
        enqueue(BUILD, clip_set.pk, study.group)
    return clip_set


def _can_be_matched(run: Run) -> bool:
    """Of a match, only a run beside an agent that played to the end.

    The set's agents get that same partner. A person cannot be had again, so a clip with a human
    partner would give its source away.
    """
    unfit = Q(partner_source=HUMAN) | ~Q(match__flags=[]) | ~Q(match__state=Match.State.OVER)
    return not Seat.objects.filter(unfit, run=run).exists()


def _fits(round: Round, pool: Pool) -> bool:
    player, study = round.participant, round.participant.study
    if study.pool_is_frozen or study.sets.filter(round=round).exists():
        return False
    # Dropped sets use up the player's share too: a failure is never rolled again.
    if study.sets.filter(round__participant=player).count() >= pool.sets_per_player:
        return False
    return not (player.counted and pool.sets and study.sets.counted().kept().count() >= pool.sets)


def build(clip_set: ClipSet) -> None:
    """Has each agent play the set's level and seed, and orders a clip of every run."""
    if clip_set.built or not (clip_set.round or clip_set.setup):
        return
    lead, pool = clip_set.run_to_match, _pool_of(clip_set)
    game, humans = game_named(lead.game), [lead] if clip_set.round else []
    # The agents of a filmed run play in a researcher's browser, and come as recorded ones do.
    filmed, agents = (pool.agents, []) if game.is_filmed(lead) else ([], pool.agents)
    if clip_set.members.count() < len(pool.recorded) + len(filmed):
        return
    # An agent that is missing here, or whose model is, has not played badly, and nothing may be
    # judged under its name. The job fails, and can be retried.
    for name in agents:
        game.check_sound(name)
    lead.level = store_level(lead.level)
    played: dict[Run, Inputs] = {}
    failure = None
    for name in agents:
        try:
            inputs = game.play(name, lead, lead.seed)
        except GameError as error:
            failure = (name, str(error))
            break
        played[matched_run(lead, inputs, name)] = inputs

    with storing_films(played.values()) as attach, transaction.atomic():
        clip_set.study.lock()
        unbuilt = ClipSet.objects.select_for_update().filter(pk=clip_set.pk, built=False)
        if not (current := unbuilt.first()):
            return
        runs = [*humans, *(member.run for member in current.members.all() if member.run)]
        for run in played:
            run.simulated = current.simulated
        runs += Run.objects.bulk_create(played)
        for run, inputs in played.items():
            attach(run, inputs)
        for run in runs:
            current.members.get_or_create(source=run.source, run=run)
        if failure := failure or _ineligible(runs, pool):
            current.dropped_source, current.dropped_because = failure
        else:
            _order_clips(current, runs, pool)
            if current.round:
                current.members.filter(source=HUMAN).update(
                    player=str(current.round.participant_id)
                )
        current.built = True
        current.save()


def _pool_of(clip_set: ClipSet) -> Pool:
    """A study's own player stays with the version of the design that they saw."""
    player = clip_set.round.participant if clip_set.round else None
    is_own = player and player.phase.study_id == clip_set.study_id
    pool = (player.version if player and is_own else clip_set.study).design.pool
    assert pool
    return pool


def _ineligible(runs: list[Run], pool: Pool) -> tuple[str, str] | None:
    """The same rules for every source. Gives the first that fails, and why."""
    for run in runs:
        if run.flags:
            return run.source, f"the run was {' and '.join(run.flags)}"
        if len(run.keys) < (pool.start + pool.shortest) * TICKS_PER_SECOND:
            return run.source, f"the run was too short for a clip of {pool.shortest} s"
        # The control is meant to stand out, and would otherwise cost nearly every set.
        is_matched = pool.match_score and run.source not in (HUMAN, pool.control)
        if is_matched and (mismatch := _mismatch(run, runs[0], pool.match_score or 0)):
            return run.source, mismatch
    return None


def _mismatch(run: Run, human: Run, within: float) -> str | None:
    if not (scores := game_named(run.game).scores):
        return None
    if not (run.score and human.score):
        return "its score could not be matched, as it or the human has none"
    if abs(run.score[scores[0]] - human.score[scores[0]]) <= within + 1e-9:
        return None
    what = "points were" if scores == POINTS else "collection was"
    return f"its {what} not within {within:g} of the human's"


def _order_clips(clip_set: ClipSet, runs: list[Run], pool: Pool) -> None:
    start, end = pool.start * TICKS_PER_SECOND, min(len(run.keys) for run in runs)
    if pool.seconds:
        end = min(end, start + pool.seconds * TICKS_PER_SECOND)
    overlays = Overlays(**pool.show.model_dump())
    encoder = encoder_of(clip_set.study, runs[0].game)
    for run in runs:
        clip = order_clip(run, start, end, overlays, clip_set.study.group, encoder)
        clip_set.members.filter(run=run).update(clip=clip)
