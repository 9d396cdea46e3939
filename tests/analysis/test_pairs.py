import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from scipy.special import expit

from analysis.pairs.adaptive import FLOOR, picks
from analysis.pairs.choices import coded, filled
from analysis.pairs.davidson import fit
from analysis.pairs.presenting import as_text
from analysis.pairs.simulation import PairPopulation, Pool, all_pairings, evenly
from analysis.pairs.strengths import strengths
from analysis.pairs.summary import against, summarise_pairs

pytestmark = pytest.mark.filterwarnings("error")


def pairs(**counts):
    """Wins, ties and losses of `ab`, each by a judge of its own, on alternate sides."""
    rows = []
    for (a, b), record in counts.items():
        for turn, outcome in enumerate(np.repeat([0, 1, 2], record)):
            sides, words = (a, b), ("left", "tie", "right")
            rows.append(
                (*sides[::-1], words[2 - outcome]) if turn % 2 else (*sides, words[outcome])
            )
    return pd.DataFrame(rows, columns=["left", "right", "winner"]).assign(judge=range(len(rows)))


def summarised(table, primary=None):
    found = summarise_pairs(table, primary)
    json.dumps(found, allow_nan=False)
    return found | {"text": as_text(summarise_pairs(table) if primary else found)}


def column(found, key):
    return {name: row[key] for name, row in found["sources"].items()}


def width(table):
    [contrast] = summarise_pairs(table)["contrasts"]
    return contrast["high"] - contrast["low"]


WITH_TIES = pairs(
    ab=(14, 5, 6), ac=(17, 2, 3), bc=(9, 7, 5), ad=(20, 1, 2), bd=(11, 4, 8), cd=(8, 9, 6)
)


def test_strengths_with_ties_match_r():
    # library(psychotools)  # 0.7-2
    # counts <- list(c(14, 5, 6), c(17, 2, 3), c(9, 7, 5), c(20, 1, 2), c(11, 4, 8), c(8, 9, 6))
    # answers <- sapply(counts, function(n) c(rep(c(1, 0, -1), n), rep(NA, 25 - sum(n))))
    # m <- btmodel(paircomp(answers, labels = letters[1:4]), undecided = TRUE, epsilon = 1e-12)
    # coef(m); sqrt(diag(vcov(m)))
    found = summarised(WITH_TIES)
    above_d = against(found, "d")
    assert [row["strength"] for row in above_d.values()] == approx(
        [2.0773977103, 0.7422601564, 0.1945242820]
    )
    assert sum(column(found, "strength").values()) == approx(0)
    assert found["tie_rate"] == approx(1 / (1 + 2 / np.exp(-0.4789280709)))
    model = fit(coded(filled(WITH_TIES), list("abcd")).tally(4))
    from_d = np.eye(5)[[0, 1, 2, 4]] - np.outer([1, 1, 1, 0], np.eye(5)[3])
    errors = np.sqrt(np.diag(from_d @ model.covariance @ from_d.T))
    assert errors == approx([0.4265363180, 0.3666745140, 0.3641827175, 0.2212237197])


def test_win_rates_ranks_and_the_primary_comparison():
    found = summarised(WITH_TIES, primary=("d", "b"))
    assert (found["pairs"], found["ties"]) == (137, 28)
    assert found["wins"]["b"]["a"]["win_rate"] == approx(8.5 / 25)
    assert found["sources"]["a"]["win_rate"] == approx(55 / 70)
    assert column(found, "rank") == {"a": 1, "b": 2, "c": 3, "d": 4}
    assert column(found, "rank_low") == {"a": 1, "b": 2, "c": 2, "d": 2}
    first = found["contrasts"][0]
    assert (first["a"], first["primary"], first["difference"]) == ("d", True, approx(-0.74226016))
    assert against(found, "a")["d"].keys() == {"n", "wins", "judges", "strength", "low", "high"}
    assert against(found, "a")["d"]["low"] == approx(-against(found, "d")["a"]["high"])


def test_two_sources_and_a_few_judges_give_a_t_interval():
    won = np.array([35, 10, 28, 15, 31, 22])
    winner = np.where(np.arange(40) < won[:, None], "left", "right").ravel()
    table = pd.DataFrame({"left": "a", "right": "b", "winner": winner})
    share = won.mean() / 40
    half = stats.t.ppf(0.975, 5) * stats.sem(won / 40) / share / (1 - share)
    by_judge, alone = np.arange(240) // 40, np.arange(240)
    assert width(table.assign(judge=by_judge)) == approx(2 * half)
    # The same holds of whatever else the rows share.
    for shared in (
        {"judge": alone, "set": by_judge},
        {"judge": alone, "set": alone // 10, "player": by_judge},
        {"judge": alone, "left_clip": by_judge, "right_clip": 0},
        {"judge": "one", "trial": by_judge},
    ):
        assert width(table.assign(**shared)) == approx(2 * half, rel=0.05)
    assert width(table.assign(judge=alone)) < 0.6 * half


def test_the_interval_covers_when_judges_and_clips_differ_a_lot():
    rng, population, covered = np.random.default_rng(1), PairPopulation(1, 1, 0, 0.2), []
    effects, pairings = np.array([1.0, 0, -1]), all_pairings(3)
    truth = dict(zip("abc", population.true_strengths(effects, pairings), strict=True))
    for _ in range(80):
        pool = Pool.drawn(population, effects, 12, 12, rng)
        found = strengths(pool.answers(evenly(pairings, 15, 60, rng), rng, matched=False), "abc")
        covered += [row.low < truth[name] < row.high for name, row in found.of.items()]
    assert 0.91 <= np.mean(covered) < 0.99


@pytest.mark.parametrize(("shared", "other"), [("set", "judge"), ("judge", "set")])
def test_two_sets_or_judges_that_happen_to_agree_prove_little(shared, other):
    table = pairs(ab=(140, 0, 60)).assign(**{shared: np.arange(200) % 2, other: range(200)})
    error = np.sqrt(1 / 140 + 1 / 60)
    assert width(table) == approx(2 * stats.t.ppf(0.975, 1) * error, rel=0.01)
    assert f"With 2 {shared}s" in summarised(table)["text"]


@pytest.mark.parametrize("record", [(0, 1, 0), (1, 0, 0)])
def test_a_source_with_hardly_any_pairs_is_named_and_blurs_no_strength(record):
    plain = {"ab": (60, 5, 20), "bc": (60, 5, 20)}
    without, found = summarised(pairs(**plain)), summarised(pairs(**plain, xc=record))
    assert column(found, "low") == approx(column(without, "low") | {"x": None}, abs=0.02)
    assert "too few for a strength or a sound rank: x." in found["text"]


def test_sources_that_beat_each_other_in_a_circle_get_a_sentence():
    lead, near = (25, 0, 5), (18, 0, 12)
    assert "in a circle: a, b, c." in summarised(pairs(ab=lead, bc=lead, ca=lead, ad=lead))["text"]
    assert "circle" not in summarised(pairs(ab=lead, bc=lead, ca=near))["text"]


def test_a_clean_sweep_gives_an_order_and_a_bound_but_no_strength():
    found = summarised(pairs(ab=(12, 0, 8), az=(30, 0, 0), bz=(30, 0, 0)), primary=("z", "a"))
    assert column(found, "strength") == {
        "a": approx(np.log(1.5) / 2),
        "b": approx(-np.log(1.5) / 2),
        "z": None,
    }
    assert "A clean sweep: z never won a pair against a, b." in found["notes"]
    assert (found["sources"]["z"]["rank"], found["sources"]["z"]["rank_low"]) == (3, 3)
    swept = found["contrasts"][0]
    assert (swept["difference"], swept["low"], swept["higher"]) == (None, None, "a")
    assert -3 < swept["high"] == against(found, "a")["z"]["high"] < -1
    assert "b is above z by at least" in found["text"]
    assert "are alike:\n  a less b: 0.41 (-0.5" in found["text"]
    labelled = summarise_pairs(pairs(ab=(3, 0, 0)), labels={"a": "scripts"})
    assert "scripts never lost" in labelled["notes"][0]
    # Three pairs are no evidence.
    assert summarised(pairs(ab=(3, 0, 0)))["sources"]["a"]["rank_high"] == 2


@pytest.mark.parametrize(
    ("counts", "sentence", "ranks"),
    [
        ({"ab": (5, 0, 3), "cd": (2, 1, 4)}, "never met: (a, b); (c, d).", [None] * 4),
        ({"ab": (0, 9, 0), "bc": (0, 4, 0)}, "is a tie", [None] * 3),
        ({"ab": (9, 0, 0)}, "a never lost a pair against b", [1, 2]),
        ({"ab": (9, 6, 0)}, "a never lost a pair against b", [1, 2]),
        ({"ab": (9, 0, 0), "ac": (2, 0, 0)}, "a never lost a pair against b, c", [1, 2, 2]),
        ({"ab": (5, 0, 4), "cd": (3, 0, 2), "bc": (6, 0, 0)}, "a, b never lost", [1, 2, 3, 4]),
        ({"aa": (5, 2, 4)}, "nothing to rank", []),
    ],
)
def test_what_the_pairs_cannot_tell_gets_a_sentence(counts, sentence, ranks):
    found = summarised(pairs(**counts))
    assert sentence in found["text"]
    assert list(column(found, "rank").values()) == ranks
    assert not any(column(found, key)[n] for key in ("strength", "low") for n in found["sources"])


def test_a_cycle_of_wins_and_ties_puts_sources_on_one_scale():
    found = summarised(pairs(ab=(3, 0, 0), bc=(3, 0, 0), ac=(0, 2, 0)))
    assert found["sources"]["b"]["strength"] == approx(0, abs=1e-6)


def test_notes_say_what_the_intervals_leave_out():
    def notes(**columns):
        return " ".join(summarised(pairs(ab=(12, 2, 9), bc=(8, 0, 7)).assign(**columns))["notes"])

    assert "names no clips" in notes() and "1 of the 3 pairings" in notes()
    assert "names no clips" not in notes(set=np.arange(38) % 7)
    assert "one judge" in notes(judge="me")
    assert "only one clip, or clips that are not named: a, b, c" in notes(left_clip=1, right_clip=1)
    assert "on the same side: a, b" in notes(left="a", right="b")


def test_pairs_of_one_source_show_side_bias_and_ties_but_no_strength():
    alike = pd.DataFrame({"winner": ["left"] * 30 + ["right"] * 10 + ["tie"] * 10})
    alike = alike.assign(left="a", right="a", judge=range(50))
    found = summarised(pd.concat([WITH_TIES, alike]))
    assert found["sources"] == summarised(WITH_TIES)["sources"]
    lean = found["sides"]["same_source"]["a"]
    assert (lean["pairs"], lean["tie_rate"], lean["left"]) == (50, 0.2, 0.75)
    assert (lean["low"], lean["high"]) == approx((0.59, 0.86), abs=0.01)


def test_adaptive_pairs_go_to_close_sources_and_keep_a_floor():
    rng, pairings = np.random.default_rng(1), all_pairings(6)
    true, shown = np.repeat([3.0, 0, -3], 2), np.zeros((6, 6))
    for _ in range(200):
        met = shown + shown.T
        theirs = picks(met * expit(true[:, None] - true), met, pairings, 3, rng)
        assert len(set(theirs)) == 3
        shown[*pairings[theirs].T] += 1
    times = shown[*pairings.T]
    assert sorted(pairings[times.argsort()[-3:]].tolist()) == [[0, 1], [2, 3], [4, 5]]
    assert times.min() == FLOOR * times.mean() == 10


def test_judges_who_start_together_get_different_pairs():
    rng, pairings, nothing = np.random.default_rng(1), all_pairings(4), np.zeros((4, 4))
    first, under_way = picks(nothing, nothing, pairings, 3, rng), nothing.copy()
    under_way[*pairings[first].T] = 1
    second = picks(nothing, under_way + under_way.T, pairings, 3, rng)
    assert sorted([*first, *second]) == list(range(6))
    assert np.bincount(picks(nothing, nothing, pairings, 12, rng)).tolist() == [2] * 6
