"""Choosing one judge's pairs of any two sources, so as to even out what came before."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from replays.models import HUMAN
from studies.judging.balance import Candidate
from studies.pairs.partners import Setting, best_partners

# Two sources, in alphabetical order unless they stand for the left and the right.
Sources = tuple[str, str]
Pair = tuple[Candidate, Candidate]

HUMANS = (HUMAN, HUMAN)


def sources_of(pair: Pair) -> Sources:
    return pair[0].source, pair[1].source


def unordered(sources: Sources) -> Sources:
    return min(sources), max(sources)


class _Offer(NamedTuple):
    pair: Pair
    mismatch: int = 0


class Stock:
    """The clips that a judge can still be given. A set is used once, and so is a clip."""

    def __init__(
        self,
        candidates: Sequence[Candidate],
        judged: Mapping[Hashable, int],
        settings: Mapping[Hashable, Setting],
        rng: random.Random,
    ) -> None:
        """`settings` are those of the sets' humans, if humans may meet."""
        self._judged, self._settings = judged, settings
        self._sets: dict[Hashable, dict[str, Candidate]] = defaultdict(dict)
        # Shuffled, so that chance breaks ties.
        for each in rng.sample(candidates, len(candidates)):
            self._sets[each.clip_set][each.source] = each
        self._taken: set[Hashable] = set()
        self._rng = rng

    @property
    def sets(self) -> int:
        return len(self._sets)

    def has(self, sources: Sources) -> bool:
        return any(self._offers(sources))

    def take(self, sources: Sources) -> Pair | None:
        """The least judged pair of these sources, if there is any."""
        if not (offers := list(self._offers(sources))):
            return None
        pair = min(offers, key=self._cost).pair
        for each in pair:
            self._sets.pop(each.clip_set, None)
            self._taken.add(each.clip)
        return pair

    def _cost(self, offer: _Offer) -> tuple[int, int, float]:
        one, other = offer.pair
        times = self._judged.get(one.clip, 0) + self._judged.get(other.clip, 0)
        return offer.mismatch, times, self._rng.random()

    def _offers(self, sources: Sources) -> Iterator[_Offer]:
        return self._of_humans() if sources == HUMANS else self._of_a_set(sources)

    def _of_a_set(self, sources: Sources) -> Iterator[_Offer]:
        for clips in self._sets.values():
            one, other = map(clips.get, sources)
            if one and other and len({one.clip, other.clip} - self._taken) == 2:
                yield _Offer((one, other))

    def _of_humans(self) -> Iterator[_Offer]:
        humans = (clips[HUMAN] for clips in self._sets.values() if HUMAN in clips)
        unseen = {each.clip: each for each in humans if each.clip not in self._taken}
        fewest_first = sorted(unseen.values(), key=lambda each: self._judged.get(each.clip, 0))
        settings = {each: self._settings[each.clip_set] for each in fewest_first}
        for one, (other, mismatch) in best_partners(settings).items():
            yield _Offer((one, other), mismatch)


def choose_pairs(
    stock: Stock,
    allowed: Sequence[Sources],
    shown: Mapping[Sources, int],
    had: Sequence[Sources],
    count: int,
    rng: random.Random,
    wanted: Sequence[Sources] = (),
) -> list[Pair]:
    """Any that are `wanted`, and then the pairs of sources in turn, the least shown first.

    `had` is what this judge has so far. It is shorter than `count` if there are too few sets.
    """
    left, own, chosen = list(allowed), Counter(had), list[Pair]()
    met = Counter(source for sources in had for source in sources)
    owed = Counter(wanted)

    def cost(sources: Sources) -> tuple[float, ...]:
        # Two humans use up two sets, which must not cost the judge a trial.
        costs_a_trial = sources == HUMANS and stock.sets <= count - len(chosen)
        familiar = sum(met[source] for source in sources)
        evenness = own[sources], shown.get(sources, 0), familiar
        return costs_a_trial, owed[sources] < 1, *evenness, rng.random()

    while left and len(chosen) < count:
        sources = min(left, key=cost)
        if pair := stock.take(sources):
            chosen.append(pair)
            own[sources] += 1
            owed[sources] -= 1
            met.update(sources)
        else:
            left.remove(sources)
    return chosen


def with_sides(
    pairs: Sequence[Pair], shown: Mapping[Sources, int], rng: random.Random
) -> list[Pair]:
    """Each the way round that it has been shown less, or else that evens this judge's sides."""
    times, lead, placed = Counter(shown), Counter[str](), list[Pair]()

    def cost(pair: Pair) -> tuple[int, int, float]:
        return times[sources_of(pair)], lead[pair[0].source] - lead[pair[1].source], rng.random()

    for one, other in pairs:
        placed.append(pair := min((one, other), (other, one), key=cost))
        times[sources_of(pair)] += 1
        lead[pair[0].source] += 1
        lead[pair[1].source] -= 1
    return placed
