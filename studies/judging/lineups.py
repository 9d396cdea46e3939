"""Choosing one judge's lineups, and where each source stands in them."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from studies.judging.balance import Candidate, in_order

# Those of one set, by their ids.
Clips = dict[Hashable, Candidate]


class _Offer(NamedTuple):
    cost: tuple[int, int, float]
    clips: Clips


def choose_lineups(
    candidates: Sequence[Candidate],
    judged: Mapping[Hashable, int],
    sided: Mapping[tuple[str, int], int],
    count: int,
    rng: random.Random,
) -> list[list[Candidate]]:
    """The fullest sets, the least judged first, with each source where it has stood least.

    A clip that several sets share comes only once, as seeing it again would give it away.
    """
    sets: dict[Hashable, Clips] = defaultdict(dict)
    for each in rng.sample(candidates, len(candidates)):
        sets[each.clip_set][each.clip] = each
    placed = Counter({(source, side + 1): times for (source, side), times in sided.items()})

    def offer(clips: Clips) -> _Offer:
        times = sum(judged.get(clip, 0) for clip in clips)
        return _Offer((-len(clips), times, rng.random()), clips)

    def without(seen: Clips, each: _Offer) -> _Offer:
        if each.clips.keys().isdisjoint(seen):
            return each
        return offer({clip: each.clips[clip] for clip in each.clips if clip not in seen})

    left, lineups = [offer(clips) for clips in sets.values()], list[list[Candidate]]()
    while len(lineups) < count and (left := [each for each in left if len(each.clips) > 1]):
        best = min(left, key=attrgetter("cost")).clips
        lineups.append(lineup := in_order(list(best.values()), placed, rng))
        placed.update((each.source, at) for at, each in enumerate(lineup, 1))
        left = [without(best, each) for each in left]
    return rng.sample(lineups, len(lineups))
