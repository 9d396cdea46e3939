import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import approx_fprime

from analysis import laplace
from analysis.errors import NotEstimable
from analysis.ordinal import fit_ordinal

pytestmark = pytest.mark.filterwarnings("error")

DATA = Path(__file__).parent / "data"
SMALL = pd.read_csv(DATA / "small_ratings.csv")
# clmm(rating ~ source + (1 | judge) + (1 | clip), data = d), by data/pinned.R
CLMM = pd.read_csv(DATA / "small_ratings.expected.csv", index_col=0)
RATINGS = SMALL[SMALL["table"] == "unbalanced"]


def test_matches_clmm_on_4000_ratings():
    expected = json.loads((DATA / "crossed_ratings.expected.json").read_text())
    model = fit_ordinal(pd.read_csv(DATA / "crossed_ratings.csv"), "human")
    effects = model.effects.add_prefix("source", axis=0)
    assert model.loglik == approx(expected["loglik"], abs=0.002)
    assert model.sd == approx(expected["re_sd"], abs=0.002)
    assert {**model.thresholds, **effects["estimate"]} == approx(expected["estimate"], abs=0.002)
    assert list(effects["se"]) == approx([expected["se"][at] for at in effects.index], abs=0.002)


@pytest.mark.parametrize("table", CLMM.index)
def test_matches_clmm_on_awkward_tables(table):
    model = fit_ordinal(SMALL[SMALL["table"] == table], "human")
    found = [model.loglik, *model.sd.values(), *model.effects.T.values.flat, *model.thresholds]
    assert found == approx(list(CLMM.loc[table].dropna()), abs=0.002)


def test_thresholds_are_named_for_the_points_used():
    model = fit_ordinal(SMALL[SMALL["table"] == "unused_category"], "human")
    assert list(model.thresholds.index) == ["1|2", "2|4", "4|5"]


def test_empty_cells_and_clips_numbered_alike_change_nothing():
    renumbered = RATINGS.assign(clip=RATINGS.groupby("source")["clip"].rank(method="dense"))
    untidy = pd.concat([renumbered, renumbered.head().assign(rating=None)])
    assert fit_ordinal(untidy, "human").loglik == approx(CLMM.loc["unbalanced", "loglik"])


def test_the_gradient_is_exact_in_batches(monkeypatch):
    monkeypatch.setattr(laplace, "MOST_DENSE_CELLS", 150)
    codes = (pd.factorize(RATINGS[name])[0] for name in ("rating", "source", "judge", "clip"))
    likelihood = laplace.Likelihood(*codes)
    at = np.array([-2, 0.1, -0.2, 0.3, -0.5, 0.4, 0.9, -0.6])
    numeric = approx_fprime(at, lambda vector: likelihood.cost(vector)[0], 1e-6)
    assert likelihood.cost(at)[1] == approx(numeric, abs=1e-3)


@pytest.mark.parametrize(
    ("ratings", "reason"),
    [
        (pd.DataFrame(), "no ratings"),
        (RATINGS.assign(judge=1), "at least 3 judges"),
        (RATINGS.assign(rating=3), "ratings that vary"),
        (RATINGS.assign(rating=RATINGS["judge"] % 5), "within a judge"),
        (RATINGS.assign(rating=range(len(RATINGS))), "at most 21 points"),
        (RATINGS.assign(clip=range(len(RATINGS))), "more than once"),
        (RATINGS.assign(clip=1), "more than one clip"),
        (RATINGS[RATINGS["source"] != "human"], "human clips"),
        (
            RATINGS.assign(rating=RATINGS["rating"].mask(RATINGS["source"] == "b", 1)),
            "of b overlap",
        ),
        (RATINGS.assign(rating=RATINGS["judge"] % 3 + RATINGS["clip"] % 3), "did not converge"),
    ],
)
def test_says_why_it_cannot_fit(ratings, reason):
    with pytest.raises(NotEstimable, match=reason):
        fit_ordinal(ratings, "human")


def test_two_agents_differ_as_they_would_with_one_of_them_as_the_baseline():
    ratings = pd.read_csv(DATA / "crossed_ratings.csv").groupby("source").head(300)
    model = fit_ordinal(ratings, "human")
    a, b = model.effects.index[:2]
    expected = fit_ordinal(ratings, b).effects.loc[a].to_dict()
    assert model.between(a, b) == approx(expected, abs=0.002)
