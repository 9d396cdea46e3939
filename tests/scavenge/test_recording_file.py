import json
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from scavenge.challenges import CHALLENGES
from scavenge.goals import GOALS
from scavenge.level_file import read_level
from scavenge.recording import Recorder, RecordingError, verify
from scavenge.recording_file import MAX_BYTES, dumps, dumps_setup, load_setup, loads
from scavenge.rule_bounds import RULE_BOUNDS
from scavenge.rules import DefenceRules, Rules
from scavenge.score import score

KEPT = Path(__file__).parent / "recordings"
LEVELS = (
    *CHALLENGES["houses"].levels,
    *map(read_level, KEPT.glob("*.txt")),
)
CONTENT = (KEPT / "scavenge.json").read_bytes()
# Ticks, items delivered or tagged, and completion.
OUTCOMES = {
    "scavenge": (2100, 23, 1),
    "shopping-list": (2100, 9, 0),
    "explore": (238, 0, 1),
    "hunt": (777, 3, 1),
    "search": (509, 1, 1),
    "sneak": (350, 0, 1),
    "together": (1200, 25, 1),
    "defend": (1341, 0, 0),
}


@pytest.mark.parametrize("goal", GOALS)
def test_a_kept_recording_still_replays(goal):
    path = KEPT / f"{goal}.json"
    recording = loads(path.read_bytes(), LEVELS)
    world = verify(recording)
    assert (world.tick, world.delivered, score(world).completion) == OUTCOMES[goal]
    assert dumps(recording) == path.read_text()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_way_it_is_saved_makes_no_difference(encoding):
    fields = json.loads(CONTENT, parse_int=float)
    saved = json.dumps(fields, indent=4, sort_keys=True).encode(encoding)
    assert loads(saved, LEVELS) == loads(CONTENT, LEVELS)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3, "new": 1}, "format 3 is unknown: expected 1 or 2"),
        ({"rules_version": 9}, "rules version 9 is unknown: expected 1"),
        ({"level": {"name": "house-01", "hash": "f00"}}, f"'f00', but .* {LEVELS[0].hash}"),
        ({"level": {"name": "attic", "hash": "f00"}}, "'attic' .* no such level"),
        ({"goal": "win"}, "goal 'win' is unknown"),
        ({"goal": "hunt"}, "hunt is played on a terrain"),
        ({"rules": {"sight_range": 9999}}, "sight_range must be from 1 to 16, not 9999"),
        ({"rules": {"gravity": 1}}, "rule 'gravity' is unknown"),
        ({"rules": {"seconds": 1.5}}, "'rules.seconds'"),
        ({"seed": -1}, "'seed'"),
        ({"keys": "00z00"}, "one character a tick"),
        ({"keys": "0" * MAX_BYTES}, "at most 100,000 bytes"),
    ],
)
def test_a_fault_is_refused_by_name(change, message):
    with pytest.raises(RecordingError, match=message):
        loads(json.dumps(json.loads(CONTENT) | change).encode(), LEVELS)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seat": 2}, "seat must be from 0 to 1, not 2"),
        ({"seats": 3}, "seats must be 2 for together, not 3"),
        ({"goal": "scavenge"}, "seats must be 1 for scavenge, not 2"),
        ({"others": []}, "together has 2 seats, and there are keys for 1"),
        ({"others": ["00"]}, "as many ticks, and they have 2 and 1200"),
        ({"others": "00"}, "'others'"),
        ({"format": 1}, "together has 2 seats, so it needs format 2"),
    ],
)
def test_a_fault_in_the_seats_is_refused_by_name(change, message):
    with pytest.raises(RecordingError, match=message):
        loads(json.dumps(json.loads((KEPT / "together.json").read_text()) | change), LEVELS)


@pytest.mark.parametrize("content", [b"", b"\xff\x00\x80", b"[]", b"[" * 50_000], ids=len)
def test_another_kind_of_file_is_refused(content):
    with pytest.raises(RecordingError, match="is not"):
        loads(content, LEVELS)


@pytest.mark.parametrize("end", [0, 1])
def test_every_rule_is_bounded_and_plays_at_its_bounds(end):
    assert set(RULE_BOUNDS) == set(asdict(DefenceRules()))
    rules = Rules(**{name: RULE_BOUNDS[name][end] for name in asdict(Rules())})
    recorder = Recorder(replace(CHALLENGES["houses"].setup(0, 1), rules=rules))
    while not recorder.world.over:
        recorder.step(recorder.world.tick // 20 * 7 % 32)
    assert verify(loads(dumps(recorder.recording()).encode(), LEVELS)).tick == rules.last_tick


@pytest.mark.parametrize(("challenge", "number"), [("houses", 1), ("together", 2)])
def test_only_a_setup_of_several_seats_has_the_second_format(challenge, number, tmp_path):
    setup, path = CHALLENGES[challenge].setup(2, 77), tmp_path / "setup.json"
    path.write_text(dumps_setup(setup))
    assert (json.loads(path.read_text())["format"], load_setup(path)) == (number, setup)


def test_a_setup_carries_its_level(tmp_path):
    setup, path = CHALLENGES["evaluation"].setup(2, 77), tmp_path / "setup.json"
    path.write_text(dumps_setup(setup))
    assert (load_setup(path), load_setup(path).level.name) == (setup, "evaluation-3")
    path.write_text(dumps_setup(setup).replace("..", ".b", 1))
    with pytest.raises(RecordingError, match="the level of that name has hash"):
        load_setup(path)
