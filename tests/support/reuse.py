"""An earlier study with players, and a later one that takes their runs."""

from uuid import uuid4

from replays.games.registry import game_named
from replays.runs import check_run, fill_in, open_run
from studies.design.parsing import parse_design
from studies.models import Participant
from studies.versions import store_design
from tests.support.studies import edited, make_study

ASKING = ("consent:\n", "consent:\n  ask_to_reuse: true\n")
LATER = """\
slug: later
title: A later study
consent:
  text: We store your answers.
pool:
  reuse: small
  agents: [greedy]
  start: 1
  seconds: 1
  control: none
judge:
  try_the_game: false
  steps:
    - type: judge
      trials: 1
    - type: debrief
      text: Well judged.
"""
ALONE = ("reuse: small\n  agents: [greedy]", "humans: false\n  sets: 2\n  agents: [greedy, random]")
SHORT_ROUNDS = (
    "  start: 1",
    "  play: [{levels: [house-01], difficulty: hard, seconds: 5}]\n  start: 1",
)


def earlier_study(*changes):
    return make_study(ASKING, *changes)


def later_study(*changes, by=None):
    return store_design(parse_design(edited(*changes, text=LATER).encode()), by=by)


def add_player(study, runs=1, **fields):
    """One who agreed to reuse, with checked runs that no pool has been offered."""
    player = Participant.objects.create(
        phase=study.phases.get(kind="play"),
        version=study.version,
        **{"browser": uuid4().hex, "allows_reuse": True} | fields,
    )
    setup = study.design.played[0].setups[0]
    for number in range(1, runs + 1):
        run = open_run(game_named("scavenge"), setup, seed=_seed(), simulated=player.simulated)
        fill_in(run, game_named("scavenge").play("random", run, run.seed + 1))
        check_run(run)
        player.rounds.create(
            step="play", number=number, challenge="houses", purpose="scored", run=run
        )
    return player


def _seed():
    return Participant.objects.values("rounds").exclude(rounds=None).count()


def players_in(study):
    return sorted(study.sets.filter(pilot=False).values_list("round__participant", flat=True))
