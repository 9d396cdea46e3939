"""The runs of matches, in the data package and on the maps."""

import io
from dataclasses import asdict
from random import Random
from zipfile import ZipFile

import pandas as pd
import pytest

from replays.games.registry import game_named
from replays.games.scavenge.runs import recording_of
from replays.models import Run
from replays.runs import check_run, fill_in
from scavenge.challenges import CHALLENGES
from scavenge.keys import encode
from scavenge.recording import verify
from scavenge.recording_file import loads
from scavenge.rules import Rules
from studies.export.codebook import codebook
from studies.export.package import write_package
from studies.export.scope import Scope
from studies.findings.cached_results import current
from studies.findings.heatmaps import HEATMAPS
from tests.scavenge.sandbox import random_keys
from tests.support.heatmaps import assert_counts_suffice
from tests.support.live import add_match, live_study
from tests.support.scored import enrol

pytestmark = pytest.mark.django_db


def played(study, *players):
    runs = [seat.run for seat in add_match(study, *players).seats.all()]
    random = Random(Run.objects.count())
    keys = [encode(random_keys(random, 90)) for _ in runs]
    for run in runs:
        run.rules = asdict(Rules(0, 3, reach=5000))
        fill_in(run, game_named(run.game).seated(run, keys))
        run.save()
        check_run(run)
    return runs


def package_of(study, **options):
    write_package(Scope(study, **options), file := io.BytesIO())
    return ZipFile(file)


def table(package, name):
    return pd.read_csv(package.open(codebook()[name].path), index_col="run")


def test_each_seat_is_exported_and_only_shared_keys_are_shared():
    study = live_study()
    willing, also, unwilling = (enrol(study, allows_sharing=each) for each in (True, True, False))
    both = played(study, willing, also)
    with_agent = played(study, "greedy-v1", willing)
    theirs, mine = played(study, unwilling, willing)
    alone = played(study, unwilling, "greedy-v1")
    unchecked = played(study, willing, "greedy-v1")
    Run.objects.filter(pk__in=[run.pk for run in unchecked]).update(state="open", log={})

    package = package_of(study)
    runs, events, paths = (table(package, name) for name in ("runs", "events", "trajectories"))
    assert len(runs) == 10 and runs["file"].count() == 8
    assert "team" not in package.read(codebook()["gamemeasures"].path).decode()
    for run in *both, *with_agent, theirs, mine, *alone:
        row, name = runs.loc[str(run.pk)], str(run.pk)
        assert row["verified"] and row["analysed"]
        assert {row["seat"], *events.loc[[name], "seat"], *paths.loc[name, "seat"]} == {run.seat}
        assert row["distance_apart"] == pytest.approx(run.measures["team"]["distance_apart"])
        recording = loads(package.read(row["file"]), CHALLENGES["together"].levels)
        assert recording == recording_of(run)
        avatar = verify(recording).seats[run.seat].avatar
        assert paths.loc[name, "x"].iloc[-1] == pytest.approx(avatar.x / 900, abs=0.011)

    package = package_of(study, for_sharing=True)
    runs = table(package, "runs")
    assert {*runs.index} == {str(run.pk) for run in (*both, *with_agent, mine, *unchecked)}
    assert runs.loc[str(mine.pk), ["file", "distance_apart"]].isna().all()
    recordings = {name for name in package.namelist() if name.startswith("recordings/")}
    assert recordings == {*runs["file"].dropna()} and len(recordings) == 4
    assert not any(theirs.keys.encode() in package.read(name) for name in package.namelist())


def test_an_agent_partner_is_mapped_and_not_tested_as_if_it_played_alone():
    study = live_study()
    for _ in range(3):
        played(study, None, "greedy-v1")
    played(study, enrol(study, excluded_because="by hand"), "greedy-v1")
    found = current(study, HEATMAPS)
    assert [(each["label"], each["runs"]) for each in found["maps"]] == [
        ("human", 3),
        ("greedy-v1", 3),
    ]
    [difference] = found["differences"]
    assert "not independent" in difference["untested"] and difference["p_holm"] is None
    assert_counts_suffice(study)
