import numpy as np
import pytest
from scipy import stats

from analysis import paired

# R's `sleep`.
FIRST = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
SECOND = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]


def test_means_and_differences_are_those_of_r():
    # t.test(second); t.test(second, first, paired = TRUE)
    assert paired.mean_of(SECOND) == pytest.approx((2.33, 0.8976775, 3.7623225))
    assert paired.mean_difference(SECOND, FIRST) == pytest.approx(
        (1.58, 0.7001142, 2.4598858, 0.00283289)
    )


def test_rates_and_their_differences_are_those_of_r():
    own, baseline = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [20, 9, 2, 9], axis=1)
    # prop.test(29, 40, correct = FALSE); binom.test(9, 11)
    assert paired.rate_of(own) == pytest.approx((0.725, 0.5716504, 0.8389198))
    difference, _, _, p = paired.rate_difference(own, baseline)
    assert (difference, p) == pytest.approx((7 / 40, 0.06542969))
    # The example of PropCIs: diffpropci.mp(b = 40, c = 20, n = 160, conf.level = 0.95)
    _, *ends, _ = paired.rate_difference(*np.repeat([[0, 1, 1], [1, 0, 1]], [40, 20, 100], axis=1))
    assert ends == pytest.approx([-0.21601726, -0.03089632])


def test_values_that_do_not_vary():
    assert paired.mean_of([0.1] * 3) == (0.1, 0.1, 0.1)
    assert paired.mean_difference([0.1 + 0.2, 1, 2], [0.3, 1, 2]) == (0, 0, 0, None)
    assert paired.mean_difference(np.add(FIRST, 0.1), FIRST) == pytest.approx(
        (0.1, 0.1, 0.1, stats.binomtest(10, 10).pvalue)
    )
    assert paired.rate_of([1] * 10).low < 0.75
    same = paired.rate_difference([1] * 10, [1] * 10)
    assert same.p is None and same.low < -0.1 < 0.1 < same.high


def test_the_test_of_maps_agrees_with_trying_every_flip():
    rng = np.random.default_rng(0)
    levels = rng.normal(0.25, 1, (2, 5, 6))

    def distance(signs):
        return ((signs.reshape(2, 5, 1) * levels).sum(axis=1) ** 2).sum()

    exact = stats.permutation_test(
        [np.ones(10)], distance, permutation_type="samples", alternative="greater"
    ).pvalue
    assert 0.02 < exact < 0.5
    assert paired.maps_differ(levels, rng) == pytest.approx(exact, abs=0.015)
    assert paired.maps_differ(levels * 0, rng) is None
