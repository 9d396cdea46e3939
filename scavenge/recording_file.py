"""Recordings and setups as JSON files. See docs/own-agent.md."""

import json
import reprlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from scavenge import keys
from scavenge.goals import GOALS
from scavenge.level import Level
from scavenge.level_file import LevelError, format_level, parse_level
from scavenge.recording import Recording, RecordingError, check_keys
from scavenge.rule_bounds import names_in_files, rules_problem
from scavenge.setup import MAX_SEED, Setup, misfit, seats_of
from scavenge.versions import ENGINES

# A file of one seat is still written in the first format, which older releases read.
ONE_SEAT, SEVERAL_SEATS = 1, 2
MAX_BYTES = 100_000


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Level(_Part):
    name: str = Field(max_length=255)
    hash: str = Field(max_length=64)


class _LevelWithText(_Level):
    text: str


class _Header(_Part):
    format: int
    rules_version: int
    goal: str
    rules: dict[str, int]
    seed: int = Field(ge=0, le=MAX_SEED)


class _SetupFile(_Header):
    level: _LevelWithText


class _SeatedSetupFile(_SetupFile):
    seats: int


class _RecordingFile(_Header):
    level: _Level
    keys: str
    hashes: list[Annotated[int, Field(ge=0, lt=2**32)]]


class _SeatedRecordingFile(_RecordingFile):
    seats: int
    # Whose `keys` are. `others` has the rest, in the order of their seats.
    seat: int
    others: list[str]


_SETUPS: dict[int, type[_SetupFile]] = {ONE_SEAT: _SetupFile, SEVERAL_SEATS: _SeatedSetupFile}
_RECORDINGS: dict[int, type[_RecordingFile]] = {
    ONE_SEAT: _RecordingFile,
    SEVERAL_SEATS: _SeatedRecordingFile,
}


File = TypeVar("File", bound=_Header)


def dumps(recording: Recording) -> str:
    played: dict[str, Any] = {"keys": keys.encode(recording.keys), "hashes": recording.hashes}
    if recording.others:
        played |= {"seat": recording.seat, "others": [*map(keys.encode, recording.others)]}
    return json.dumps(_header(recording.setup) | played) + "\n"


def loads(content: str | bytes, levels: Iterable[Level]) -> Recording:
    """Finds its level among `levels`. Whether the run is genuine is for `verify` to say."""
    file = _parse(content, _RECORDINGS, "recording")
    setup = _setup(file, _find(file.level, list(levels)))
    seat, others = (file.seat, file.others) if isinstance(file, _SeatedRecordingFile) else (0, [])
    if not 0 <= seat < setup.seats:
        raise RecordingError(f"seat must be from 0 to {setup.seats - 1}, not {reprlib.repr(seat)}")
    try:
        own, *theirs = map(keys.decode, (file.keys, *others))
    except ValueError as error:
        raise RecordingError(str(error)) from None
    recording = Recording(setup, own, tuple(file.hashes), tuple(theirs), seat)
    check_keys(recording)
    return recording


def dumps_setup(setup: Setup) -> str:
    """With the level's text inside, so that the file is all that an agent elsewhere needs."""
    fields = _header(setup)
    fields["level"]["text"] = format_level(setup.level)
    return json.dumps(fields, indent=2) + "\n"


def load_setup(path: Path | str) -> Setup:
    with Path(path).open("rb") as stream:
        file = _parse(stream.read(MAX_BYTES + 1), _SETUPS, "setup")
    try:
        level = parse_level(file.level.text, file.level.name)
    except LevelError as error:
        raise RecordingError(f"level: {error}") from None
    return _setup(file, _find(file.level, [level]))


def _header(setup: Setup) -> dict[str, Any]:
    return {
        "format": SEVERAL_SEATS if setup.seats > 1 else ONE_SEAT,
        "rules_version": setup.rules_version,
        "goal": setup.goal,
        "rules": {name: getattr(setup.rules, name) for name in names_in_files(setup.goal)},
        "level": {"name": setup.level.name, "hash": setup.level.hash},
        "seed": setup.seed,
        **({"seats": setup.seats} if setup.seats > 1 else {}),
    }


def _parse(content: str | bytes, models: Mapping[int, type[File]], what: str) -> File:
    if len(content) > MAX_BYTES:
        raise RecordingError(f"a {what} file may have at most {MAX_BYTES:,} bytes")
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise RecordingError(f"a {what} is a JSON file, and this is not: {error}") from None
    if not isinstance(fields, dict) or "format" not in fields:
        raise RecordingError(f"this is not a {what}: it has no 'format'")
    # Before the other fields, which another version may spell differently.
    for name, known in (("format", [*models]), ("rules_version", [*ENGINES])):
        if fields.get(name, known[0]) not in known:
            given = f"{name.replace('_', ' ')} {reprlib.repr(fields[name])}"
            raise RecordingError(f"{given} is unknown: expected {' or '.join(map(str, known))}")
    goal = GOALS.get(str(fields.get("goal")))
    if goal and goal.seats > 1 and fields["format"] == ONE_SEAT:
        needs = f"so it needs format {SEVERAL_SEATS}"
        raise RecordingError(f"{fields['goal']} has {goal.seats} seats, {needs}")
    try:
        return models[fields["format"]].model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        place = reprlib.repr(".".join(map(str, first["loc"])))
        raise RecordingError(f"this is not a valid {what}: {place}: {first['msg']}") from None


def _find(wanted: _Level, levels: list[Level]) -> Level:
    # Copies of a level share its hash, so one that also has the name comes first.
    for level in sorted(levels, key=lambda level: level.name != wanted.name):
        if level.hash == wanted.hash:
            return level
    here = [level.hash for level in levels if level.name == wanted.name]
    reason = (
        f"the level of that name has hash {here[0]}"
        if here
        else "no such level is known: give its file"
    )
    raise RecordingError(f"it names level {wanted.name!r} with hash {wanted.hash!r}, but {reason}")


def _setup(file: _Header, level: Level) -> Setup:
    if file.goal not in GOALS:
        known = ", ".join(GOALS)
        raise RecordingError(f"goal {reprlib.repr(file.goal)} is unknown: expected one of {known}")
    if problem := rules_problem(file.goal, file.rules):
        raise RecordingError(problem)
    rules = GOALS[file.goal].rules(**file.rules)
    seats, given = seats_of(file.goal, rules), getattr(file, "seats", 1)
    if given != seats:
        raise RecordingError(f"seats must be {seats} for {file.goal}, not {reprlib.repr(given)}")
    if reason := misfit(file.goal, level, rules):
        raise RecordingError(reason)
    return Setup(file.goal, level, rules, file.seed, file.rules_version)
