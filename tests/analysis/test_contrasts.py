from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.contrasts import Contrast, contrast_rows
from analysis.figures.ranking import ranking
from analysis.intervals import Estimate, Part
from analysis.ranks import ranks
from analysis.ratings.contrasts import rating_contrasts
from analysis.simulation import Population, Size
from analysis.summary import Question, standings
from analysis.verdict import samples
from benchmarks.contrasts import APART, plain, rates
from tests.analysis.test_verdict import table

QUESTION = Question("human", None, 0.5, (1, 5))
RATINGS = table({"a": 0, "b": -0.1, "c": -1.5}, Size(60, 16, 16, 8))


def between(a, b, ratings, method="satterthwaite"):
    [found] = rating_contrasts(ratings, [a, b], "human", method)
    return found


def test_t_and_df_give_the_p_value_and_the_interval():
    found = between("a", "c", RATINGS)
    error = found.difference / found.t
    assert 2 * stats.t.sf(found.t, found.df) == pytest.approx(found.p, abs=1e-11)
    assert found.difference + stats.t.ppf(0.975, found.df) * error == pytest.approx(found.high)
    assert (found.swapped().t, between("a", "c", RATINGS, "banerjee").df) == (-found.t, None)


def paired(a, b):
    """Five judges who agree, and one set for each two values."""
    return pd.DataFrame(
        {"judge": judge, "clip": n, "set": n, "source": source, "rating": value}
        for source, values in (("a", a), ("b", b))
        for n, value in enumerate(values)
        for judge in range(5)
    )


def test_two_agents_clips_of_one_set_are_paired_and_the_sets_of_one_player_count_once():
    a, b = np.array([5, 3, 4, 4, 2, 5, 3, 4]), np.array([2, 3, 1, 4, 1, 3, 3, 4])
    ratings = paired(a, b)
    humans = ratings.query("source == 'a'").assign(
        source="human", player=lambda rows: rows.set // 2
    )
    for rows, gaps in (
        (ratings, a - b),
        (pd.concat([ratings, humans]), (a - b).reshape(4, 2).mean(1)),
    ):
        # The jackknife is wider than the t test by the root of n / (n - 1).
        t = stats.ttest_1samp(gaps, 0).statistic * np.sqrt(1 - 1 / len(gaps))
        assert between("a", "b", rows).p == pytest.approx(2 * stats.t.sf(t, len(gaps) - 1))


@pytest.mark.parametrize("method", ["satterthwaite", "banerjee"])
@pytest.mark.parametrize("other", ["b", "human"])
def test_it_does_not_matter_which_is_first(method, other):
    # Most of a's sets share three clips, so the two have different clusters.
    shared = (RATINGS["source"] == "a") & (RATINGS["set"] > 3)
    ratings = RATINGS.assign(clip=RATINGS["clip"].mask(shared, RATINGS["set"] % 3))
    forth, back = between("a", other, ratings, method), between(other, "a", ratings, method)
    assert forth == pytest.approx(back.swapped())
    assert forth.high - forth.low > np.ptp(between("a", other, RATINGS, method)[3:5])


def test_cuts_of_one_run_are_one_cluster():
    cuts = pd.DataFrame({"clip": [1, 2, 3], "set": [*"abc"], "same_run": [1, 1, 3]})
    humans = pd.DataFrame({"clip": [4, 5, 6], "set": [*"abc"], "player": [*"pqr"]})
    agent, human = samples(*(each.assign(judge=1, rating=1) for each in (cuts, humans)))
    assert agent.cluster[0] == agent.cluster[1] not in human.cluster
    assert (agent.cluster[2], len(set(agent.clip))) == (human.cluster[2], 3)


def test_satterthwaites_interval_is_welchs_unless_there_are_only_two_clusters():
    a, b = np.array([5.0, 3, 4, 4, 1]), np.array([2.0, 3, 2, 2, 1, 3, 3])
    parts = (*(Part(stats.sem(each) ** 2, len(each) - 1) for each in (a, b)), Part(0, 30))
    found, welch = (
        Estimate(a.mean() - b.mean(), parts, "satterthwaite"),
        stats.ttest_ind(a, b, equal_var=False),
    )
    assert found.interval() == pytest.approx(tuple(welch.confidence_interval()))
    assert found.p_value() == pytest.approx(welch.pvalue)
    assert found.half_width(0.95) < found._replace(method="banerjee").half_width(0.95)
    two = found._replace(parts=(Part(0.3, 1), *parts[1:]))
    assert two.interval() == two._replace(method="banerjee").interval()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda rows: rows.assign(rating=np.where(rows.source == "a", 5, 1)), "do not vary"),
        (lambda rows: rows.assign(judge=rows["judge"] % 4), "at least 5 judges"),
        (lambda rows: rows.assign(player=rows["set"] % 2), "3 different players or sets"),
    ],
)
def test_too_little_gives_a_reason_and_no_interval(change, reason):
    found = between("a", "c", change(RATINGS))
    assert (found.low, found.high, found.p, reason in found.reason) == (None, None, None, True)


def test_the_primary_comparison_leads_and_goes_by_its_own_p():
    found = [Contrast("a", "b", 1, 0.1, 1.9, 0.03), Contrast("b", "c", 1, 0.2, 1.8, 0.04)]
    assert [row["higher"] for row in contrast_rows(found)] == [None, None]
    first, second = contrast_rows([*found, Contrast("a", "c")], ("c", "b"))[:2]
    assert [first[key] for key in ("a", "difference", "low", "higher")] == ["c", -1, -1.8, "b"]
    assert (first["p_holm"], second["p_holm"], second["higher"]) == (0.06, 0.06, None)


def test_a_rank_is_bounded_by_the_sources_that_are_surely_above_and_below():
    sure = [Contrast("a", "d", 3, p=0.001), Contrast("d", "b", -2, p=0.001)]
    found = ranks({"d": 0, "b": 2, "c": 2, "a": 3}, [*sure, Contrast("a", "b", 1, p=0.2)])
    assert {name: tuple(row.values()) for name, row in found.items()} == {
        "a": (1, 1, 3),
        "b": (2, 1, 3),
        "c": (2, 1, 4),
        "d": (4, 3, 4),
    }
    rows = {name: row | {"label": f"<{name}>", "colour": "#123456"} for name, row in found.items()}
    bars, dots = ranking(rows).data
    assert (dots.y[0], dots.x, bars.base[3]) == ("&lt;a&gt;", (1, 2, 2, 4), 2.7)


def test_agents_are_contrasted_and_all_sources_ranked_with_or_without_humans():
    sources, contrasts = standings(RATINGS, QUESTION)
    assert [row["higher"] for row in contrasts] == [None, contrasts[1]["a"], contrasts[2]["a"]]
    assert [(row["rank_low"], row["rank_high"]) for row in sources.values()] == [(1, 3)] * 3 + [
        (4, 4)
    ]
    alone = RATINGS.query("source != 'human'")
    sources, _ = standings(alone, replace(QUESTION, has_humans=False))
    assert [(row["verdict"], row["rank_high"]) for row in sources.values()] == [
        (None, 2),
        (None, 2),
        (None, 3),
    ]


def test_contrasts_and_ranks_cover_the_truth():
    size, population = Size(25, 12, 6, 6, matched=False), Population(0.8, 1, 1, 1)
    made = plain(size, population, APART, "satterthwaite", np.random.default_rng(1))
    covered, given, *_, ranks_missed = rates(made, APART, 100)
    assert (given, covered >= 0.93, ranks_missed <= 0.07) == (1, True, True)
