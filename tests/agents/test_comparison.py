import json
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from scipy import stats

from agents import AgentError
from agents.comparison import Plan, compare, read_conditions, wording
from agents.episodes import setups_of
from agents.registry import find
from analysis.scores import holm
from lab.comparison_page import comparison_page
from scavenge.rules import TILE
from scavenge.versions import new_world
from tests.support.comparisons import plan_of


def command(*arguments):
    call_command("compare", *map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


def test_a_condition_is_read_however_it_is_spaced_and_its_name_reads_back():
    typed = " Reference+hands: curiosity=0.3, spare_seconds = 4  top_speed = 180,bag_weight=5"
    [condition] = read_conditions([typed], [], find)
    assert condition.name == (
        "reference-v1+hands:curiosity=0.3,spare_seconds=4 with bag_weight=5 top_speed=180"
    )
    assert read_conditions([condition.name], [], find) == [condition]


def test_each_condition_is_compared_with_those_that_differ_in_one_thing():
    crossed = plan_of("reference", "greedy", variants=["reach=900", "bag_weight=5"])
    assert crossed.pairs() == [(1, 0), (2, 0), (3, 0), (4, 1), (4, 3), (5, 2), (5, 3)]
    assert plan_of("reference", "greedy reach=900").pairs() == [(1, 0)]
    assert plan_of("gain", "mcdm", "random", all_pairs=True).pairs() == [(1, 0), (2, 0), (2, 1)]


def test_the_tests_are_paired_and_a_change_without_effect_is_said_to_have_none():
    conditions = "reference", "reference top_speed=60", "reference guard_speed=70", "reference"
    result = compare(plan_of(*conditions, levels=2, runs=4))
    usual, slow, *_ = result["conditions"]
    slower, unchanged, twice = result["comparisons"]
    for name in "collection", "coverage":
        expected = stats.ttest_rel(slow["values"][name], usual["values"][name])
        test = slower["outcomes"][name]
        assert test["p"] == pytest.approx(expected.pvalue)
        assert (test["low"], test["high"]) == pytest.approx(expected.confidence_interval())
    assert test["differs"] and test["difference"] < 0
    score, *others = slower["outcomes"].values()
    assert score["p_holm"] == score["p"]
    assert [each["p_holm"] for each in others] == [
        holm(dict(enumerate(each["p"] for each in others))).get(at) for at in range(len(others))
    ]
    assert twice["condition"] == "reference-v1 (2)" and not slower["identical"]
    for same in unchanged, twice:
        assert same["identical"] and same["heatmaps"]["p"] is None
        assert not any(test["p"] or test["differs"] for test in same["outcomes"].values())
    assert np.sum(usual["presence"], axis=1) == pytest.approx([1, 1], abs=1e-3)
    json.dumps(result, allow_nan=False)


def test_agents_come_in_their_known_order_of_predictability():
    result = compare(plan_of("nearest", "nearest+hands", "random", challenge="explore", runs=4))
    plain, with_hands, random = (c["outcomes"]["predictability"] for c in result["conditions"])
    assert plain["low"] == 1 > with_hands["mean"] > random["mean"]
    assert result["notes"]["runs"] == [
        "With only 4 runs of a condition, an interval may be too narrow.",
        "nearest-v1 plays a level in the same way on every seed.",
    ]


def test_a_squad_gathers_from_three_seats_on():
    asked = "patroller:radius=1", "patroller:radius=40", "patroller defenders=2"
    result = compare(plan_of(*asked, challenge="defend", runs=3))
    close, roaming, pair = result["conditions"]
    assert result["score"] == "points"
    assert close["outcomes"]["gathered"]["low"] > roaming["outcomes"]["gathered"]["high"]
    assert pair["gatherings"] == [None] and "gathered" not in result["comparisons"][1]["outcomes"]
    page = comparison_page(result)
    assert [row["label"] for row in page["levels"][0]["gatherings"]] == [
        close["name"],
        roaming["name"],
    ]
    assert result["notes"]["gathered"] == [
        f"A gathering takes 3 avatars, and {pair['name']} has 2."
    ]


def test_a_fallen_defender_is_in_no_map_and_no_gathering(monkeypatch):
    """Of three who never move, one falls halfway, away from the others but within the distance."""
    plan = plan_of("patroller defenders=3", challenge="defend", runs=3)

    def worlds(recording):
        world = new_world(recording.setup)
        yield world
        world.seats[0].health = 0
        world.seats[0].avatar.x += TILE
        yield world

    monkeypatch.setattr("agents.comparison.playing.replay", worlds)
    [squad], start = compare(plan)["conditions"], plan.setups[0].level.start
    assert squad["outcomes"]["gathered"]["mean"] == 0.5
    assert sum(squad["gatherings"][0]) == squad["gatherings"][0][start] == 0.5
    assert squad["presence"][0][start] == 1


def test_the_answer_claims_a_lead_only_where_it_was_tested():
    def statement(*differs):
        means = {"a": 1, "b": 5, "c": 4}
        tested = [{"outcomes": {"points": {"differs": each}}} for each in differs]
        pairs = [{"condition": own, "baseline": its} for own, its in ("ba", "ca", "cb")]
        return wording.statement(
            {
                "challenge": "defend",
                "score": "points",
                "outcomes": {"points": {"label": "points", "kind": "points"}},
                "conditions": [
                    {"name": name, "outcomes": {"points": {"mean": mean}}}
                    for name, mean in means.items()
                ],
                "comparisons": [pair | test for pair, test in zip(pairs, tested, strict=False)],
            }
        )

    lead = "On defend, b has the highest mean points: 5.00. Next is c, at 4.00, and "
    assert statement(True, True).startswith(f"{lead}these two were not tested")
    assert statement(True, True, False).startswith(f"{lead}the gap could be chance. Of 3 comp")
    assert "gap is beyond chance. Of 3 comparisons of points, 1 shows" in statement(
        False, False, True
    )


def test_the_command_writes_text_json_and_a_page_whatever_the_workers(tmp_path):
    asked = ["sneaker", "--variant", "top_speed=1", "--challenge", "sneak", "--runs", 3]
    asked += ["--rule", "seconds=2"]
    result = json.loads(command(*asked, "--json", "--html", tmp_path / "page.html"))
    assert json.loads(command(*asked, "--json", "--workers", 2)) == result
    text, page = command(*asked), (tmp_path / "page.html").read_text()
    assert text.startswith(result["statement"])
    for said in "starting from seconds=2", "sneak was played alone", "made too few moves":
        assert said in text and said in page
    assert all(f"Where they differ on {level['name']}" in page for level in result["levels"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["reference", "top_speed=100"], "an agent and its rules as one condition"),
        (["reference topspeed=100"], "Did you mean top_speed"),
        (["reference trails=1"], "trails is a rule of defend"),
        (["reference", "--rule", "trails=1"], "trails is a rule of defend"),
        (["reference curiosity=1"], "curiosity is a parameter of the agent"),
        (["reference", "sneaker"], "sneaker-v1 cannot play scavenge"),
        (["reference"] * 13, "from 1 to 12 conditions"),
        (["reference", "greedy", "--runs", 500], "20,000 runs in all"),
        (["reference", "--runs", 2], "runs must be from 3"),
        (["reference", "--within", "nan"], "from 0.5 to 20 tiles"),
        (["reference", "--workers", 0], "workers must be"),
        (["random targets_to_tag=200", "--challenge", "hunt"], "hunt needs 200 places"),
    ],
)
def test_a_bad_request_is_refused_before_any_play(arguments, message, monkeypatch):
    monkeypatch.setattr("agents.comparison.playing.run_spec", None)
    with pytest.raises(CommandError, match=message):
        command(*arguments)


def test_a_failed_run_is_never_left_out(monkeypatch):
    monkeypatch.setattr("agents.builtin.greedy.Greedy.act", lambda *_: 99)
    with pytest.raises(AgentError, match="a run of greedy-v1 with reach=900 failed: greedy-v1 ret"):
        compare(plan_of("greedy reach=900"))


def test_a_variant_that_the_game_has_already_is_refused():
    setups = setups_of("defend", rules={"double_damage": 1})
    with pytest.raises(AgentError, match="double_damage=1 changes nothing"):
        Plan("defend", setups, read_conditions(["patroller"], ["double_damage=1"], find))
    without = Plan("defend", setups, read_conditions(["patroller"], ["double_damage=0"], find))
    assert without.pairs() == [(1, 0)]
