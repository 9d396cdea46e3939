"""A run replays under the rules that it was played by, whatever the rules are today."""

import json
from dataclasses import replace

import numpy as np
import pytest

import agents
from replays import runs
from replays.models import Clip, Run
from scavenge import keys, recording_file, versions
from scavenge.challenges import CHALLENGES
from scavenge.recording import RecordingError, verify
from scavenge.world import World
from tests.support.runs import SCAVENGE, open_run, store_run

SETUP = CHALLENGES["houses"].setup(0, 1)
SETUP = replace(SETUP, rules=replace(SETUP.rules, scouting_seconds=0, seconds=5))


class NoWayDown(World):
    def step(self, held):
        super().step(held & ~keys.DOWN)


@pytest.fixture
def change_the_rules(monkeypatch):
    def change():
        monkeypatch.setitem(versions.ENGINES, 2, NoWayDown)
        monkeypatch.setattr(type(SCAVENGE), "version", 2)

    return change


def all_that_follows_from(run):
    run = Run.objects.get(pk=run.pk)
    runs.check_run(run)
    [picture] = SCAVENGE.frames(Clip(run=run, start_tick=149, end_tick=150, overlays={}))
    derived = run.problem, run.score, bytes(run.path), run.events, run.measures
    return *derived, np.asarray(picture).tobytes(), SCAVENGE.recording_file(run)


@pytest.mark.django_db
def test_a_stored_run_and_its_matched_runs_keep_their_rules(change_the_rules):
    old = store_run(agents.play("reference", SETUP, 1), "human")
    before = all_that_follows_from(old)
    change_the_rules()

    assert all_that_follows_from(old) == before and not old.problem
    assert runs.for_browser(old)["setup"]["rules_version"] == 1
    matched = runs.matched_run(old, SCAVENGE.play("greedy", old, 1), "greedy-v1")
    assert (matched.rules_version, matched.problem) == (1, "")

    new = open_run(SETUP)
    assert new.rules_version == runs.for_browser(new)["setup"]["rules_version"] == 2
    new.keys, new.hashes = old.keys, old.hashes
    runs.check_run(new)
    assert "does not follow from the keys" in new.problem
    assert json.loads(SCAVENGE.recording_file(new))["rules_version"] == 2


def test_a_file_of_any_known_version_is_read_under_its_own(change_the_rules):
    old = recording_file.dumps(agents.play("reference", SETUP, 1))
    later = old.replace('"rules_version": 1', '"rules_version": 2')
    with pytest.raises(RecordingError, match="rules version 2 is unknown: expected 1"):
        recording_file.loads(later, [SETUP.level])
    change_the_rules()

    assert type(verify(recording_file.loads(old, [SETUP.level]))) is World
    with pytest.raises(RecordingError, match="does not follow from the keys"):
        verify(recording_file.loads(later, [SETUP.level]))
    new = recording_file.dumps(agents.play("reference", replace(SETUP, rules_version=2), 1))
    assert type(verify(recording_file.loads(new, [SETUP.level]))) is NoWayDown


def test_a_run_of_a_later_release_is_never_replayed_under_our_rules():
    with pytest.raises(versions.UnknownRules, match="version 2 needs a later Lookalike"):
        agents.play("reference", replace(SETUP, rules_version=2), 1)
