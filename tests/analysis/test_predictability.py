import numpy as np
import pytest

from analysis.errors import NotEstimable
from analysis.paired import mean_of
from analysis.predictability import DIRECTIONS, moves_of, pseudovalues
from tests.support.walkers import agreement, known_moves, walk

SIDE = 40


def of_paths(paths):
    return pseudovalues([[moves_of(path, (SIDE, SIDE)) for path in paths]]).mean()


def test_walkers_come_in_the_order_of_their_wobble():
    rng = np.random.default_rng(0)
    found = [of_paths([walk(rng, wobble, 300, SIDE) for _ in range(20)]) for wobble in (0, 0.3, 1)]
    aimless = of_paths([walk(rng, np.pi, 300, SIDE) for _ in range(40)])
    assert found[0] == 1 and found[0] > found[1] > found[2] > aimless
    assert aimless == pytest.approx(1 / DIRECTIONS, abs=0.02)


def test_a_repeated_run_is_certain_though_it_leaves_a_square_in_many_ways():
    rng = np.random.default_rng(0)
    team = np.hstack([walk(rng, np.pi, 600, SIDE) for _ in range(2)])
    team[300:, 1] = np.nan
    assert of_paths([team] * 3) == 1


@pytest.mark.parametrize(("runs", "met"), [(3, 0.3), (3, 0.9), (30, 0.3)])
def test_neither_the_number_of_runs_nor_their_length_moves_it(runs, met):
    rng = np.random.default_rng(0)
    levels = [[known_moves(rng, 0.6, 200, met) for _ in range(runs)] for _ in range(600 // runs)]
    assert pseudovalues(levels).mean() == pytest.approx(agreement(0.6), abs=0.015)


def test_its_interval_holds_the_truth_and_does_not_take_levels_for_noise():
    rng, habits = np.random.default_rng(0), np.array([0.1, 0.9])
    found = [
        mean_of(pseudovalues([[known_moves(rng, habit) for _ in range(8)] for habit in habits]))
        for _ in range(200)
    ]
    means, lows, highs = np.array(found).T
    truth = agreement(habits).mean()
    assert np.mean((lows <= truth) & (truth <= highs)) > 0.92
    assert np.mean(highs - lows) < 1.5 * 3.92 * means.std()


def test_an_avatar_that_only_wavers_has_none():
    wavering = np.tile([[[4.9, 4.5]], [[5.1, 4.5]]], (100, 1, 1))
    assert len(moves_of(np.vstack([wavering, [[[9, 4.5]]]]), (SIDE, SIDE))) == 2
    with pytest.raises(NotEstimable):
        of_paths([wavering] * 5)
