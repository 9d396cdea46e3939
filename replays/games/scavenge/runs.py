"""From a stored run to the game's own terms, and what replaying it gives."""

from dataclasses import asdict
from functools import lru_cache
from typing import Any

from replays.games.interface import TEAM, Inputs, Replay
from replays.models import Run, StoredLevel
from replays.paths import SAMPLES_PER_SECOND, STEPS_PER_TILE, Sample, pack
from scavenge import keys
from scavenge.level import Level
from scavenge.level_file import format_level, parse_level
from scavenge.measures import first_move_seconds, measures
from scavenge.recording import Recording, RecordingError, replay, verify
from scavenge.rule_bounds import rules_from
from scavenge.rules import TICKS_PER_SECOND, TILE
from scavenge.score import score
from scavenge.setup import Setup
from scavenge.team_measures import team_measures
from scavenge.versions import new_world
from scavenge.world import World

_parsed = lru_cache(maxsize=128)(parse_level)


def stored(level: Level) -> StoredLevel:
    size = {"columns": level.width, "rows": level.height}
    return StoredLevel(hash=level.hash, name=level.name, text=format_level(level), **size)


def level_of(stored: StoredLevel) -> Level:
    return _parsed(stored.text, stored.name)


def setup_of(run: Run) -> Setup:
    return Setup(run.goal, level_of(run.level), rules_from(run.rules), run.seed, run.rules_version)


def recording_of(run: Run) -> Recording:
    others = tuple(map(keys.decode, run.log.get("others", ())))
    return Recording(setup_of(run), keys.decode(run.keys), tuple(run.hashes), others, run.seat)


def inputs_of(recording: Recording) -> Inputs:
    log = {"others": [*map(keys.encode, recording.others)]} if recording.others else {}
    return Inputs(keys.encode(recording.keys), recording.hashes, log)


def replayed(recording: Recording) -> Replay:
    if len(recording.keys_by_seat) != recording.setup.seats:
        return Replay("the keys of the other seats are missing")
    try:
        problem, _ = "", verify(recording)
    except RecordingError as error:
        problem = str(error)
    world = new_world(recording.setup)
    samples = _sample(world, recording.seat)
    for world in replay(recording):
        samples += _sample(world, recording.seat)
    events = [
        [event.tick, event.kind, event.x, event.y, [world.items[i].kind for i in event.items]]
        for event in world.events
        if event.seat == recording.seat
    ]
    measured: dict[str, Any] = measures(recording)
    if team := team_measures(recording):
        measured[TEAM] = team
    first_move = first_move_seconds(recording)
    return Replay(problem, asdict(score(world)), pack(samples), events, measured, first_move)


def _sample(world: World, seat: int) -> list[Sample]:
    """The avatar, if a sample is due at this tick."""
    if world.tick % (TICKS_PER_SECOND // SAMPLES_PER_SECOND):
        return []
    avatar = world.seats[seat].avatar
    return [(avatar.x * STEPS_PER_TILE // TILE, avatar.y * STEPS_PER_TILE // TILE, avatar.heading)]
