from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.sparse import csr_array

from analysis import heatmaps
from analysis.errors import NotEstimable
from analysis.permutation import compare_maps


def test_a_long_run_weighs_no_more_than_a_short_one_and_a_stuck_one_is_clipped():
    walk = np.array([[x + 0.9, 1.0] for x in range(20)])
    counts = heatmaps.tally([walk, walk.repeat(50, axis=0), np.full((5000, 2), 0.5)], (20, 2))
    shares = heatmaps.time_shares(counts).toarray()
    assert shares[0].tolist() == shares[1].tolist() == [0] * 20 + [0.05] * 20
    assert shares[2].tolist() == [0.1] + [0] * 39


def test_events_are_clipped_and_counted_by_the_minute():
    counts = heatmaps.tally([np.array([[0, 0]] * 40 + [[1, 0]]), np.zeros((0, 2))], (2, 1))
    rates = heatmaps.event_rates(counts, [30, 60])
    assert heatmaps.mean_grid(rates, (2, 1)).tolist() == [[3, 1]]


def test_a_standstill_counts_once_when_it_is_long_enough():
    x = np.repeat([1, 2, 3, 4], [6, 5, 30, 6])
    assert heatmaps.standstills(np.column_stack([x, x * 0]), 5).tolist() == [5, 16, 46]


def test_entropy_is_scipys():
    counts = np.array([[1.0, 2, 5, 0], [0, 0, 0, 0], [3, 3, 0, 0]])
    expected = stats.entropy(counts[[0, 2]], base=2, axis=1).mean()
    together = stats.entropy(counts[0] / 8 + counts[2] / 6, base=2)
    entropies = heatmaps.Entropies().add(csr_array(counts[:2])).add(csr_array(counts[2:]))
    assert (entropies.of_a_run, entropies.pooled) == pytest.approx((expected, together))
    nothing = heatmaps.Entropies().add(csr_array((2, 4)))
    assert nothing.of_a_run is nothing.pooled is None


def test_the_permutation_test_agrees_with_scipys_exact_one():
    rng = np.random.default_rng(3)
    units = rng.random((10, 6)) + np.repeat([0.15, 0], [4, 6])[:, None]
    centred = units - units.mean(axis=0)

    def statistic(one, other):
        a, b = ([centred[i] @ centred[j] for i, j in combinations(g, 2)] for g in (one, other))
        ab = (centred[one] @ centred[other].T).ravel()
        variance = sum(w * np.mean(np.square(x)) / len(x) for w, x in [(1, a), (1, b), (4, ab)])
        return (np.mean(a) + np.mean(b) - 2 * ab.mean()) / np.sqrt(variance)

    exact = stats.permutation_test((range(4), range(4, 10)), statistic, alternative="greater")
    groups = csr_array(units[:4]), csr_array(units[4:])
    assert compare_maps(*groups, rng).p == pytest.approx(exact.pvalue)
    # With fewer permutations than the 210 splits, it draws them.
    drawn = [compare_maps(*groups, rng, 199).p for _ in range(100)]
    assert np.ptp(drawn) and np.mean(drawn) == pytest.approx(exact.pvalue, abs=0.015)


def rejections(players, each, agents, habit, shift=0, by_run=False, studies=400):
    """Players keep their habits from run to run. An agent's run has habits of its own."""
    rng, rejected = np.random.default_rng(1), 0
    liking = np.linspace(2, 0.2, 30)

    def runs(units, times, liking):
        tastes = rng.dirichlet(liking / habit, units).repeat(times, axis=0)
        return heatmaps.time_shares(csr_array(rng.multinomial(100, tastes), dtype=float))

    for _ in range(studies):
        humans = runs(players, each, liking)
        if not by_run:
            humans = heatmaps.unit_means(humans, pd.Series(range(players)).repeat(each))
        rejected += compare_maps(humans, runs(agents, 1, np.roll(liking, shift)), rng, 99).p <= 0.05
    return rejected / studies


@pytest.mark.parametrize(
    "design", [(4, 1, 4, 1), (6, 5, 12, 1), (20, 5, 5, 0.01), (5, 5, 20, 0.01)]
)
def test_the_permutation_test_holds_its_level(design):
    # 5%, and two standard errors of the simulation.
    assert rejections(*design) <= 0.072


def test_it_finds_a_difference_and_would_not_hold_its_level_with_runs_as_units():
    assert rejections(6, 5, 12, 1, shift=5, studies=40) > 0.8
    assert rejections(6, 5, 12, 1, by_run=True, studies=40) > 0.5


def test_too_few_units_are_not_tested_and_empty_maps_do_not_differ():
    rng, empty = np.random.default_rng(0), csr_array((5, 9))
    assert compare_maps(empty, empty, rng).p == 1
    with pytest.raises(NotEstimable, match="at least 4"):
        compare_maps(empty[:3], empty, rng)
