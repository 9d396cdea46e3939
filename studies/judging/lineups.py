"""Choosing one judge's lineups, and where each source stands in them."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from statistics import fmean

from studies.judging.balance import Candidate, in_order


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
    for each in rng.sample(candidates, len(candidates)):
        sets[each.clip_set].append(each)
    placed = Counter({(source, side + 1): times for (source, side), times in sided.items()})
    left, lineups = list(sets.values()), list[list[Candidate]]()

    def cost(clips: list[Candidate]) -> tuple[int, float, float]:
        return -len(clips), fmean(judged.get(each.clip, 0) for each in clips), rng.random()

    while len(lineups) < count and (left := [clips for clips in left if len(clips) > 1]):
        lineups.append(lineup := in_order(min(left, key=cost), placed, rng))
        placed.update((each.source, at) for at, each in enumerate(lineup, 1))
        seen = {each.clip for each in lineup}
        left = [[each for each in clips if each.clip not in seen] for clips in left]
    return rng.sample(lineups, len(lineups))
