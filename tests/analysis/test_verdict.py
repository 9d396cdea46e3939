from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.simulation import Population, Size, simulate
from analysis.verdict import mean_interval, pair_verdicts, samples, verdicts
from benchmarks.calibration import passes, trial_run

[REFERENCE] = Path(__file__).parent.rglob("crossed_ratings.csv")


def table(differences, size=Size(60, 12, 20, 10), population=Population(), seed=1):  # noqa: B008
    effects = [population.effect_for(each) for each in differences.values()]
    made = simulate(population, size, effects, np.random.default_rng(seed))
    return pd.concat(
        pd.DataFrame({"judge": each.judge, "clip": each.clip, "rating": each.value}).assign(
            source=name,
            set=each.clip % size.clips,
            player=each.cluster if name == "human" else None,
        )
        for name, each in zip(["human", *differences], made, strict=True)
    )


def outcomes(ratings, control=None):
    return {each.source: each.outcome for each in verdicts(ratings, "human", control, 0.5)}


def test_each_outcome():
    ratings = table({"same": 0, "worse": -1.2, "better": 0.9}, Size(100, 20, 40, 40))
    assert outcomes(ratings, "worse") == {
        "same": "equivalent",
        "worse": "less-human",
        "better": "more-human",
    }


@pytest.mark.parametrize(
    ("size", "needs"),
    [(Size(20, 6, 8, 8), "times this size"), (Size(6, 4, 4, 4), "a much larger study")],
)
def test_a_small_study_does_not_pass_and_is_told_what_it_needs(size, needs):
    [verdict] = verdicts(table({"same": 0}, size), "human", None, 0.5)
    assert verdict.outcome == "inconclusive"
    assert needs in verdict.reason


def test_the_interval_is_close_to_that_of_a_crossed_mixed_model():
    # confint(lmer(rating ~ source + (1 | judge) + (1 | clip), sim), method = "Wald"), in R.
    lmer = {"agent_a": (-0.332, 0.037), "agent_b": (-0.628, -0.259), "agent_c": (-1.170, -0.801)}
    for verdict in verdicts(pd.read_csv(REFERENCE), "human", None, 0.5):
        assert verdict.interval == pytest.approx(lmer[verdict.source], abs=0.05)


def test_with_one_rating_for_each_judge_and_set_it_is_a_paired_jackknife():
    human, agent = np.array([5, 3, 4, 4, 2, 5, 3]), np.array([2, 3, 1, 4, 1, 3, 3])
    ratings = pd.DataFrame(
        {"judge": judge, "clip": (source, n), "set": n, "source": source, "rating": values[n]}
        for source, values in (("human", human), ("agent", agent))
        for n in range(7)
        for judge in range(5)
    )
    [verdict] = verdicts(ratings, "human", None, 0.5)
    paired = stats.ttest_rel(agent, human)
    wider = np.sqrt(7 / 6)
    half = (paired.confidence_interval().high - (agent - human).mean()) * wider
    assert verdict.interval == pytest.approx((agent - human).mean() + np.array([-half, half]))
    assert verdict.p == pytest.approx(2 * stats.t.sf(abs(paired.statistic) / wider, 6))


def test_p_values_are_adjusted_as_holm_does():
    found = verdicts(table({"a": 0, "b": -0.3, "c": -0.4, "d": -1}), "human", None, 0.5)
    d, c, b, a = sorted(each.p for each in found)
    expected = np.maximum.accumulate([4 * d, 3 * c, 2 * b, a]).clip(max=1)
    assert sorted(each.p_holm for each in found) == pytest.approx(expected)


def test_a_pass_needs_the_control_told_apart_and_few_judges_guessing():
    large = Size(150, 21, 30, 30)
    assert outcomes(table({"agent": 0, "control": 0}, large), "control")["agent"] == "inconclusive"
    ratings = table({"agent": -0.55, "control": -1.8}, large, Population(careless=0.5))
    assert outcomes(ratings) == {"agent": "equivalent", "control": "less-human"}
    agent, _ = verdicts(ratings, "human", "control", 0.5)
    assert (agent.outcome, "at random" in agent.reason) == ("inconclusive", True)
    assert outcomes(pd.read_csv(REFERENCE), "agent_c")["agent_a"] == "equivalent"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda rows: rows.assign(rating=3), "do not vary"),
        (lambda rows: rows.assign(rating=np.where(rows.source == "human", 5, 1)), "do not vary"),
        (lambda rows: rows.assign(judge=1), "at least 5 judges for each source, and this has 1"),
        (lambda rows: rows.assign(clip=rows["clip"] % 2), "at least 3 clips"),
        (
            lambda rows: rows.assign(player=rows["set"] % 2),
            "3 different players or sets, and this has 2",
        ),
        (lambda rows: rows.assign(player="one"), "and this has 1"),
        (lambda rows: rows[rows.source != "human"], "No human clip"),
    ],
)
def test_too_little_gives_a_plain_reason(change, reason):
    [verdict] = verdicts(change(table({"agent": -1.5})), "human", None, 0.5)
    assert verdict.outcome == "inconclusive"
    assert reason in verdict.reason
    assert "nan" not in repr(verdict)


def test_an_agents_clip_joins_the_player_of_its_set_unless_sets_share_it():
    humans = pd.DataFrame({"clip": [1, 2, 3], "set": [*"abc"], "player": [*"ppq"]})
    agents = pd.DataFrame({"clip": [1, 2, 2, 4], "set": [*"abcd"], "player": "a bot"})
    agent, human = samples(*(each.assign(judge=1, rating=1) for each in (agents, humans)))
    p, _, q = human.cluster
    own, shared, shared_too, unmatched = agent.cluster
    assert (own, shared) == (p, shared_too)
    assert len({p, q, shared, unmatched}) == 4


def test_a_mean_has_a_wider_interval_than_if_ratings_were_independent():
    ratings = pd.read_csv(REFERENCE).query("source == 'human'")
    low, high = mean_interval(ratings)
    assert (low + high) / 2 == pytest.approx(ratings["rating"].mean())
    assert (high - low) / 2 > 1.4 * 1.96 * ratings["rating"].sem()


@pytest.mark.parametrize(
    ("share", "outcome"),
    [(0.5, "equivalent"), (0.75, "less-human"), (0.25, "more-human"), (1, "less-human")],
)
def test_pairs_are_held_against_a_half(share, outcome):
    rng = np.random.default_rng(1)
    judge, clip = np.divmod(np.arange(60 * 20), 20)
    choices = pd.DataFrame({"judge": judge, "clip": clip, "correct": rng.random(1200) < share})
    [verdict] = pair_verdicts(choices.assign(source="agent"), None)
    assert verdict.outcome == outcome
    assert verdict.interval[0] < 0.5 - share < verdict.interval[1]


@pytest.mark.parametrize(
    "size", [Size(7, 6, 3, 3, matched=False), Size(30, 10, 10, 2), Size(40, 12, 12, 6)]
)
def test_intervals_cover_the_truth_and_the_margin_rarely_passes(size):
    covered, called = trial_run(Population(0.8, 1, 1, 1), size, -0.5, studies=400, seed=1)
    assert covered >= 0.93
    assert called["equivalent"] <= 0.07


def test_the_same_agent_usually_passes_and_a_worse_one_not_even_among_careless_judges():
    size = Size(100, 20, 20, 20)
    assert passes(Population(), size, 0, studies=25, seed=1)[1] >= 0.8
    unchecked, checked = passes(replace(Population(), careless=0.5), size, -0.6, studies=25, seed=1)
    assert (unchecked > 0.4, checked < 0.1) == (True, True)


def test_the_simulation_has_the_mean_that_it_claims():
    population = Population(0.8, 0.5, 1, 1)
    size, effect = Size(4000, 20, 2000, 2000), population.effect_for(-0.5)
    human, agent = simulate(population, size, [effect], np.random.default_rng(1))
    assert human.value.mean() == pytest.approx(population.mean_rating(None), abs=0.05)
    assert agent.value.mean() - human.value.mean() == pytest.approx(-0.5, abs=0.05)


def test_one_set_whose_human_clip_went_unrated_does_not_blow_up_the_interval():
    ratings = table({"agent": -1})
    [whole] = verdicts(ratings, "human", None, 0.5)
    for unrated in range(20):
        [verdict] = verdicts(ratings[ratings["clip"] != unrated], "human", None, 0.5)
        assert np.ptp(verdict.interval) < 1.4 * np.ptp(whole.interval)
