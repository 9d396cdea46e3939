"""Giving a judge their trials."""

import random
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID, uuid4

from replays.models import HUMAN
from studies.database.inserting import insert_like
from studies.design.judging import Judging
from studies.judging import balance
from studies.judging.adaptive import most_telling, wins_so_far
from studies.judging.balance import Candidate
from studies.judging.candidates import candidates_for, open_to, settings_in_pool
from studies.judging.exposure import Exposure, exposure, pair_exposure, pairs_shown
from studies.judging.lineups import choose_lineups
from studies.judging.pairing import Sources, Stock, choose_pairs, sources_of, unordered, with_sides
from studies.judging.peers import Peers
from studies.models import Participant, Showing, Trial


def assign_trials(judge: Participant, step: Judging, now: datetime) -> list[UUID] | None:
    """The ids of all of a step's trials. None while the clips for them are still being made."""
    judge.study.lock()
    candidates, pool = candidates_for(judge), judge.version.design.pool
    assert pool
    needed = step.sets_needed(pool.sources)
    if len({each.clip_set for each in candidates}) < needed and _has_to_wait(judge, needed):
        return None
    trials = assign_from(candidates, judge, step, now, random.Random())
    if trials or judge.trials.exists():
        return trials
    # Only someone who has seen nothing waits, and only for a pool that can still grow or be mended.
    is_final = judge.study.pool_is_frozen and not judge.study.sets.kept().with_a_lost_clip()
    return [] if is_final else None


def _has_to_wait(judge: Participant, needed: int) -> bool:
    sets = open_to(judge)
    at_hand = sets.ready()[:needed].count()
    return at_hand < needed and at_hand < sets.count()


def assign_from(
    candidates: list[Candidate],
    judge: Participant,
    step: Judging,
    now: datetime,
    rng: random.Random,
    replacing: int | None = None,
) -> list[UUID]:
    """`replacing` is the number of a vacancy. Without it, the judge has no trial in this step."""
    if step.sources:
        candidates = [each for each in candidates if each.source in step.sources]
    if not candidates:
        return []

    peers = Peers(judge, step.name, now)
    before = exposure(peers)
    shown: Sequence[Sequence[Candidate]]
    if is_source_by_source(step):
        shown = _source_by_source(candidates, step, before, rng)
    elif step.clips == "all":
        shown = choose_lineups(candidates, before.clips, before.sides, step.trials, rng)
    else:
        settings = settings_in_pool(judge) if "human-human" in step.pair_kinds else {}
        stock = Stock(candidates, before.clips, settings, rng)
        had = _pairs_given(judge, step) if replacing else []
        shown = _any_pairs(stock, [each.source for each in candidates], had, peers, step, rng)
    return _store(shown, judge, step, rng, first=replacing or 1)


def is_source_by_source(step: Judging) -> bool:
    """Whether each trial is about one source: alone, or beside the human of its set."""
    return step.clips == 1 or ([*step.pair_kinds] == ["human-agent"] and not step.is_adaptive)


def _source_by_source(
    candidates: list[Candidate], step: Judging, before: Exposure, rng: random.Random
) -> list[list[Candidate]]:
    humans = {each.clip_set: each for each in candidates if each.source == HUMAN}
    if step.clips == 2:
        candidates = [
            each for each in candidates if each.source != HUMAN and each.clip_set in humans
        ]
    if not candidates:
        return []
    chosen = balance.choose(candidates, before.clips, step.trials, rng)
    chosen = balance.in_order(chosen, before.positions, rng)
    shown = [[each] for each in chosen]
    if step.clips == 2:
        agent_sides = balance.sides(chosen, before.sides, rng)
        for clips, side in zip(shown, agent_sides, strict=True):
            clips.insert(1 - side, humans[clips[0].clip_set])
    return shown


def _pairs_given(judge: Participant, step: Judging) -> list[Sources]:
    own = pairs_shown(step.name, Participant.objects.filter(pk=judge.pk))
    return [unordered((left, right)) for left, right, _ in own]


def _any_pairs(
    stock: Stock,
    sources: list[str],
    had: list[Sources],
    peers: Peers,
    step: Judging,
    rng: random.Random,
) -> Sequence[Sequence[Candidate]]:
    before = pair_exposure(peers)
    allowed, wanted = [each for each in step.source_pairs(sources) if stock.has(each)], []
    if step.is_adaptive:
        fresh = [each for each in allowed if each not in had]
        wanted = most_telling(fresh or allowed, wins_so_far(peers), before.pairs, step.trials, rng)
    chosen = choose_pairs(stock, allowed, before.pairs, had, step.trials, rng, wanted)
    chosen = balance.in_order(chosen, before.positions, rng, kind=sources_of)
    return with_sides(chosen, before.sides, rng)


def _store(
    shown: Sequence[Sequence[Candidate]],
    judge: Participant,
    step: Judging,
    rng: random.Random,
    first: int,
) -> list[UUID]:
    checked = rng.sample(range(len(shown)), min(step.attention_checks, len(shown)))
    ids = [uuid4() for _ in shown]
    trials = [
        {"id": pk, "number": first + at, "instructed": rng.randint(1, 5) if at in checked else None}
        for at, pk in enumerate(ids)
    ]
    showings = [
        {"id": uuid4(), "trial_id": pk, "member_id": each.member, "side": side}
        for pk, clips in zip(ids, shown, strict=True)
        for side, each in enumerate(clips)
    ]
    insert_like(Trial(judge=judge, step=step.name, kind=step.trial, practice=step.practice), trials)
    insert_like(Showing(), showings)
    return ids
