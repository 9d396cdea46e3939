import io
import json
import sys

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from analysis import power as planning
from lookalike import cli
from tests.support.site import ROOT

REFERENCE = ROOT / "tests/analysis/data/crossed_ratings.csv"
SMALL = pd.read_csv(REFERENCE).head(160)


def run(command, *arguments):
    call_command(command, *map(str, arguments), stdout=(out := io.StringIO()))
    return out.getvalue()


@pytest.fixture
def analysed(tmp_path):
    def analysed(content, *options):
        path = tmp_path / "ratings.csv"
        path.write_text(content if isinstance(content, str) else content.to_csv(index=False))
        return json.loads(run("analyse", path, "--json", *options))

    return analysed


def test_the_clips_that_cost_an_agent_its_pass_are_named(tmp_path):
    table = pd.read_csv(REFERENCE).query("source == 'human'")
    lapses = sorted(set(table["clip"]))[:6]
    better = (table["rating"] + (table.index % 4 > 0)).clip(upper=5)
    agent = table.assign(source="agent", rating=better.mask(table["clip"].isin(lapses), 1))
    pd.concat([table, agent]).to_csv(path := tmp_path / "ratings.csv")
    text = run("analyse", path, "--margin=0.75", "--html", tmp_path / "report.html")
    assert "agent gets no pass" in text
    assert set(text.split("The clips caught: ")[1].splitlines()[0].split(", ")) == set(lapses)
    assert f"<code>{lapses[0]}</code>" in (tmp_path / "report.html").read_text()


def test_a_report_never_takes_the_place_of_a_table(tmp_path):
    first, second, key = (tmp_path / name for name in ("first.csv", "second.dat", "key.txt"))
    for path in first, second, key:
        path.write_text("kept")
    for out in first, second, key:
        with pytest.raises(CommandError, match="would overwrite"):
            run("analyse", "--html", out, second, "--key", key)
        assert out.read_text() == "kept"


def test_analysed_is_read_as_other_programs_save_it(analysed):
    rows = "1,a,human,4,1.0\n2,a,human,2,0.0\n3,a,human,1,FALSCH\nNA,a,human,5,perhaps\n"
    found = analysed("judge,clip,source,rating,analysed\n" + rows, "--scale", 1, 5)
    assert found["sources"]["human"]["mean"] == 4.5
    assert "neither true nor false, all kept: 1. Ratings with NA" in " ".join(found["notes"])


def test_a_split_names_the_humans_since_an_agent_may_be_called_baseline(tmp_path):
    table = pd.read_csv(REFERENCE).head(150).assign(half="first")
    table["source"] = table["source"].map({"human": "people"}).fillna("baseline")
    table.to_csv(path := tmp_path / "ratings.csv")
    run("analyse", path, "--human=people", "--by=half", "--html", out := tmp_path / "report.html")
    assert "baseline \N{MINUS SIGN} people" in out.read_text()


def test_the_json_holds_what_is_promised():
    expected = json.loads(REFERENCE.with_suffix(".expected.json").read_text())
    found = json.loads(run("analyse", REFERENCE, "--json"))
    assert (found["ratings"], found["judges"], found["clips"]) == (4000, 200, 120)
    means = pd.read_csv(REFERENCE).groupby("source")["rating"].mean()
    worst = found["sources"]["agent_c"]
    assert (worst["n"], worst["mean"], worst["verdict"]) == (1000, means["agent_c"], "less-human")
    assert worst["difference"] == pytest.approx(means["agent_c"] - means["human"])
    assert worst["low"] < worst["mean"] < worst["high"]
    assert worst["difference_low"] < worst["difference"] < worst["difference_high"]
    assert found["ordinal_model"]["sd"] == pytest.approx(expected["re_sd"], abs=0.002)
    assert found["ordinal_model"]["effects"]["agent_c"] == pytest.approx(
        {"estimate": expected["estimate"]["sourceagent_c"], "se": expected["se"]["sourceagent_c"]},
        abs=0.002,
    )


def test_a_table_as_people_save_it_gives_the_clean_result(analysed):
    messy = SMALL.rename(columns={"judge": " Rater ", "rating": "SCORE"}).astype({"SCORE": float})
    messy["source"] = messy["source"].mask(
        messy.index % 2 == 1, messy["source"].replace("human", "Human")
    )
    text = "\ufeffMy study\n\n" + messy.to_csv(index=False, sep=";", decimal=",") + ";;;\n"
    assert analysed(text, "--judge", "rater", "--rating", "score") == analysed(SMALL)


@pytest.mark.parametrize(
    ("points", "scale"),
    [((2, 2, 3, 4, 5), [1, 5]), ((0, 10, 20, 90, 100), [0, 100]), ((0, 0, 1, 1, 1), [0, 1])],
)
def test_the_scale_is_found(analysed, points, scale):
    found = analysed(SMALL.assign(rating=[points[each - 1] for each in SMALL["rating"]]))
    assert (found["scale"], found["margin"]) == (scale, (scale[1] - scale[0]) / 8)


def test_ids_in_another_case_and_missing_players_change_nothing(analysed):
    judges = SMALL["judge"].mask(SMALL.index % 2 == 0, SMALL["judge"].str.upper())
    assert analysed(SMALL.assign(judge=judges, player="NA", set="NA")) == analysed(SMALL)


def test_judges_who_never_change_their_rating_pass_nobody(analysed):
    found = analysed(SMALL.assign(rating=SMALL.groupby("judge").ngroup() % 2 + 3), "--margin", 2)
    assert found["sources"]["agent_c"]["verdict"] == "inconclusive"
    assert "the same rating" in found["sources"]["agent_c"]["reason"]


def test_empty_ratings_are_counted(analysed):
    found = analysed(SMALL.assign(rating=SMALL["rating"].mask(SMALL.index < 3)))
    assert (found["ratings"], found["empty_ratings"]) == (157, 3)
    assert found["notes"] == ["Rows left out for an empty rating: 3."]


@pytest.mark.parametrize(
    "table",
    [SMALL.head(0), SMALL.head(1), SMALL.head(20), SMALL.assign(rating=3), SMALL.assign(clip=1)],
    ids=["nothing", "one rating", "one judge", "constant", "one clip"],
)
def test_too_little_is_never_a_verdict(analysed, table, tmp_path):
    found = analysed(table, "--html", tmp_path / "report.html")
    assert {row["verdict"] for row in found["sources"].values()} <= {None, "inconclusive"}
    assert (found["ordinal_model"], bool(found["not_estimable"])) == (None, True)
    assert "nan" not in run("analyse", tmp_path / "ratings.csv").lower().split()


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"rating": "good"}, [], "row 7: rating 'good'"),
        ({"rating": 99}, [], "row 7: the rating 99 lies far from the others"),
        ({"rating": -1}, [], "row 7: the rating -1 lies far"),
        ({"rating": 7}, [], "row 7: the rating 7 lies far"),
        ({"rating": 6}, ["--scale", 1, 5], "row 7: the rating 6 is off the scale"),
        ({"judge": ""}, [], "row 7: judge is empty"),
        ({}, ["--human", "people"], "no source 'people' for --human. It has: agent_a"),
        ({}, ["--control", "random"], "no source 'random' for --control"),
        ({}, ["--clip", "video"], "video"),
        ({}, ["--margin", "0"], "expected a number from"),
    ],
)
def test_a_problem_names_its_row_and_cause(analysed, change, options, message):
    table = SMALL.astype(object)
    for column, value in change.items():
        table.loc[5, column] = value
    with pytest.raises(CommandError, match=message):
        analysed(table, *options)


def test_codes_labels_and_a_key_give_the_clean_result(analysed, tmp_path):
    words = ["No, never", "Hardly", "Unsure", "Likely", "Yes"]
    answers = SMALL.assign(rating=[words[each - 1] for each in SMALL["rating"]])
    wide = answers.pivot(index="judge", columns="clip", values="rating").fillna("-99")
    SMALL[["clip", "source"]].to_csv(key := tmp_path / "key.csv", index=False)
    labels = '"No, never", Hardly,Unsure,Likely,Yes'
    found = analysed(wide.reset_index(), "--key", key, "--labels", labels, "--missing", -99, "8,9")
    with pytest.raises(CommandError, match="'-99' is not among --labels"):
        run("power", "--pilot", tmp_path / "ratings.csv", "--key", key, "--labels", labels)
    for source, expected in analysed(SMALL)["sources"].items():
        for figure in "n", "mean", "low", "high", "verdict":
            assert found["sources"][source][figure] == pytest.approx(expected[figure])


def test_a_name_that_the_terminal_cannot_show_is_escaped(tmp_path, monkeypatch):
    SMALL.replace("agent_c", "zoë").to_csv(path := tmp_path / "ratings.csv", index=False)
    monkeypatch.setattr(sys, "argv", ["lookalike", "analyse", str(path)])
    monkeypatch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO(), "ascii"))
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    monkeypatch.setattr("django.db.connections.close_all", lambda: None)
    cli.main()
    out.seek(0)
    assert r"zo\xeb: mean" in out.read()


def test_power_grows_with_the_study_and_can_start_from_a_pilot(monkeypatch):
    monkeypatch.setattr(planning, "JUDGES", (10, 150))
    monkeypatch.setattr(planning, "SETS", (6, 50))
    found = json.loads(run("power", "--studies", 40, "--pilot", REFERENCE, "--json"))
    assert found["population"]["judge_sd"] == pytest.approx(0.78, abs=0.01)
    assert found["sizes"][0]["power"] < 0.2 < 0.9 < found["sizes"][-1]["power"]
    assert (found["smallest"]["judges"], found["smallest"]["sets"]) == (150, 50)
    assert "end in “less-human”" in run("power", "--studies", 10, "--difference", -1)
    with pytest.raises(CommandError, match="beyond the end of the scale"):
        run("power", "--difference", 4)


def test_agents_are_compared_and_the_verdict_is_split(analysed, tmp_path):
    table = pd.read_csv(REFERENCE).head(800)
    table["Skill"] = pd.factorize(table["judge"])[0] % 2
    table["Skill"] = table["Skill"].map({0: "<b>high", 1: "low"})
    found = analysed(table, "--by", "skill", "--html", page := tmp_path / "report.html")
    assert {"a", "b", "difference", "low", "high", "p_holm"} <= found["contrasts"][0].keys()
    assert (len(found["contrasts"]), found["sources"]["agent_c"]["rank"]) == (3, 4)
    assert found["by"]["exploratory"]
    low = table.query("Skill == 'low'").groupby("source")["rating"].mean()
    high, theirs = found["by"]["groups"]
    assert theirs["sources"]["agent_c"]["difference"] == pytest.approx(
        low["agent_c"] - low["human"]
    )
    html = page.read_text()
    assert all(each in html for each in ("Ranking by", "against each other", "&lt;b&gt;high"))
    assert high["value"] not in html
    for column, message in ("skil", "no column 'skil' for --by.*Skill"), ("Source", "cannot be"):
        with pytest.raises(CommandError, match=message):
            analysed(table, "--by", column)


def test_a_wide_table_is_split_by_its_own_column_or_by_the_keys(analysed, tmp_path):
    (key := tmp_path / "key.csv").write_text("clip,source,level\nq1,human,x\nq2,bot,y\n")
    for column, values in ("age", ["20", "30"]), ("level", ["x", "y"]):
        found = analysed("age,q1,q2\n20,5,1\n30,4,2\n", "--key", key, "--by", column)
        assert [group["value"] for group in found["by"]["groups"]] == values


def test_a_table_without_humans_must_say_so(analysed, tmp_path):
    agents = SMALL.query("source != 'human'")
    with pytest.raises(CommandError, match=r"no source 'human'.*--no-humans"):
        analysed(agents)
    found = analysed(agents, "--no-humans", "--html", page := tmp_path / "report.html")
    assert (found["human"], len(found["contrasts"])) == (None, 3)
    assert {row["verdict"] for row in found["sources"].values()} == {None}
    said = page.read_text().split("<main")[1].split("</main>")[0]
    said += run("analyse", tmp_path / "ratings.csv", "--no-humans")
    assert "Ranking" in said
    assert not any(word in said.lower() for word in ("verdict", "baseline", "unchecked"))
    with pytest.raises(CommandError, match="leave out --no-humans"):
        analysed(SMALL, "--no-humans")


def test_the_earlier_method_gives_the_earlier_numbers(analysed):
    new, old = (
        analysed(SMALL, *more)["sources"]["agent_c"] for more in ([], ["--interval=banerjee"])
    )
    assert (old["difference_low"], old["difference_high"]) == pytest.approx(
        (-1.471396, -0.178604), abs=1e-6
    )
    assert old["difference_low"] != pytest.approx(new["difference_low"])
