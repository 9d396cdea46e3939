from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import lookalike
from analysis.live import power
from analysis.live.drawing import Room, draw
from analysis.live.intervals import estimate, partners
from analysis.live.presenting import how_often_right
from analysis.live.simulation import Setting, simulate
from analysis.live.verdict import verdicts
from analysis.simulation import Population
from analysis.summary import Question
from benchmarks.live_calibration import COMING, EFFECTS, trial_run


def made_up(people, differences, setting=EFFECTS["usual"], seed=1):
    effects = [setting.population.effect_for(each) for each in differences.values()]
    samples = simulate(setting, people, effects, np.random.default_rng(seed)).samples
    table = pd.concat(
        [
            pd.DataFrame(sample._asdict()).assign(source=name)
            for name, sample in zip(["human", *differences], samples, strict=True)
        ],
        ignore_index=True,
    )
    return table.rename(columns={"value": "rating"}).assign(
        judge="p" + table["judge"].astype(str),
        partner=("p" + table["partner"].astype(str)).replace("p-1", None),
        match=np.where(table["partner"] < 0, table.index + 10**6, table["draw"]),
    )


def split(table):
    return partners(table[table["source"] != "human"], table[table["source"] == "human"])


@pytest.fixture(scope="module")
def large():
    return made_up(400, {"twin": 0, "worse": -0.8, "better": 0.8})


def outcomes(table, control=None):
    return {each.source: each.outcome for each in verdicts(table, "human", control, 0.5)}


def test_each_verdict_is_reached_and_corrected_by_holm(large):
    found = {each.source: each for each in verdicts(large, "human", "worse", 0.5)}
    assert [each.outcome for each in found.values()] == ["equivalent", "less-human", "more-human"]
    lowest = min(found.values(), key=lambda each: each.p)
    assert lowest.p_holm == pytest.approx(3 * lowest.p)


@pytest.mark.parametrize("control", ["better", "never played"])
def test_nothing_passes_unless_the_control_is_spotted(large, control):
    assert outcomes(large, control)["twin"] == "inconclusive"


def test_too_few_give_no_interval(large):
    twin = large[large["source"] == "twin"].drop_duplicates("judge")[:4]
    [found] = verdicts(pd.concat([large[large["source"] == "human"], twin]), "human", None, 0.5)
    assert (found.outcome, found.interval) == ("inconclusive", None)
    assert "at least 5 players" in found.reason


def test_those_who_always_give_one_rating_pass_nobody(large):
    stubborn = large.assign(rating=large["judge"].str[1:].astype(int) % 2 + 3)
    assert set(outcomes(stubborn).values()) == {"inconclusive"}


def test_the_variance_is_the_sum_over_related_ratings():
    table = made_up(60, {"agent": 0}, EFFECTS["people"], seed=2)
    of_source = table.groupby("source")["rating"]
    moved = (table["rating"] - of_source.transform("mean")) / of_source.transform("size")
    moved = moved.where(table["source"] == "agent", -moved).to_numpy()
    rows = [{row.judge, row.partner, row.draw} for row in table.fillna("").itertuples()]
    related = [(a, b) for a, b in combinations(range(len(rows)), 2) if rows[a] & rows[b] - {""}]
    plain = moved @ moved + 2 * sum(moved[a] * moved[b] for a, b in related)
    parts = estimate(*split(table)).parts
    assert parts[-1].variance > 0
    # The jackknife is a little larger.
    assert 1 < sum(part.variance for part in parts) / plain < 1.12


def test_a_second_rating_of_a_match_that_only_repeats_the_first_adds_nothing():
    one_each = made_up(80, {"agent": 0}, Setting(room=Room(rounds=1))).drop_duplicates("draw")
    both = pd.concat([one_each, one_each.assign(judge=one_each["judge"] + "'", partner=None)])
    assert estimate(*split(both)).interval() == pytest.approx(estimate(*split(one_each)).interval())


def test_an_agents_own_name_as_the_partner_links_nothing(large):
    named = large.assign(partner=large["partner"].fillna(large["source"].str.upper()))
    assert estimate(*split(named)) == estimate(*split(large))


def test_the_interval_covers_where_independence_does_not():
    setting = replace(EFFECTS["people"], room=replace(COMING["in sixes"], rounds=5))
    covered, _, if_independent, *_ = trial_run(setting, 48, 1, -0.5, 200, seed=1)
    assert covered >= 0.93 > 0.9 > if_independent


def test_nobody_is_drawn_twice_with_one_person_and_the_rest_play_alone():
    room = Room(rounds=5, arrivals=0.0001, group=4, quitting=0)
    pairs, alone = draw(room, 8, np.random.default_rng(1))
    groups = range(4), range(4, 8)
    assert sorted(map(tuple, pairs)) == [pair for each in groups for pair in combinations(each, 2)]
    assert alone == 8 * 2


def test_leaning_one_way_is_right_half_of_the_time(large):
    question = Question("human", None, 0.5, (1, 5))
    assert how_often_right(large.assign(rating=5), question)["share"] == 0.5
    knowing = large.assign(rating=np.where(large["source"] == "human", 4, 3))
    assert how_often_right(knowing, question)["share"] == 0.75


def test_power_allows_for_those_who_are_alone(monkeypatch):
    monkeypatch.setattr(power, "PEOPLE", (150,))
    monkeypatch.setattr(power, "ROUNDS", ())
    busy, quiet = (
        power.LivePlan(Setting(Population(), Room(arrivals=arrivals))) for arrivals in (5, 0.02)
    )
    full, empty = (power.power(plan, 20, 1) for plan in (busy, quiet))
    assert full["alone"][0] < 0.05 and empty["alone"][0] > 0.8
    assert power.advice(busy, full).startswith("150 people with 3 rounds each end in “equivalent”")
    assert "closer together" in power.advice(quiet, empty)


def test_a_table_with_draws_and_partners_is_read_as_a_live_test(large):
    typed = large.assign(partner=large["partner"].str.upper()).rename(columns=str.title)
    found = lookalike.analyse(typed, control="worse", scale=(1, 5))
    for each in verdicts(large, "human", "worse", 0.5):
        row = found.loc[each.source]
        assert (row["difference_low"], row["difference_high"]) == pytest.approx(each.interval)
    assert "live test" in found.notes[0]
    assert "draws" not in lookalike.analyse(large[::40].rename(columns={"match": "clip"})).summary
    with pytest.raises(ValueError, match="no column named clip"):
        lookalike.analyse(large.drop(columns="draw"))
    with pytest.raises(ValueError, match="row 0: draw is empty"):
        lookalike.analyse(large.assign(draw=large["draw"].where(large.index > 0)))
