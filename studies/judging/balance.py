"""Choosing one judge's clips, their order and their sides, so as to even out what came before."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy.optimize import linear_sum_assignment

IMPOSSIBLE = 1e9

T = TypeVar("T")


class Candidate(NamedTuple):
    member: int
    clip_set: Hashable
    clip: Hashable
    source: str


def choose(
    candidates: Sequence[Candidate], judged: Mapping[Hashable, int], count: int, rng: random.Random
) -> list[Candidate]:
    """An even mix of sources, one clip from a set, the least-judged clips first.

    It is shorter than `count` if there are too few sets.
    """
    unique = one_for_each_clip(candidates, rng)
    columns = {clip_set: at for at, clip_set in enumerate({each.clip_set for each in unique})}
    slots = _sources_for(min(count, len(columns)), unique, judged, rng)

    costs = {source: [IMPOSSIBLE] * len(columns) for source in {each.source for each in unique}}
    found = {}
    for each in unique:
        column = columns[each.clip_set]
        # Squared, so that a clip far behind goes before two that are a little behind.
        costs[each.source][column] = judged.get(each.clip, 0) ** 2
        found[each.source, column] = each
    matrix = np.array([costs[source] for source in slots]).reshape(len(slots), len(columns))
    pairs = [(slots[row], column) for row, column in _cheapest(matrix, rng)]
    return [found[pair] for pair in pairs if pair in found]


def one_for_each_clip(candidates: Sequence[Candidate], rng: random.Random) -> list[Candidate]:
    """A clip that several share stands for one of them, at random, so it cannot come up twice."""
    shuffled = sorted(candidates, key=lambda _: rng.random())
    return list({each.clip: each for each in shuffled}.values())


def in_order(
    chosen: Sequence[T],
    placed: Mapping[tuple[Any, int], int],
    rng: random.Random,
    kind: Callable[[T], Hashable] = attrgetter("source"),
) -> list[T]:
    """Puts each source, or other kind, where it has come least often. Positions count from 1."""
    size = len(chosen)
    costs = [[placed.get((kind(each), at + 1), 0) for each in chosen] for at in range(size)]
    return [chosen[column] for _, column in _cheapest(np.reshape(costs, (size, size)), rng)]


def sides(
    chosen: Sequence[Candidate], sided: Mapping[tuple[str, int], int], rng: random.Random
) -> list[int]:
    """The side of each pair's agent: half on each, and for each source the one it has had less."""
    lead = {each.source: sided.get((each.source, 0), 0) for each in chosen}
    lead = {source: first - sided.get((source, 1), 0) for source, first in lead.items()}
    # What putting each pair on side 0 would cost, given the earlier ones of its source.
    costs, earlier = [], Counter[str]()
    totals = Counter(each.source for each in chosen)
    for index in rng.sample(range(len(chosen)), len(chosen)):
        source = chosen[index].source
        cost = lead[source] + 2 * earlier[source] + 1 - totals[source]
        costs.append((cost + rng.uniform(-0.4, 0.4), index))
        earlier[source] += 1
    costs.sort()
    half = len(chosen) // 2
    if len(chosen) % 2 and costs[half][0] < 0:
        half += 1
    first = {index for _, index in costs[:half]}
    return [int(index not in first) for index in range(len(chosen))]


def _sources_for(
    count: int, unique: Sequence[Candidate], judged: Mapping[Hashable, int], rng: random.Random
) -> list[str]:
    """The sources in turn, the least judged first. One with no clips left misses its turn."""
    left = Counter(each.source for each in unique)
    exposure: Counter[str] = Counter()
    for each in unique:
        exposure[each.source] += judged.get(each.clip, 0)
    sources = sorted(left, key=lambda source: (exposure[source], rng.random()))
    return [source for turn in range(count) for source in sources if turn < left[source]][:count]


def _cheapest(costs: np.ndarray, rng: random.Random) -> list[tuple[int, int]]:
    """A column for each row. Chance only breaks ties: all of it adds up to less than 1."""
    chance = np.random.default_rng(rng.getrandbits(64)).random(costs.shape) / (len(costs) + 1)
    rows, columns = linear_sum_assignment(costs + chance)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))
