import numpy as np
import pytest

from analysis.ratings.adjusted import at_equal_score
from analysis.simulation import Population, Size
from benchmarks.equal_score import study

RATINGS = study(Size(40, 12, 12, 12), Population(), 1.5, np.random.default_rng(3))
IS_AGENT = RATINGS["source"] == "agent"


def adjusted(ratings, a="agent", b="human"):
    return at_equal_score(ratings, a, b, "human", "satterthwaite")


def test_it_is_the_least_squares_coefficient_in_any_units_and_either_way_round():
    columns = np.c_[IS_AGENT, RATINGS["score"], np.ones(len(RATINGS))]
    expected = np.linalg.lstsq(columns, RATINGS["rating"])[0][0]
    found = adjusted(RATINGS)
    assert found.difference == pytest.approx(expected)
    in_points = RATINGS.assign(score=RATINGS["score"] * 1000 + 1e7)
    assert adjusted(in_points, "human", "agent").swapped()[2:6] == pytest.approx(found[2:6])


def test_a_difference_that_the_score_makes_goes_away():
    steep = RATINGS.assign(rating=RATINGS["rating"] + 2 * RATINGS["score"])
    found = adjusted(steep)
    assert found.low < 0 < found.high < steep["rating"][IS_AGENT].mean() - steep["rating"].mean()
    assert found[2:6] == pytest.approx(adjusted(RATINGS)[2:6])


@pytest.mark.parametrize(
    "score",
    [
        RATINGS["score"] + 100 * IS_AGENT,
        RATINGS["score"].where(RATINGS["clip"] > 0),
        1.0,
        1.0 * (RATINGS["set"] == 0),
    ],
    ids=["apart", "missing", "equal", "one cluster differs"],
)
def test_scores_that_cannot_be_compared_give_no_figure(score):
    assert adjusted(RATINGS.assign(score=score)) is None
