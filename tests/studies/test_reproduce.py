"""The package's scripts, run as a reader would run them."""

import json
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

from analysis.simulation import Size
from replays.models import Clip, Run
from studies.export.package import write_package
from studies.export.scope import Scope
from studies.findings.cached_results import current
from studies.findings.judgments import JUDGMENTS
from tests.conftest import program
from tests.support.crowds import crowded_study
from tests.support.simulated import add_pairs, fill
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db


def unpacked(study, folder, **options):
    with (folder / "package.zip").open("w+b") as file:
        write_package(Scope(study, **options), file)
        zipfile.ZipFile(file).extractall(folder)
    return json.loads((folder / "results.json").read_text())


def reproductions(folder):
    """R comes last, as the test is skipped from there if it is missing."""

    def run(*command):
        return subprocess.run(command, cwd=folder, capture_output=True, text=True)

    yield run(sys.executable, "reproduce.py")
    yield run(program("install R (Debian: apt install r-base-core)", "Rscript"), "reproduce.R")


def assert_reproduced(folder):
    for done in reproductions(folder):
        assert (done.returncode, done.stderr) == (0, "")
        assert "Every figure agrees" in done.stdout


def test_the_scripts_reproduce_the_report_and_doubt_a_pass_as_it_does(tmp_path):
    study = crowded_study(players=8, judges=20)
    # Three of one agent's clips become cuts of one run, to different lengths.
    cuts = Clip.objects.filter(
        source="reference-v1", memberships__clip_set__in=study.sets.all()[2:7:2]
    )
    for at, clip in enumerate(cuts):
        Run.objects.filter(pk=clip.run_id).update(seed=99)
        Clip.objects.filter(pk=clip.pk).update(end_tick=20 + at)
    results, report = unpacked(study, tmp_path), current(study, JUDGMENTS)
    rated = pd.read_csv(tmp_path / "data/table-ratings_data.csv").query("clip != same_run")
    assert (rated["clip"].nunique(), rated["same_run"].nunique()) == (2, 1)
    for ours, theirs in zip(results["contrasts"], report["ratings"]["contrasts"], strict=True):
        assert ours == pytest.approx(theirs)
    for table in "ratings", "choices":
        assert results[table].keys() == report[table]["sources"].keys()
        for source, figures in results[table].items():
            reported = report[table]["sources"][source]
            assert (figures.pop("lapses") or {}) == (reported["lapses"] or {})
            assert figures == pytest.approx({name: reported[name] for name in figures})
    verdicts = [results["ratings"][name]["verdict"] for name in ("reference-v1", "random-v1")]
    assert verdicts == ["equivalent", "less-human"]
    assert_reproduced(tmp_path)

    whole = json.loads((tmp_path / "results.json").read_text())
    whole["contrasts"][0]["p_holm"], whole["ratings"]["human"]["rank_high"] = 0.77, 9
    (tmp_path / "results.json").write_text(json.dumps(whole | {"control": "reference-v1"}))
    for done in reproductions(tmp_path):
        assert done.returncode
        assert "reference-v1, verdict: inconclusive here, equivalent reported" in done.stderr
        assert "0.77 reported" in done.stderr and "here, 9 reported" in done.stderr


def test_the_scripts_withhold_a_pass_for_the_same_clips(tmp_path):
    study = make_study()
    fill(study, Size(40, 20, 40, 20), [[-2.1] * 8 + [0.525] * 32, 0])
    add_pairs(study, 12, correct=[0.5, 0.95])
    study = make_study(("judge:\n", "judge:\n  margin: 0.75\n  interval: banerjee\n"), play=None)
    results = unpacked(study, tmp_path)
    found = results["ratings"]["reference-v1"]
    assert (found["verdict"], found["lapses"]["pass_withheld"]) == ("inconclusive", True)
    assert results["choices"]["greedy-v1"]["lapses"]["caught"] > 10
    for done in reproductions(tmp_path):
        assert (done.returncode, done.stderr) == (0, "")
        assert all(clip in done.stdout for clip in found["lapses"]["caught_clips"])


def test_a_small_package_for_sharing_is_reproduced_from_what_it_holds(tmp_path):
    study = crowded_study(players=4, judges=5)
    whole, shared = unpacked(study, tmp_path), unpacked(study, tmp_path, for_sharing=True)
    assert shared["ratings"] != whole["ratings"]
    assert_reproduced(tmp_path)


def test_a_study_without_humans_is_reproduced(tmp_path):
    alone = """\
slug: alone
title: Agents alone
consent: {text: We store your answers.}
pool: {humans: false, challenges: [houses], sets: 8, agents: [reference, greedy]}
judge:
  try_the_game: false
  primary_comparison: [greedy, reference]
  steps: [{type: judge}, {type: debrief, text: Thanks.}]
"""
    study = make_study(text=alone, play=None)
    fill(study, Size(20, 6, 8, 8), [-0.6, -1.5])
    results, report = unpacked(study, tmp_path), current(study, JUDGMENTS)
    assert [row["primary"] for row in results["contrasts"]] == [True, False, False]
    assert {row["verdict"] for row in results["ratings"].values()} == {None}
    assert "ranked by mean rating" in report["methods"] and "equivalent" not in report["methods"]
    assert_reproduced(tmp_path)


def test_a_study_without_data_is_reproduced(tmp_path):
    unpacked(make_study(), tmp_path)
    assert_reproduced(tmp_path)
