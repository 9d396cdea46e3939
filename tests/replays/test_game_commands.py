import json
from io import StringIO
from pathlib import Path

import av
import pytest
from django.core.management import CommandError, call_command
from PIL import Image, ImageColor

from replays.games.scavenge.management.commands._preview import FAULT, MARGIN, TILE
from scavenge.challenges import LEVELS
from scavenge.level_file import read_level
from scavenge.recording import Recorder
from scavenge.recording_file import dumps
from scavenge.rules import Rules
from scavenge.setup import Setup

COTTAGE = Path(__file__).parents[2] / "examples/levels/cottage.txt"
KEPT = Path(__file__).parents[1] / "scavenge/recordings/scavenge.json"


def printed(*arguments):
    call_command(*map(str, arguments), stdout=(output := StringIO()))
    return output.getvalue()


def test_runs_on_a_researchers_level_are_recorded_and_replay_to_the_same_score(tmp_path):
    request = ["runagent", "greedy+hands", "--level", COTTAGE, "--difficulty", "Hard", "--json"]
    request += ["--runs", 1, "--record", tmp_path / "runs"]
    summary = json.loads(printed(*request))
    assert (summary["level"], summary["simulated_seconds"]) == ("cottage", 60)

    file = tmp_path / "runs/run-000001.json"
    report = json.loads(printed("replay", file, "--level", COTTAGE, "--json"))
    assert report["score"]["collection"] == summary["median_collection"] > 0
    assert list(report["measures"]) == ["first_half", "second_half"]
    with pytest.raises(CommandError, match=r"level 'cottage' .* no such level"):
        printed("replay", file)
    with pytest.raises(CommandError, match="already holds recordings"):
        printed(*request)


@pytest.mark.parametrize("folder", ["notes.txt", "notes.txt/runs"])
def test_a_folder_that_cannot_be_made_is_explained(tmp_path, folder):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(CommandError, match=r"^cannot use .*: a file is where a folder should be$"):
        printed("runagent", "greedy", "--record", tmp_path / folder)


def test_checklevel_counts_a_compounds_guards(tmp_path):
    level = KEPT.with_name("fort.txt")
    report = printed("checklevel", level, "--preview", tmp_path / "fort.png").splitlines()
    assert {("guards", "9"), ("suits", "sneak")} <= {tuple(line.split()) for line in report}


def test_checklevel_counts_an_outposts_entrances(tmp_path):
    level = LEVELS / "outposts/lanes.txt"
    report = printed("checklevel", level, "--preview", tmp_path / "lanes.png").splitlines()
    assert {("entrances", "3"), ("suits", "defend")} <= {tuple(line.split()) for line in report}


def test_replay_refuses_keys_that_were_changed(tmp_path):
    assert "rooms" in printed("replay", KEPT)
    fields = json.loads(KEPT.read_text())
    (tmp_path / "run.json").write_text(json.dumps(fields | {"keys": "0" * len(fields["keys"])}))
    with pytest.raises(CommandError, match="after second 1 does not follow"):
        printed("replay", tmp_path / "run.json")


def test_replay_writes_a_video(tmp_path):
    recorder = Recorder(Setup("scavenge", read_level(COTTAGE), Rules(0, 1), 1))
    for _ in range(30):
        recorder.step(8)
    (tmp_path / "run.json").write_text(dumps(recorder.recording()))
    printed("replay", tmp_path / "run.json", "--level", COTTAGE, "--video", tmp_path / "run.mp4")
    with av.open(tmp_path / "run.mp4") as video:
        assert video.streams.video[0].frames == 31


def rings(path):
    """The rows and columns whose tile has the colour of a problem at its top left."""
    image, red = Image.open(path), ImageColor.getrgb(FAULT)
    return [
        (row + 1, column + 1)
        for row in range(13)
        for column in range(24)
        if image.getpixel((MARGIN + column * TILE + 3, MARGIN + row * TILE + 3)) == red
    ]


def test_a_sound_level_is_told_its_goals(tmp_path):
    report = printed("checklevel", COTTAGE, "--preview", tmp_path / "plan.png")
    assert "scavenge, shopping-list, together\n" in report
    assert rings(tmp_path / "plan.png") == []


@pytest.mark.parametrize(
    ("old", "new", "message", "marked"),
    [
        ("#*...3....BB.#...4.l...#\n#t", "#*T..3....BB.#...4.l...#\n#T", "row 11", [(11, 2)]),
        ("S", ".", "there is no shelter", []),
        ("@", ".", "there is no start", []),
        ("#p.", "#?.", "row 7, column 2: '.' is not a known mark", [(7, 2)]),
        ("#p.", "#p", "row 7 has 23 columns", []),
    ],
)
def test_a_faulty_level_is_still_drawn_beside_its_file(tmp_path, old, new, message, marked):
    (tmp_path / "mine.txt").write_text(COTTAGE.read_text().replace(old, new))
    with pytest.raises(CommandError, match=message):
        printed("checklevel", tmp_path / "mine.txt")
    assert rings(tmp_path / "mine.png") == marked


@pytest.mark.parametrize("command", ["checklevel", "replay"])
def test_a_missing_file_is_named(command, tmp_path):
    with pytest.raises(CommandError, match=r"cannot use .*absent: No such file"):
        printed(command, tmp_path / "absent")


def test_replay_measures_either_seat_of_a_team():
    file = KEPT.with_name("together.json")
    own, other = (
        json.loads(printed("replay", file, "--json", *seat)) for seat in ([], ["--seat=0"])
    )
    assert (own["seat"], other["seat"], own["score"]) == (1, 0, other["score"])
    assert own["measures"] != other["measures"]
    assert own["team"]["share_of_haul"] + other["team"]["share_of_haul"] == pytest.approx(1)
    with pytest.raises(CommandError, match="no seat '2': expected one of 0, 1"):
        printed("replay", file, "--seat=2")
