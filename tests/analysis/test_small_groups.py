from itertools import product

import pytest

from analysis.small_groups import LEAST, coarser, may_be_counted, merged, round_cuts


@pytest.mark.parametrize("neighbours_only", [True, False])
def test_no_group_is_small_and_nobody_is_left_over(neighbours_only):
    for *counts, unplaced in product([0, 1, 4, 5, 9], repeat=5):
        sizes, groups = [*counts, unplaced], merged(counts, neighbours_only, unplaced)
        shown = [sum(sizes[at] for at in group) for group in groups]
        assert all(size >= LEAST for size in shown), sizes
        assert sum(shown) == (sum(sizes) if sum(sizes) >= LEAST else 0), sizes
        for group in groups if neighbours_only else []:
            points = [at for at in group if at < len(counts)]
            assert not points or points == list(range(points[0], points[-1] + 1)), sizes


def test_a_rare_answer_hides_among_those_that_nobody_gave():
    assert merged([20, 18, 1, 0, 0], True) == [[0], [1, 2, 3, 4]]
    assert merged([20, 18, 0, 0, 0], True) == [[0], [1]]
    assert merged([3, 20, 0, 18, 2], False) == [[1], [3], [0, 2, 4]]


def test_those_who_did_not_tick_are_a_group_too():
    assert [n for n in range(13) if may_be_counted(n, 12)] == [5, 6, 7, 12]


def test_a_part_of_a_group_is_counted_only_if_the_rest_could_be():
    assert coarser([(6, 6), (7, 7), (8, 8), (20, 20)], 3) == [[0, 1], [2], [3]]
    assert coarser([(6, 9), (7, 10), (8, 8)], 3) == [[0, 1], [2]]


def test_cuts_are_round_and_owe_nothing_to_an_outlier():
    assert round_cuts([*range(100), 10**6]) == round_cuts([*range(100), 100]) == [40, 60, 80]
    assert round_cuts([3] * 30) == round_cuts([1, 2, 3]) == []
