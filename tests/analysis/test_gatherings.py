from itertools import combinations
from math import dist

import numpy as np

from analysis.gatherings import gathered


def test_a_chain_is_no_gathering_and_the_absent_are_in_none():
    close, chain = [(0, 0), (3, 0), (1, 1), (9, 9)], [(0, 0), (3, 0), (6, 0), (9, 0)]
    with_one_out = [(0, 0), (3, 0), (np.nan, np.nan), (9, 9)]
    found = gathered(np.array([close, chain, with_one_out]), 3)
    assert found.tolist() == [[True, True, True, False], [False] * 4, [False] * 4]


def test_it_finds_what_trying_every_three_finds():
    moments = np.random.default_rng(0).uniform(0, 8, (100, 6, 2))
    for places, found in zip(moments, gathered(moments, 3), strict=True):
        assert set(np.flatnonzero(found)) == {
            seat
            for three in combinations(range(6), 3)
            if all(dist(places[a], places[b]) <= 3 for a, b in combinations(three, 2))
            for seat in three
        }
