"""A run is counted once, and its heatmaps are those that its path and events would give."""

import uuid
from copy import copy

import numpy as np
import pandas as pd
import pytest
from django.db import connection
from django.db.models import F
from django.utils import timezone
from scipy.sparse import csr_array

from analysis.heatmaps import standstills, tally
from jobs.models import Job
from replays import counts
from replays.heatmaps import count_places, record_for
from replays.layers import Stretch
from replays.models import UNCOUNTED, Run, StoredLevel
from replays.paths import pack, unpack
from scavenge.rules import TILE
from studies.findings.cached_results import ask, current
from studies.findings.mapped_groups import Group
from studies.models import Round
from studies.playing import counting
from tests.support.crowds import enrol
from tests.support.heatmaps import assert_counts_suffice
from tests.support.studies import Visitor, make_study, work

pytestmark = [pytest.mark.django_db, pytest.mark.on_servers]


@pytest.fixture
def study():
    study = make_study(("slug: small", "slug: small\ndemo: true"))
    Visitor(study, "play").play_through()
    work(leave=["render-clip"])
    return study


def wandering(model, rng, samples=60):
    """A counted copy that stops now and then. Some of its events have no place in the level."""
    run, steps = copy(model), rng.integers(0, 400, (samples, 2)).repeat(rng.integers(1, 8), axis=0)
    run.pk, run.created_at = uuid.uuid4(), timezone.now()
    run.path = pack([(x, y, 0) for x, y in steps[:samples]])
    places = [*(rng.integers(-1, 3, (12, 2)) * TILE).tolist(), (None, None)]
    run.events = [[1, str(rng.choice(["bump", "pickup", "tag"])), *at, []] for at in places]
    run.counts = counts.count(run)
    return run


@pytest.fixture
def crowd(study):
    """Enough for a test, with an excluded player, a short run, a flagged one and a repeat."""
    rng, human = np.random.default_rng(1), Round.objects.get().run
    member = study.sets.get().members.get(source="greedy-v1")
    for index, player in enumerate(enrol(study, "play", 7)):
        for number in range(2):
            run = wandering(human, rng, samples=9 if (index, number) == (0, 0) else 60)
            run.flags = ["slow"] * (index == 1)
            run.save(force_insert=True)
            player.rounds.create(number=number, purpose="scored", run=run)
        agent = wandering(member.run, np.random.default_rng(min(index, 5)))
        agent.save(force_insert=True)
        study.sets.create(built=True).members.create(
            source=agent.source, run=agent, clip=member.clip
        )
    return study


def test_every_layer_is_as_it_is_from_the_paths(crowd, monkeypatch):
    skills = {each.run_id: f"Skill {each.pk % 2}" for each in Round.objects.all()[:9]}
    monkeypatch.setattr("studies.findings.heatmaps.skill_of_runs", lambda study: skills)
    maps = assert_counts_suffice(crowd, skill=True)
    assert [each["layer"] for each in maps] == ["presence", "pauses", "bumps", "pick-ups"]
    tested = maps[0]["differences"][1]
    assert (tested["players"], tested["runs"], len(maps[0]["maps"])) == (6, 7, 5)
    assert 0.01 < tested["p"] < 1


def test_runs_without_counts_get_them_a_few_at_a_time(crowd, monkeypatch):
    monkeypatch.setattr(counting, "SECONDS_A_TURN", 0)
    stored = dict(Run.objects.values_list("pk", "counts"))
    Run.objects.update(counts=None)
    counting.count_for_a_while("all", print)
    assert 0 < Run.objects.filter(UNCOUNTED).count() < len(stored)

    Job.objects.all().delete()
    counting.look_for_uncounted_runs(timezone.now())
    work()
    assert dict(Run.objects.values_list("pk", "counts")) == stored
    counting.look_for_uncounted_runs(timezone.now())
    assert not Job.objects.filter(state="waiting")


def test_a_map_stands_until_a_player_is_excluded(study):
    assert current(study, "heatmaps")["runs"] == 3
    assert ask(study, "heatmaps").job is None
    study.phases.get(kind="play").participants.update(excluded_because="by hand")
    assert "No run" in current(study, "heatmaps")["statement"]


@pytest.mark.sqlite_only
def test_an_outdated_map_finds_its_runs_once_for_the_check_and_the_new_map(study):
    current(study, "heatmaps")
    Run.objects.filter(source="greedy-v1").update(flags=["slow"])
    asked = []
    connection.connection.set_trace_callback(asked.append)
    try:
        assert current(study, "heatmaps")["runs"] == 2
    finally:
        connection.connection.set_trace_callback(None)
    selects = [sql for sql in asked if sql.startswith("SELECT") and not sql.endswith("LIMIT 0")]
    assert sum('"replays_run"."counts"' in sql for sql in selects) == 1
    assert ask(study, "heatmaps").job is None


def test_a_map_of_a_stretch_stands_until_the_events_that_it_read_change(study):
    options = {"layer": "bumps", "start": 1}
    before = current(study, "heatmaps", **options)
    assert ask(study, "heatmaps", **options).job is None
    Run.objects.update(events=[[40, "bump", 0, 0, []]], counts=F("counts"))
    assert ask(study, "heatmaps", **options).outdated
    assert current(study, "heatmaps", **options)["maps"] != before["maps"]


def test_counts_are_not_used_on_a_level_that_has_another_shape_by_now(study):
    StoredLevel.objects.update(columns=40)
    reshaped = current(study, "heatmaps")
    Run.objects.update(counts=None)
    assert current(study, "heatmaps") == reshaped


def test_a_stay_too_long_to_store_is_counted_from_the_path(study):
    run = Round.objects.get().run
    run.path = pack([(50, 50, 0)] * 2**16 + [(150, 50, 0)])
    run.counts = counts.count(run)
    run.save()
    assert run.counts == counts.UNCOUNTABLE
    assert 0 < current(study, "heatmaps")["maps"][0]["run_entropy"] < 0.001


def test_the_largest_level_and_any_name_of_an_event_are_counted():
    level = StoredLevel.objects.create(hash="large", game="build", columns=600, rows=600)
    run = Run(level=level, path=pack([(59_950, 59_950, 0)] * 10), events=[[1, "\ud800", 0, 0, []]])
    run.save()
    [stored] = counts.read([counts.count(run)])
    for layer, square in ("presence", 600**2 - 1), ("\ud800 events", 0):
        table = counts.table_of([stored[layer]], level.size)
        assert table.indices.tolist() == [square]
        records = Run.objects.values_list(record_for(layer), flat=True)
        assert not (table != count_places(records, level.size, layer, Stretch())).nnz


@pytest.mark.parametrize("stretch", [Stretch(), Stretch(1), Stretch(2, 4), Stretch(0, 1)])
def test_runs_that_are_counted_together_each_get_their_own_counts(stretch):
    """Many a path ends where the next begins, or stands still as the stretch starts."""
    rng, size = np.random.default_rng(2), (2, 2)
    paths = [
        pack((rng.integers(0, 2, (stops, 3)) * 150).repeat(rng.integers(1, 10, stops), axis=0))
        for stops in rng.integers(0, 12, 450)
    ]
    whole = [unpack(path) for path in paths]
    stops = [standstills(path[: stretch.samples.stop], 5) for path in whole]
    for layer, places in {
        "presence": [path[stretch.samples] for path in whole],
        "pauses": [p[at[at >= stretch.samples.start]] for p, at in zip(whole, stops, strict=True)],
    }.items():
        table = count_places(paths, size, layer, stretch)
        assert table.nnz and not (table != tally(places, size)).nnz
    seconds = stretch.seconds_of(np.array([len(path) for path in whole]))
    assert seconds.tolist() == [len(path[stretch.samples]) / 10 for path in whole]


def test_a_group_that_is_added_up_in_parts_has_the_means_of_its_whole_table(monkeypatch):
    monkeypatch.setattr("studies.findings.mapped_groups.RUNS_AT_ONCE", 3)
    table = csr_array(np.random.default_rng(3).integers(0, 6, (8, 6)), dtype=float)
    runs = pd.DataFrame({"player": list("abacbbdc"), "seconds": range(10, 90, 10)})
    group = Group(runs, lambda some: table[some.index.to_numpy()], "bumps", (3, 2))
    rates = pd.DataFrame(table.toarray().clip(max=3)).div(runs["seconds"] / 60, axis=0)
    players = rates.groupby(runs["player"]).mean().to_numpy()
    assert group.means.of_runs == pytest.approx(rates.mean().to_numpy().reshape(2, 3))
    assert group.means.of_units == pytest.approx(players.mean(axis=0).reshape(2, 3))
    assert group.unit_means(np.array([2, 0, 1])).toarray() == pytest.approx(players[[2, 0, 1]])


def test_a_path_beyond_a_smaller_map_adds_nothing_to_the_next_run():
    paths = [pack([(50, 50, 0), (50, 250, 0)]), pack([(150, 50, 0)])]
    table = count_places(paths, (2, 2), "presence", Stretch())
    assert table.toarray().tolist() == [[1, 0, 0, 0], [0, 1, 0, 0]]
