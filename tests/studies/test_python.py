"""The four functions for notebooks, against the commands and the report."""

import io
import json
import pickle
import zipfile

import pandas as pd
import pytest
from django.core.management import call_command

import lookalike
from analysis.simulation import Size
from studies.export.package import write_package
from studies.export.scope import Scope
from studies.findings.cached_results import current
from studies.findings.judgments import JUDGMENTS
from studies.models import Judgment, Participant
from tests.support.simulated import add_pairs, fill
from tests.support.site import ROOT
from tests.support.studies import make_study

RELEASED = ROOT / "tests/releases/e8c0959/exports"
TEXTS = ["=1+1", "-a", "-1", '@ü\n"x"', "'quoted", "'-1", "NA", "007"]


def command(*arguments):
    call_command(*map(str, arguments), "--json", stdout=(out := io.StringIO()))
    return json.loads(out.getvalue())


def figures(table, sources):
    """Those of the frame, and the same of a report's sources."""
    columns = table.select_dtypes("number").columns.intersection([*sources["human"]])
    theirs = pd.DataFrame.from_dict(sources, orient="index").loc[table.index, columns]
    assert len(columns) > 5 and len(table) == len(sources)
    return [each.astype(float).to_numpy() for each in (table[columns], theirs)]


def same(ours, theirs):
    return ours == pytest.approx(theirs, nan_ok=True)


@pytest.fixture(scope="module")
def ratings():
    return pd.read_csv(ROOT / "tests/analysis/data/crossed_ratings.csv", nrows=120)


@pytest.fixture(scope="module")
def walks():
    return pd.DataFrame(
        {"run": run, "source": source, "t": t / 10, "x": t * pace, "y": run + t % 3 / 4}
        for run, (source, pace) in enumerate([("human", 0.2), ("human", 0.3), ("bot", 0.4)])
        for t in range(30)
    )


def test_analyse_gives_the_commands_numbers_as_a_frame(ratings, tmp_path):
    ratings.to_csv(path := tmp_path / "ratings.csv", index=False)
    told = command("analyse", path, "--margin", 0.4, "--scale", 1, 5)
    found = lookalike.analyse(
        ratings.rename(columns={"judge": "who"}).set_index("who"),
        judge="who",
        margin=0.4,
        scale=(1, 5),
    )
    assert json.loads(json.dumps(found.summary)) == told | {"file": "The table"}
    assert same(*figures(found, told["sources"]))
    assert type(found[["mean"]]) is pd.DataFrame
    assert "no `control` is named" in found._repr_html_()
    assert pickle.loads(pickle.dumps(found)).notes == found.notes


def test_rank_gives_the_commands_numbers_and_keeps_names_as_text(tmp_path):
    rows = [("<b>", "human", each) for each in ("left", "right", "tie", "left", "human")]
    pairs = pd.DataFrame([*rows, ("c", "<b>", "right")], columns=["Left", "Right", "Winner"])
    pairs.assign(judge=range(6)).to_csv(path := tmp_path / "pairs.csv", index=False)
    found = lookalike.rank(pairs.assign(judge=range(6)))
    assert found.summary == command("rank", path) == lookalike.rank(path).summary
    assert found.win_rates.loc["<b>"].to_list() == pytest.approx(
        [{"human": 0.5, "c": 1}.get(each, float("nan")) for each in found.index], nan_ok=True
    )
    assert any("<b>" in note for note in found.notes)
    assert "<b>" not in found._repr_html_()


def test_compare_paths_gives_the_commands_numbers_however_the_columns_are_named(walks, tmp_path):
    walks.to_csv(path := tmp_path / "walks.csv", index=False)
    told = command("comparepaths", path, "--edges", 0, 12, 0, 4, "--cell", 1)
    logged = walks.assign(t=pd.to_timedelta(walks["t"], "s")).rename(columns={"y": "PosZ"})
    for table in walks, logged:
        found = lookalike.compare_paths(table, edges=(0, 12, 0, 4), cell=1)
        assert json.loads(json.dumps(found.summary)) == told
    busiest = found.maps.query("source == 'bot'").nlargest(1, "percent")
    assert busiest["y"].item() == 2.5
    assert "Too few runs" in found.loc["bot", "reason"]
    assert found.measures.empty


def test_a_refusal_names_the_frames_own_row_and_the_functions_argument(ratings, walks):
    def refusal(function, table, **options):
        with pytest.raises(ValueError) as raised:
            function(table, **options)
        return str(raised.value)

    worded = ratings.astype({"rating": object})[5:]
    worded.loc[7, "rating"] = "row 3 --by"
    told = refusal(lookalike.analyse, worded)
    assert "row 7: rating 'row 3 --by'" in told and "labels=[A, B, C]" in told
    assert "give human=None" in refusal(lookalike.analyse, ratings, human="people")
    assert "with `rating`" in refusal(lookalike.analyse, ratings.drop(columns="rating"))
    assert "`margin`" in refusal(lookalike.analyse, ratings, margin=0)
    for name, wrong in {"margin": "0.5", "scale": 5, "by": ["judge"]}.items():
        assert f"`{name}`" in refusal(lookalike.analyse, ratings, **{name: wrong})
    assert "no source '0'" in refusal(lookalike.analyse, ratings, human=0)
    pairs = pd.DataFrame({"judge": 1, "left": "a", "right": "b", "winner": ["a", "c"]}, ["x", "y"])
    assert "row y: winner 'c'" in refusal(lookalike.rank, pairs)
    assert "Cannot read" in refusal(lookalike.rank, ROOT / "none.csv")
    lost = walks.assign(x=walks["x"].mask(walks.index == 40))[10:]
    assert "row 40: x is empty" in refusal(lookalike.compare_paths, lost)
    assert refusal(lookalike.compare_paths, walks, human="we").endswith("with `human`.")


@pytest.mark.django_db
def test_a_package_gives_its_texts_back_and_reproduces_the_report(tmp_path):
    study = make_study(
        ("agents: [reference, greedy]", "agents: [reference, greedy, random]"),
        ("control: none", "control: random"),
        ("judge:\n", "judge:\n  margin: 0.8\n  primary_comparison: [greedy-v1, reference-v1]\n"),
        play=None,
    )
    fill(study, Size(judges=8, trials=10, clips=4, players=4, matched=False), [0, -1, -2])
    add_pairs(study, 6, [0.5, 0.6, 0.7])
    Participant.objects.filter(pk=Judgment.objects.first().showing.trial.judge_id).update(
        excluded_because="by hand"
    )
    for judgment, text in zip(Judgment.objects.all(), TEXTS, strict=False):
        Judgment.objects.filter(pk=judgment.pk).update(reason=text)
    write_package(Scope(study), file := io.BytesIO())
    package, report = lookalike.read_package(file), current(study, JUDGMENTS)

    assert sorted(package["ratings"]["reason"].dropna()) == sorted(TEXTS)
    joined = package["ratings"].merge(
        package["participants"][["participant"]], left_on="judge", right_on="participant"
    )
    for found, part in (lookalike.analyse(joined), "ratings"), (lookalike.rank(package), "pairs"):
        assert same(*figures(found, report[part]["sources"]))
        theirs = pd.DataFrame(report[part]["contrasts"])
        assert found.contrasts["primary"].sum() == (part == "ratings")
        assert found.contrasts[["a", "b"]].equals(theirs[["a", "b"]])
        assert same(found.contrasts["p_holm"].to_numpy(), theirs["p_holm"].to_numpy(float))
    assert lookalike.analyse(package).notes[-1].endswith("0.8. The control is random-v1.")


def test_a_released_package_is_typed_and_analysed_as_it_was_then(tmp_path):
    zipfile.ZipFile(RELEASED / "small.zip").extractall(folder := tmp_path / "small")
    package, unpacked = map(lookalike.read_package, [RELEASED / "small.zip", tmp_path])
    assert all(table.equals(unpacked[name]) for name, table in package.items())
    kinds = package["showings"].dtypes[["judge", "side", "analysed", "shown_at", "watched"]]
    assert list(map(str, kinds)) == ["str", "Int64", "boolean", "datetime64[us, UTC]", "float64"]
    assert same(*figures(lookalike.analyse(package), package.results["ratings"]))
    uncontrolled = lookalike.analyse(package["ratings"].query("source != 'random-v1'"))
    assert "no agent can pass" in uncontrolled.notes[-1]
    assert lookalike.rank(RELEASED / "small.zip")["n"].sum() == 16
    # Of its ten sets, three were dropped or are of an excluded player.
    assert package.paths.groupby("source")["run"].nunique().to_list() == [7] * 4
    with pytest.raises(ValueError, match="the package's `paths`"):
        lookalike.compare_paths(package["trajectories"])

    def refusal(name, old, new):
        before = (folder / name).read_bytes()
        (folder / name).write_bytes(before.replace(old, new))
        with pytest.raises(ValueError, match="Cannot read") as raised:
            lookalike.read_package(folder)
        (folder / name).write_bytes(before)
        return str(raised.value)

    assert "If a spreadsheet saved it" in refusal("data/table-participants_data.csv", b",", b";")
    assert "a later release" in refusal("study.json", b'"format": 1', b'"format": 2')
    assert "lies outside it" in refusal("datapackage.json", b'"data/', b'"../small/data/')
    with pytest.raises(ValueError, match="not a ZIP"):
        lookalike.read_package((RELEASED / "small.zip").read_bytes()[:-100])
