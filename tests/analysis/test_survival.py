"""The pinned values are from R 4.2.2 with survival 3.5-3:

fit <- survfit(Surv(seconds, detected) ~ 1)
"""

import numpy as np
import pandas as pd
import pytest

from analysis.survival import KaplanMeier
from analysis.time_to_detection import between_agents, curve_of, time_to_detection

SECONDS = np.array([0, 2, 2, 3, 3, 4.5, 6, 6, 7, 8, 10, 10])
DETECTED = np.array([1, 1, 1, 0, 1, 1, 0, 1, 0, 1, 0, 0], bool)


def near(values):
    return pytest.approx(values, abs=1e-6)


def viewings(seconds_of, source="agent", judges=12, clips=8, length=lambda clip: 20):
    """Every judge sees every clip."""
    rows = [
        (judge, clip, min(seconds_of(judge, clip), length(clip)), length(clip))
        for judge in range(judges)
        for clip in range(clips)
    ]
    table = pd.DataFrame(rows, columns=["judge", "clip", "seconds", "clip_seconds"])
    return table.assign(source=source, detected=table["seconds"] < table["clip_seconds"])


def row_of(table):
    return time_to_detection(table, "human")["sources"]["agent"]


def test_two_agents_differ_as_one_would_from_humans_with_the_others_times():
    quick = viewings(lambda judge, clip: 2 + judge % 3 + clip)
    slow = viewings(lambda judge, clip: 9 + judge % 4 + 2 * clip, "other")
    found = between_agents(pd.concat([quick, slow]), "agent", "other", "human", 20)
    expected = row_of(pd.concat([quick, slow.assign(source="human")]))
    assert [found[key] for key in ("difference", "low", "high")] == near(
        [expected[key] for key in ("difference", "difference_low", "difference_high")]
    )
    assert found["high"] < 0


def test_the_curve_and_its_summaries_are_rs():
    curve = KaplanMeier(SECONDS, DETECTED)
    # summary(fit)
    assert curve.times.tolist() == [0, 2, 3, 4.5, 6, 8]
    assert curve.survival == near([0.916667, 0.75, 0.666667, 0.571429, 0.476190, 0.317460])
    # summary(fit, rmean = 9)$table
    assert (curve.median(), curve.area(9).mean()) == near((6, 5.710317))
    # quantile(survfit(Surv(1:4, rep(1, 4)) ~ 1), 0.5)
    assert KaplanMeier(np.arange(1.0, 5), np.ones(4, bool)).median() == 2.5


def test_pseudo_values_are_rs():
    curve, lasted, lost = KaplanMeier(SECONDS, DETECTED), 1.040816, -0.102041
    # pseudo(fit, 6)
    assert curve.at(6) == near([0, 0, 0, 0.714286, 0, lost, lasted, lost, *[lasted] * 4])
    # pseudo(fit, 9, type = "rmst")
    early, late = [0, 2, 2, 7.690476, 3, 4.044218], [8.806122, 5.758503, 8.806122, 7.536281]
    assert curve.area(9) == near([*early, *late, 9.441043, 9.441043])


@pytest.mark.parametrize("differing", ["judges", "clips"])
def test_more_viewings_by_the_same_judges_or_of_the_same_clips_do_not_narrow_a_band(differing):
    def width(others):
        if differing == "judges":
            table = viewings(lambda judge, clip: 5 + 30 * (judge % 2), clips=others)
        else:
            table = viewings(lambda judge, clip: 5 + 30 * (clip % 2), judges=others)
        at_the_end = row_of(table)["undetected"][-1]
        assert at_the_end["share"] == near(0.5)
        return at_the_end["high"] - at_the_end["low"]

    assert width(60) == pytest.approx(width(6), rel=0.01)
    assert width(60) > 0.5


def test_a_source_that_is_never_or_always_marked_is_not_known_for_certain():
    never, always = (row_of(viewings(lambda judge, clip, at=at: at)) for at in (99, 1))
    assert (never["median"], never["median_low"], never["restricted_mean"]) == (None, None, 20)
    # Wilson's interval for 8 clips of 8.
    assert never["undetected"][-1] == near({"seconds": 20, "share": 1, "low": 0.675592, "high": 1})
    assert (always["median"], always["undetected"][-1]["high"]) == near((1, 0.324408))


def test_too_few_judges_give_a_curve_but_no_interval():
    table = viewings(lambda judge, clip: 1 + judge + clip, judges=4)
    row = row_of(table)
    assert (row["has_intervals"], row["median"]) == (False, 6)
    assert {row["median_low"], row["restricted_mean_low"], row["undetected"][0]["low"]} == {None}
    assert curve_of(table)["band"] == []


def test_sources_share_a_horizon_and_a_band_ends_where_few_clips_go_on():
    agent = viewings(lambda judge, clip: 2 + judge, length=lambda clip: 10 if clip else 30)
    humans = viewings(lambda judge, clip: 99, "human")
    found = time_to_detection(pd.concat([agent, humans]), "human")
    assert (list(found["sources"]), found["times"]) == (["human", "agent"], [2, 5, 10])
    # Eight judges mark at 2 to 9 s, and four let the first 10 s pass.
    row = found["sources"]["agent"]
    assert (row["restricted_mean"], row["difference"]) == near((7, -3))
    assert row["difference_low"] < -3 < row["difference_high"] < 0
    curve = curve_of(agent)
    assert (curve["times"][-1], curve["band"][-1][0]) == (30, 10)
