"""A short game for two."""

from dataclasses import asdict, replace

from replays.games.scavenge import runs
from replays.models import Run
from scavenge.challenges import CHALLENGES
from scavenge.rules import Rules

SETUP = replace(CHALLENGES["together"].setup(3, 5), rules=Rules(scouting_seconds=0, seconds=8))


def run_of(setup, seat, **log):
    fields = {"goal": setup.goal, "rules": asdict(setup.rules), "seed": setup.seed}
    return Run(level=runs.stored(setup.level), rules_version=1, seat=seat, log=log, **fields)
