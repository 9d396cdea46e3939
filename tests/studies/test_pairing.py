"""Pairs of any two sources, and lineups, come out even."""

import random
from collections import Counter
from itertools import combinations

from studies.judging.adaptive import most_telling
from studies.judging.balance import Candidate
from studies.judging.lineups import choose_lineups
from studies.judging.pairing import Stock, choose_pairs, sources_of, unordered, with_sides
from studies.pairs.partners import Setting, best_partners, doubts_about

SOURCES = ("a", "b", "c", "human")
HUMANS = ("human", "human")
ALLOWED = [*combinations(SOURCES, 2), HUMANS]


def pool(sets):
    return [Candidate(0, at, (at, source), source) for at in range(sets) for source in SOURCES]


def settings(sets):
    """Each player has two sets, on two levels."""
    return {at: Setting(f"p{at // 2}", "houses", at % 2, 300, 1) for at in range(sets)}


def spread(counts):
    return max(counts.values()) - min(counts.values())


def test_pairs_of_sources_their_sides_and_the_clips_are_even():
    rng, judged, shown, sides = random.Random(1), Counter(), Counter(), Counter()
    for _ in range(56):
        stock = Stock(pool(12), judged, settings(12), rng)
        pairs = with_sides(choose_pairs(stock, ALLOWED, shown, [], 5, rng), sides, rng)
        assert len({unordered(sources_of(pair)) for pair in pairs}) == 5
        used = [key for pair in pairs for key in {each.clip_set for each in pair}]
        assert len(used) == len(set(used))
        for one, other in pairs:
            if one.source == other.source:
                assert one.clip_set % 2 == other.clip_set % 2
                assert one.clip_set // 2 != other.clip_set // 2
            else:
                assert one.clip_set == other.clip_set
        judged.update(each.clip for pair in pairs for each in pair)
        shown.update(unordered(sources_of(pair)) for pair in pairs)
        sides.update(map(sources_of, pairs))
    assert shown == dict.fromkeys(ALLOWED, 40)
    assert {times for pair, times in sides.items() if pair != HUMANS} == {20}
    for source in SOURCES:
        assert spread({at: judged[at, source] for at in range(12)}) <= 3


def test_two_humans_never_cost_a_judge_a_trial():
    rng, shown = random.Random(1), dict.fromkeys(ALLOWED[:-1], 9)
    for sets, meet in (3, False), (4, True):
        pairs = choose_pairs(Stock(pool(sets), {}, settings(sets), rng), ALLOWED, shown, [], 3, rng)
        assert (len(pairs), HUMANS in map(sources_of, pairs)) == (3, meet)


def test_a_clip_that_sets_share_comes_once():
    rng = random.Random(1)
    clips = [each._replace(clip="same") if each.source == "a" else each for each in pool(4)]
    assert len(choose_pairs(Stock(clips, {}, {}, rng), [("a", "b")], {}, [], 3, rng)) == 1
    assert sorted(map(len, choose_lineups(clips, {}, {}, 3, rng))) == [3, 3, 4]


def test_lineups_even_out_the_sets_and_where_each_source_stands():
    rng, judged, sided = random.Random(1), Counter(), Counter()
    for _ in range(20):
        for lineup in choose_lineups(pool(10), judged, sided, 3, rng):
            assert len({each.clip_set for each in lineup}) == 1
            judged.update(each.clip for each in lineup)
            sided.update((each.source, side) for side, each in enumerate(lineup))
    assert (len(judged), spread(judged)) == (40, 0)
    assert len(sided) == 16 and spread(sided) <= 2


def test_the_audit_says_what_sets_two_humans_apart():
    alike = Setting("p1", "houses", "house-01", 300, 1)
    clips = {1: alike, 2: alike._replace(player="p2"), 3: alike._replace(challenge="hunt")}
    assert best_partners(clips) == {1: (2, 0), 2: (1, 0)}
    assert doubts_about(clips) == []
    [doubt] = doubts_about(clips | {4: alike._replace(player="p3", length=200, seed=2)})
    assert doubt.endswith("best partner: 1 of 3 in length, 1 of 3 in seed.")
    assert "No pair of two humans" in doubts_about({1: alike, 2: alike})[0]


def test_adaptive_pairs_favour_close_sources_and_keep_a_floor():
    strength = {"a": -3, "b": 0, "c": 0, "human": 3}
    rng, shown, won = random.Random(1), Counter(), Counter()
    for _ in range(70):
        wanted = most_telling(ALLOWED, won, shown, 2, rng)
        stock = Stock(pool(4), {}, settings(4), rng)
        for one, other in map(sources_of, choose_pairs(stock, ALLOWED, shown, [], 2, rng, wanted)):
            shown[one, other] += 1
            first_wins = rng.gauss(strength[one] - strength[other], 1.6) > 0
            won[(one, other) if first_wins else (other, one)] += 2
    assert (shown.total(), shown[HUMANS]) == (140, 20)
    assert shown["b", "c"] > 40 and 4 <= shown["a", "human"] < 10
