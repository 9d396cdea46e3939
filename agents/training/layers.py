"""Fitting hands, errors and choices in turn, since each of them shifts the others' statistics."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

from agents.builtin.guided.model import Model
from agents.episodes import Episode, Progress, part_of
from agents.registry import run_spec, spec_of
from agents.saved import SavedAgent
from agents.training import debiasing, erring, timing
from scavenge.recording import Recording


class Stage(NamedTuple):
    layer: Literal["hands", "errors", "choices"]
    # How many runs it plays.
    runs: int


def stages(hands: bool, errors: bool, is_clone: bool, demonstrations: int) -> list[Stage]:
    of_hands, of_errors = _of_hands() * hands, _of_errors(demonstrations)
    if not errors:
        return of_hands
    # The correction would take back what was learned from reward.
    corrected = [Stage("choices", debiasing.runs_to_play(demonstrations)), *of_errors] * is_clone
    return of_hands + of_errors + corrected + of_hands


def stages_after_gail(hands: bool, errors: bool, demonstrations: int) -> list[Stage]:
    """New choices move the statistics of both layers, above all the arrival at the shelter."""
    return _of_errors(demonstrations) * errors + _of_hands() * hands


def fit_layers(
    agent: SavedAgent,
    plan: Sequence[Stage],
    target: Sequence[Recording],
    seed: int,
    progress: Progress,
) -> tuple[SavedAgent, dict[str, Any]]:
    """The agent with its layers and, by layer, the report of the last fit."""
    report: dict[str, Any] = {}
    done, total = 0, sum(stage.runs for stage in plan)
    for layer, runs in plan:
        part = part_of(progress, done / total, (done := done + runs) / total)
        if layer == "choices":
            cloned = Model.from_data(agent.model or {})
            model = debiasing.debias(cloned, target, partial(_play, agent, {}), seed, part)
            agent, report["debiased"] = replace(agent, model=model.as_data()), {"runs": runs}
            continue
        if layer == "hands":
            agent, fit = replace(agent, hands=True), timing.fit_hands
        else:
            agent, fit = replace(agent, errors=True), erring.fit_errors
        settings, report[layer] = fit(target, partial(_play, agent), seed, part)
        agent = replace(agent, settings={**agent.settings, **settings})
    return agent, report


def _of_hands() -> list[Stage]:
    return [Stage("hands", timing.ROUNDS * timing.RUNS_A_ROUND)]


def _of_errors(demonstrations: int) -> list[Stage]:
    return [Stage("errors", erring.runs_to_play(demonstrations))]


def _play(agent: SavedAgent, settings: dict[str, float], episode: Episode) -> Recording:
    spec = spec_of(replace(agent, settings={**agent.settings, **settings}))
    return run_spec(spec, episode.setup, episode.seed).recording()
