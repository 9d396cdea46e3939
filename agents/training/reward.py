"""Improving a model from the score, by policy gradient (REINFORCE, Williams, 1992)."""

from collections.abc import Sequence
from random import Random
from statistics import fmean, stdev
from typing import Any

import numpy as np

from agents.builtin.guided.agent import ContextGuided, Decision
from agents.builtin.guided.model import Model
from agents.episodes import Episode, Progress, draw_episodes
from agents.playing import run
from agents.training.gradients import Vector, slope_of, weights_of, with_weights
from scavenge.score import score
from scavenge.setup import Setup

# Each episode is played several times, so that a try is measured against others of the same one.
EPISODES, TRIES = 5, 4
RUNS_A_STEP = EPISODES * TRIES
CHECK_RUNS = 40
STEP_SIZE = 0.1


def improve(
    model: Model, setups: Sequence[Setup], runs: int, seed: int, progress: Progress
) -> tuple[Model, dict[str, Any]]:
    """Gives the new model only if it scores more than the old one on fresh episodes."""
    steps = runs // RUNS_A_STEP
    total = steps * RUNS_A_STEP + 2 * CHECK_RUNS
    episodes = draw_episodes(setups, steps * EPISODES, f"reward/{seed}")
    Random(seed).shuffle(episodes)
    weights = weights_of(model)
    squares, curve = np.zeros_like(weights), []
    for step in range(steps):
        current = with_weights(model, weights)
        gradient, reward = _gradient(current, episodes[step * EPISODES : (step + 1) * EPISODES])
        # Each weight's step is scaled by the size of its gradients so far, as features differ.
        squares += gradient**2
        weights = weights + STEP_SIZE * gradient / (np.sqrt(squares / (step + 1)) + 1e-4)
        curve.append(reward)
        progress((step + 1) * RUNS_A_STEP / total)

    improved, fresh = (
        with_weights(model, weights),
        draw_episodes(setups, CHECK_RUNS, f"check/{seed}"),
    )
    before, after = ([_play(each, episode)[0] for episode in fresh] for each in (model, improved))
    gains = [new - old for old, new in zip(before, after, strict=True)]
    kept = fmean(gains) > 0
    return improved if kept else model, {
        "runs": steps * RUNS_A_STEP,
        "curve": [round(each, 4) for each in curve],
        "check_runs": CHECK_RUNS,
        "before": fmean(before),
        "after": fmean(after),
        "standard_error": stdev(gains) / CHECK_RUNS**0.5,
        "kept": kept,
    }


def _gradient(model: Model, episodes: Sequence[Episode]) -> tuple[Vector, float]:
    gradient, means = np.zeros_like(weights_of(model)), []
    for episode in episodes:
        tries = [_play(model, episode._replace(seed=episode.seed + each)) for each in range(TRIES)]
        means.append(fmean(reward for reward, _ in tries))
        for reward, decisions in tries:
            gradient += (reward - means[-1]) * slope_of(decisions)
    return gradient, fmean(means)


def _play(model: Model, episode: Episode) -> tuple[float, list[Decision]]:
    kind = ContextGuided.with_model(model.as_data())
    recorder, agent = run(kind, episode.setup, episode.seed)
    assert isinstance(agent, ContextGuided)
    return score(recorder.world).full, agent.decisions
