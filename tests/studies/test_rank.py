"""The commands for pairs, and planning them in the console."""

import io
import json
import zipfile

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from django.core.management import CommandError, call_command

from analysis import power
from analysis.pairs import reading
from analysis.pairs.reading import read_pairs
from analysis.ratings.rows import File
from analysis.tables import TableError
from studies.findings import planning
from tests.support.console import computed
from tests.support.site import ROOT
from tests.support.studies import make_study

HEADER = "judge,left,right,winner\n"
CLEAN = HEADER + "1,a,b,left\n1,b,a,left\n2,a,b,tie\n2,b,a,right\n"


def run(command, *arguments):
    call_command(command, *map(str, arguments), stdout=(out := io.StringIO()))
    return out.getvalue()


def read(text):
    return read_pairs(File(text.encode(), "pairs.csv"))


def winners(rows):
    return read(HEADER + rows).table["winner"].tolist()


def test_a_table_reads_the_same_however_it_was_saved():
    typed = (
        "Our pairs\n\nWinner;Left;RIGHT;Participant\nA;a;b;1\n LEFT;b;a;1\n\nDraw;a;b;2\na;B;a;2\n"
    )
    clean = read(CLEAN).table
    assert read(typed + "Collected in May\n").table.equals(clean)
    assert read_pairs(pd.read_csv(io.StringIO(CLEAN))).table.equals(clean)


def test_rows_that_do_not_count_are_left_out_and_counted():
    found = read(
        "judge,left,right,winner,practice,analysed\n1,a,b,a,no,TRUE\n1,a,b,b,yes,\n"
        "2,a,b,b,0,false\n2,a,b,NA,,\n3,a,a,a,,\n3,a,a,tie,,\n"
    )
    assert found.table["winner"].tolist() == ["left"]
    assert [note[-2] for note in found.notes] == ["2", "1", "2"]


def test_words_are_read_as_programs_and_word_processors_spell_them():
    rows = "1,a,b,Model B\n1,a,b,model_a\n1,a,b,Can\u2019t tell.\n1,a,b,cannot_tell\n"
    assert winners(rows) == ["right", "left", "tie", "tie"]
    marks = "".join(f"1,a,b,a,{mark}\n" for mark in ("1.0", "x", "WAHR", "FALSCH", "NA"))
    assert len(read("judge,left,right,winner,excluded\n" + marks).table) == 2


def test_a_source_may_be_called_left_or_tie():
    assert winners("1,a,left,left\n1,a,tie,tie\n1,a,b,right\n") == ["left", "tie", "right"]
    assert winners("1,a,left,left\n1,tie,a,tie\n1,a,b,a\n") == ["right", "left", "left"]
    assert winners("1,none,a,none\n") == ["left"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "3,a,b,c\n", "row 6: winner 'c' is not left, right, tie, a or b"),
        (CLEAN + "3,,b,left\n", "row 6: left is empty"),
        (CLEAN + ",a,b,left\n", "row 6: judge is empty"),
        (CLEAN + "NA,a,b,left\n", "row 6: judge is empty"),
        ("judge,left,right,winner,excluded\n1,a,b,a,too fast\n", "row 2: excluded 'too fast' is"),
        (CLEAN + "3,a.,b,left\n", "row 6: source 'a.' differs"),
        (CLEAN + "3,a,left,left\n3,a,b,a\n", "row 6: winner 'left' may mean the source"),
        (HEADER + "1,a,tie,tie\n1,a,b,a\n1,a,b,tie\n", "row 2: winner 'tie' may mean"),
        (HEADER + "1,a,b,\n", "no pairs to rank. Rows left out for an empty winner: 1"),
        (HEADER, "no pairs to rank"),
        ("judge,left,right\n1,a,b\n", "no column named winner"),
        (HEADER + "".join(f"1,a,b{n},a\n" for n in range(100)), "101 sources: the limit is 100"),
    ],
)
def test_bad_input_is_named(text, message):
    with pytest.raises(TableError, match=message):
        read(text)


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(reading, "MAX_PAIRS", 3)
    with pytest.raises(TableError, match="4 rows: the limit is 3"):
        read(CLEAN)


def test_the_choices_of_an_earlier_release_are_ranked(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/releases/e8c0959/exports/varied.zip") as package:
        [path] = (package.extract(n, tmp_path) for n in package.namelist() if "choices" in n)
    exported = pd.read_csv(path).query("analysed")
    found = json.loads(run("rank", path, "--json"))
    assert found["pairs"] == len(exported) > 0
    for source, rows in exported.groupby("source"):
        assert found["wins"]["human"][source]["wins"] == rows["correct"].sum()
    assert any("simulated" in note for note in found["notes"])


def test_the_command_gives_json_text_and_a_page(tmp_path):
    path, out = tmp_path / "pairs.csv", tmp_path / "pairs.html"
    path.write_text(CLEAN.replace("b", "items").replace(",a,", ",<i>a,") + "3,items,items,tie\n")
    found = json.loads(run("rank", path, "--json", "--html", out))
    assert (found["pairs"], found["ties"]) == (5, 2)
    promised = {"strength", "low", "high", "rank", "rank_low", "rank_high", "win_rate"}
    assert promised <= found["sources"]["items"].keys()
    text = out.read_text()
    page = BeautifulSoup(text[text.index("<main") : text.index("</main>")], "html.parser")
    assert [th.text.strip() for th in page.select("#pairs tbody th")] == ["<i>a", "items"]
    assert "62% of 4" in page.select_one("#win-rates").text and page.select("#same-source td")
    assert "0 is the average" in run("rank", path)
    with pytest.raises(CommandError, match="would overwrite"):
        run("rank", path, "--html", path)


def test_power_for_pairs_grows_with_the_study(monkeypatch):
    def powers(*flags):
        found = json.loads(run("power", "--studies", 10, "--json", *flags))
        return found["verdict"], *(size["power"] for size in found["sizes"])

    monkeypatch.setattr(power, "JUDGES", (5, 250))
    monkeypatch.setattr(power, "SETS", (80,))
    for flags, outcome in (
        (["--pairs", "--ties", 0.2], "equivalent"),
        (["--pairs", "all", "--difference", -0.12], "less-human"),
        (["--pairs", "agent-agent", "--compare", "holm"], "different"),
    ):
        wanted, few, many = powers(*flags)
        assert (wanted, few < 0.5, many > 0.8) == (outcome, True, True)
    with pytest.raises(CommandError, match="a win rate less a half"):
        run("power", "--pairs", "--difference", -1)
    with pytest.raises(CommandError, match="needs pairs with humans"):
        run("power", "--pairs", "agent-agent")


@pytest.mark.django_db
def test_the_power_tab_plans_the_pairs_of_a_study(admin_client, monkeypatch):
    monkeypatch.setattr(planning, "STUDIES", 2)
    monkeypatch.setattr(power, "JUDGES", (250,))
    monkeypatch.setattr(power, "SETS", (50,))
    address = "/console/studies/small/power/"
    study = make_study(("trials: 1", "trials: 1\n      trial: pair\n      pairs: any"), play=None)
    page = BeautifulSoup(admin_client.get(address).text, "html.parser")
    assert [each.text for each in page.select("#goals > *")] == list(planning.GOALS.values())[2:]
    assert not planning.is_planned(study)

    asked = "difference=0.3&trials=12&ties=0.1&clip_sd=0.5&judge_by_source_sd=0&player_sd=0"
    assert (
        "end in “more-human” 100%" in computed(admin_client, f"{address}?goal=pairs&{asked}").text
    )
    page = computed(admin_client, f"{address}?goal=comparison&{asked}")
    assert "250 judges with 12 pairs each" in page.text and "Holm's correction" in page.text
    assert planning.is_planned(study)

    study = make_study(("trials: 1", "trials: 1\n      trial: lineup"), play=None)
    assert not planning.is_planned(study)
    assert "12 orders each" in computed(admin_client, f"{address}?goal=comparison&{asked}").text
    assert "end in" not in admin_client.get(f"{address}?goal=pairs&{asked}").text


@pytest.mark.django_db
def test_the_power_tab_plans_a_contrast_of_ratings(admin_client, monkeypatch):
    monkeypatch.setattr(planning, "STUDIES", 60)
    monkeypatch.setattr(power, "JUDGES", (40,))
    monkeypatch.setattr(power, "SETS", (20,))
    address = "/console/studies/small/power/?goal=contrast"
    asked = "&trials=12&judge_sd=0.8&clip_sd=0.5&judge_by_source_sd=0.3&player_sd=0.3&difference="
    agents = "reference, greedy", "reference, greedy, nearest, gain, mcdm"
    steps = "trials: 1", "trials: 4\n    - {type: judge, id: pairs, trial: pair, trials: 3}"

    def share(difference, *changes):
        study = make_study(agents, steps, *changes, play=None)
        computed(admin_client, f"{address}{asked}{difference}")
        assert planning.is_planned(study)
        return study.derived.latest("made_at").content["rows"][0]["power"]

    primary = "judge:\n", "judge:\n  primary_comparison: [greedy, gain]\n"
    assert share(0.01) < 0.1 < share(0.8) < 0.6 < share(0.8, primary)
    page = computed(admin_client, f"{address}{asked}0")
    assert "a difference other than 0" in page.select_one("[role=alert]").text
    assert computed(admin_client, address).select_one("[name=trials]")["value"] == "4"
