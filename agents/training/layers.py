"""Fitting hands and errors in turn, since each of them shifts the other's statistics."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from agents.episodes import Episode, Progress, part_of
from agents.registry import run_spec, spec_of
from agents.saved import SavedAgent
from agents.training.erring import fit_errors, runs_to_play
from agents.training.timing import ROUNDS, RUNS_A_ROUND, fit_hands
from scavenge.recording import Recording


class Stage(NamedTuple):
    layer: str
    # How many runs it plays.
    runs: int


def stages(hands: bool, errors: bool, demonstrations: int) -> list[Stage]:
    of_hands = [Stage("hands", ROUNDS * RUNS_A_ROUND)] * hands
    if not errors:
        return of_hands
    return [*of_hands, Stage("errors", runs_to_play(demonstrations)), *of_hands]


def fit_layers(
    agent: SavedAgent,
    plan: Sequence[Stage],
    target: Sequence[Recording],
    seed: int,
    progress: Progress,
) -> tuple[SavedAgent, dict[str, list[dict[str, Any]]]]:
    """The agent with its layers and, by layer, the rows that report the last fit."""
    report, done, total = {}, 0, sum(stage.runs for stage in plan)
    for layer, runs in plan:
        if layer == "hands":
            agent, fit = replace(agent, hands=True), fit_hands
        else:
            agent, fit = replace(agent, errors=True), fit_errors
        part = part_of(progress, done / total, (done := done + runs) / total)
        settings, report[layer] = fit(target, partial(_play, agent), seed, part)
        agent = replace(agent, settings={**agent.settings, **settings})
    return agent, report


def _play(agent: SavedAgent, settings: dict[str, float], episode: Episode) -> Recording:
    spec = spec_of(replace(agent, settings={**agent.settings, **settings}))
    return run_spec(spec, episode.setup, episode.seed).recording()
