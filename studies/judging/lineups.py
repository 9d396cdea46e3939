"""Choosing one judge's lineups, and where each source stands in them."""

import heapq
import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from studies.judging.balance import Candidate, in_order, one_for_each_clip


class _Offer(NamedTuple):
    """The best one sorts first."""

    cost: tuple[int, int, float]
    members: list[Candidate]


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
    sets: dict[Hashable, list[Candidate]] = defaultdict(list)
    for each in candidates:
        sets[each.clip_set].append(each)
    placed = Counter({(source, side + 1): times for (source, side), times in sided.items()})

    def offer(members: list[Candidate]) -> _Offer:
        times = {each.clip: judged.get(each.clip, 0) for each in members}
        return _Offer((-len(times), sum(times.values()), rng.random()), members)

    offers, seen = sorted(map(offer, sets.values())), set[Hashable]()
    lineups: list[list[Candidate]] = []
    while offers and len(lineups) < count:
        members = heapq.heappop(offers).members
        unseen = [each for each in members if each.clip not in seen]
        if len(unseen) < len(members):
            heapq.heappush(offers, offer(unseen))
        elif len(distinct := one_for_each_clip(members, rng)) > 1:
            lineups.append(lineup := in_order(distinct, placed, rng))
            placed.update((each.source, at) for at, each in enumerate(lineup, 1))
            seen.update(each.clip for each in lineup)
    return rng.sample(lineups, len(lineups))
