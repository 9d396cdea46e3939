import pytest

from agents.game_files import read_level, read_recording
from agents.saved import SavedAgent
from scavenge.level_file import MAX_CHARACTERS, LevelError, parse_level
from scavenge.recording import Recorder
from scavenge.recording_file import dumps
from scavenge.rules import Rules
from scavenge.setup import Setup
from studies.design.parsing import parse_design
from tests.support.studies import STUDY

LEVEL = "rooms: küche\n\n#######\n#@.1*S#\n#######\n"

pytestmark = pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])


def test_a_level_and_its_recording_keep_their_accents(tmp_path, encoding):
    level = parse_level(LEVEL, "café")
    (path := tmp_path / "café.txt").write_text(LEVEL, encoding, newline="\r\n")
    assert read_level(path) == level
    recording = Recorder(Setup("scavenge", level, Rules(0, 1, list_length=1), 1)).recording()
    path.write_text(dumps(recording).replace("\\u00e9", "é"), encoding)
    assert read_recording(path, [level]) == recording


def test_a_long_level_is_refused_and_not_cut_short(tmp_path, encoding):
    (path := tmp_path / "long.txt").write_text(LEVEL + "\n" * 5 * MAX_CHARACTERS, encoding)
    with pytest.raises(LevelError, match="at most 20,000 characters"):
        read_level(path)


def test_a_saved_agent_and_a_study_file_keep_theirs(tmp_path, encoding):
    agent = SavedAgent("careful", "greedy-v1", provenance={"by": "René"})
    (path := tmp_path / "agent.json").write_text(agent.dumps().replace("\\u00e9", "é"), encoding)
    assert SavedAgent.read(path) == agent
    study = STUDY.replace("Well played.", "C\u2019est très bien.")
    assert "C\u2019est très bien." in parse_design(study.encode(encoding)).model_dump_json()
