"""Making runs of any game, showing them, and checking them by replay."""

import hashlib
import json
from typing import Any

from django.forms import model_to_dict

from replays.counts import count
from replays.games.interface import Game, Inputs, Replay, Setup, setup_fields
from replays.games.registry import game_named
from replays.models import HUMAN, Run, StoredLevel
from replays.paths import unpack


def level_hash(game: Game[Any], setup: Setup) -> str:
    level = setup.level
    identity = repr((game.name, level.name, level.text, level.size))
    return level.hash or hashlib.sha256(identity.encode()).hexdigest()[:16]


def new_run(game: Game[Any], setup: Setup, seed: int) -> Run:
    """A person's. Neither it nor its level is saved."""
    named = {"game": game.name, "hash": level_hash(game, setup)}
    level = StoredLevel(**model_to_dict(setup.level) | named)
    seed = seed if setup.seed is None else setup.seed
    fixed = {"goal": setup.goal, "rules": dict(setup.rules), "level": level, "seed": seed}
    return Run(source=HUMAN, game=game.name, rules_version=game.version, **fixed)


def store_level(level: StoredLevel) -> StoredLevel:
    return StoredLevel.objects.get_or_create(hash=level.hash, defaults=model_to_dict(level))[0]


def open_run(game: Game[Any], setup: Setup, seed: int, simulated: bool = False) -> Run:
    run = new_run(game, setup, seed)
    run.level, run.simulated = store_level(run.level), simulated
    run.save(force_insert=True)
    return run


def matched_run(run: Run, inputs: Inputs, source: str, simulated: bool = False) -> Run:
    """A checked run on the same setup. It is not saved, so that the replay need not happen inside
    a transaction."""
    matched = Run(source=source, simulated=simulated, **setup_fields(run) | {"level": run.level})
    fill_in(matched, inputs)
    _derive(matched)
    return matched


def fill_in(run: Run, inputs: Inputs) -> None:
    run.keys, run.hashes, run.log = inputs.keys, list(inputs.hashes), dict(inputs.log)


def for_browser(run: Run) -> dict[str, Any]:
    """What a page hands to the game's browser module."""
    game = game_named(run.game)
    ours = {"script": game.script_url(), "run": setup_fields(run), "staged": bool(game.stage)}
    return game.page_data(run) | ours


def from_browser(data: dict[str, Any]) -> Run:
    return from_setup(data["run"])


def as_setup(run: Run) -> dict[str, Any]:
    """All that fixes a run before its first key, as JSON gives it back."""
    fields = setup_fields(run) | {"level": model_to_dict(run.level, exclude=["picture"])}
    return dict(json.loads(json.dumps(fields)))


def from_setup(setup: dict[str, Any]) -> Run:
    """Neither it nor its level is saved."""
    return Run(**setup | {"level": StoredLevel(**setup["level"])})


def check_run(run: Run) -> None:
    _derive(run)
    # Not `simulated`, which the participant's next run may have set meanwhile.
    derived = ("problem", "flags", "path", "events", "score", "measures", "first_move", "lag_ms")
    run.save(update_fields=["keys", "hashes", "log", "state", "counts", *derived])


def _derive(run: Run) -> None:
    """The score and the path, from the keys. A run that fails is kept, with the reason."""
    failed = Run.Flag.FAILED in run.flags
    replay = Replay(run.problem) if failed else game_named(run.game).replay(run)
    replay.check()
    run.problem, run.score = replay.problem, None if replay.problem else replay.score
    run.path, run.events = replay.path, list(replay.events)
    run.counts = count(run)
    run.measures, run.first_move = dict(replay.measures), replay.first_move
    run.lag_ms = replay.lag_ms
    # A run that was left half way has no end to verify, and already has its reason.
    if run.problem and not failed and Run.Flag.RELOADED not in run.flags:
        run.flag(Run.Flag.UNVERIFIED)
    places = unpack(run.path)[:, :2]
    if len(places) and (places == places[0]).all():
        run.flag(Run.Flag.MOTIONLESS)
    if run.slow:
        run.flag(Run.Flag.SLOW)
    run.state = Run.State.CHECKED
