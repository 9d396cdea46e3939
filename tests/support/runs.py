"""Stored runs and clips of our own game, from its own terms."""

from dataclasses import asdict

from replays import runs
from replays.encoding import write_patches
from replays.games.interface import Setup
from replays.games.registry import game_named
from replays.games.scavenge import rendering
from replays.games.scavenge.runs import inputs_of, stored
from replays.overlays import Overlays

SCAVENGE = game_named("scavenge")


def _in_any_games_terms(setup):
    return Setup(stored(setup.level), 0, goal=setup.goal, rules=asdict(setup.rules))


def open_run(setup):
    return runs.open_run(SCAVENGE, _in_any_games_terms(setup), setup.seed)


def stored_level(level):
    return runs.store_level(runs.new_run(SCAVENGE, Setup(stored(level), 0), 0).level)


def replayed_run(recording, source, simulated=False):
    blank = runs.new_run(SCAVENGE, _in_any_games_terms(recording.setup), recording.setup.seed)
    blank.level = runs.store_level(blank.level)
    return runs.matched_run(blank, inputs_of(recording), source, simulated)


def store_run(recording, source, simulated=False):
    run = replayed_run(recording, source, simulated)
    run.save(force_insert=True)
    return run


def write_clip(recording, path, *, start_tick, end_tick, overlays=Overlays()):  # noqa: B008
    write_patches(rendering.patches(recording, start_tick, end_tick, overlays), path)
