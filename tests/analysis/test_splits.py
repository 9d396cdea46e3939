import pandas as pd
import pytest

from analysis.groups import groups_in
from analysis.simulation import Size
from analysis.splits import split_verdicts
from analysis.summary import Question
from tests.analysis.test_verdict import table


def grouped(cells, judges=None, order=()):
    found = groups_in(pd.Series(cells), pd.Series(judges or range(len(cells))), order)
    return list(found.of_rating.astype(object).fillna("")), found.names


@pytest.mark.parametrize(
    ("cells", "groups", "names"),
    [
        (["a  Lot", "A lot", "A lot.", "A lot"], ["A lot"] * 4, ["A lot"]),
        (["None", "NA", "", None, "-", "Some"], ["None", "", "", "", "", "Some"], ["None", "Some"]),
        (["10", "2", "2,0", 2.0], ["10", "2", "2", "2"], ["2", "10"]),
        (["", ""], ["", ""], []),
    ],
)
def test_values_are_grouped_as_a_reader_would(cells, groups, names):
    assert grouped(cells) == (groups, names)


def test_many_numbers_become_ranges_and_a_given_order_holds():
    assert grouped(list(range(20, 50)))[1] == ["20 to 29", "30 to 39", "40 to 49"]
    assert grouped(["High", "Else", "Low"], order=["low", "high"])[1] == ["Low", "High", "Else"]


def test_a_value_on_each_judges_first_row_stands_for_the_rest():
    assert grouped(["x", "", "y", ""], [1, 1, 2, 2])[0] == [*"xxyy"]
    assert grouped(["x", "", "", "y"], [1, 1, 2, 2])[0] == ["x", "", "", "y"]


def test_each_group_gets_its_own_verdict_and_its_own_check_of_the_control():
    ratings = table({"agent": 0, "control": -1.8}, Size(103, 21, 30, 30)).reset_index(drop=True)
    ratings["kind"] = pd.cut(ratings["judge"], [-1, 49, 99, 101], labels=["sharp", "blind", "rare"])
    # These judges take the control for a human, which the others' ratings hide.
    blind = (ratings["kind"] == "blind") & (ratings["source"] == "control")
    ratings.loc[blind, "rating"] = 3 + ratings["judge"][blind] % 2
    split = split_verdicts(
        ratings.astype({"kind": object}), "kind", Question("human", "control", 0.75, (1, 5))
    )
    blind, rare, sharp = split["groups"]
    assert sharp["sources"]["agent"]["verdict"] == "equivalent"
    assert sharp["contrasts"][0]["higher"] == "agent"
    assert "did not clearly spot the control" in blind["sources"]["agent"]["reason"]
    assert (rare["judges"], rare["sources"], "Too few" in rare["reason"]) == (2, {}, True)
    assert "no value: 21" in split["notes"][1]

    each_alone = ratings.assign(kind="judge " + ratings["judge"].astype(str))
    many = split_verdicts(each_alone, "kind", Question("human", None, 0.5, (1, 5)))
    assert (len(many["groups"]), "103 values" in many["notes"][1]) == (12, True)
