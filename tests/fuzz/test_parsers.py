"""A damaged file is either refused with a reason, or is fit for use."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from scavenge import art, recording_file, tiles
from scavenge.challenges import CHALLENGES
from scavenge.goals import GOALS
from scavenge.level_file import LevelError, format_level, parse_level
from scavenge.recording import Recorder, RecordingError, verify
from scavenge.setup import Setup, misfit
from studies.design.parsing import StudyError, parse_design
from studies.design.schema import Design
from tests.support.fuzzing import broken_json, damaged, encoded, no_hang, texts
from tests.support.site import ROOT

LEVELS = [challenge.levels[0] for challenge in CHALLENGES.values()]
STUDIES = [path.read_text() for path in sorted(ROOT.glob("examples/*.yaml"))]
YAML_SIGNS = [
    *("&a", "*a", "&a [*a]", "<<", "? ", "- ", ": ", "|", ">-", "~", "---", "%YAML 1.3\n---\n"),
    *("!!binary x", "!!set {a}", "!x", "[a]", "{a: b}", "[{}]", '"\\U00110000"', '"\\x"', "a.txt"),
]


# These are cheap.
many = settings(max_examples=4 * settings().max_examples)


@cache
def recorded(challenge):
    setup = CHALLENGES[challenge].setup(0, 1)
    rules = replace(setup.rules, seconds=2, scouting_seconds=0)
    recorder = Recorder(Setup(setup.goal, setup.level, rules, setup.seed))
    while not recorder.world.over:
        recorder.step(*[recorder.world.tick // 4] * setup.seats)
    return recorder.recording()


@many
@given(st.sampled_from(list(CHALLENGES)), st.data())
def test_a_recording(challenge, data):
    whole = json.loads(recording_file.dumps(recorded(challenge)))
    other_goal = st.sampled_from(list(GOALS)).map(lambda goal: json.dumps(whole | {"goal": goal}))
    content = encoded(data.draw(broken_json(whole) | other_goal))
    with no_hang(), suppress(RecordingError):
        recording = recording_file.loads(content, LEVELS)
        assert recording_file.loads(recording_file.dumps(recording).encode(), LEVELS) == recording
        verify(recording)


@many
@given(st.sampled_from(LEVELS), st.data())
def test_a_level(original, data):
    marks = st.sampled_from(sorted(tiles.MARKS))
    text = data.draw(damaged(format_level(original), marks) | damaged(format_level(original)))
    with no_hang(), suppress(LevelError):
        level = parse_level(text, "damaged")
        assert parse_level(encoded(format_level(level)).decode(), "damaged").hash == level.hash
        art.for_browser(level)
        for challenge in CHALLENGES.values():
            if not misfit(challenge.goal, level, challenge.rules):
                setup = Setup(challenge.goal, level, challenge.rules, 1)
                Recorder(setup).step(*[1] * setup.seats)


@many
@given(st.sampled_from(range(len(STUDIES))), st.data())
def test_a_study(number, data):
    content = encoded(data.draw(damaged(STUDIES[number], st.sampled_from(YAML_SIGNS) | texts)))
    with no_hang():
        try:
            design = parse_design(content, ROOT / "examples")
        except StudyError as error:
            assert str(error).encode()
        else:
            # As it is stored, and read again for every page.
            stored = design.model_dump(mode="json", exclude_none=True)
            again = Design.model_validate_json(json.dumps(stored))
            assert again.model_dump(mode="json", exclude_none=True) == stored
            assert "\0" not in design.title
