"""Generative adversarial imitation learning (Ho and Ermon, 2016). See docs/gail.md."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from random import Random
from typing import Any, NamedTuple

import numpy as np

from agents.builtin.guided.agent import Decision
from agents.builtin.guided.model import Model
from agents.episodes import Episode, Progress, draw_episodes
from agents.inspection import inspect_run
from agents.registry import spec_of
from agents.saved import SavedAgent
from agents.training.discriminator import Discriminator
from agents.training.examples import Example, examples_of
from agents.training.gradients import Vector, slope_of, weights_of, with_weights
from scavenge.setup import Setup

RUNS_A_STEP, CHECK_RUNS = 20, 40
# A choice's reward counts this much less for each pick-up or delivery that comes before it shows.
DISCOUNT = 0.5
STEP_SIZE = 0.7
# The most that a step may change the policy, as the mean KL divergence of a decision.
TRUST_REGION = 0.1
# The share of the way back to the first weights that each step takes, so that chance cannot add up.
PULL_BACK = 0.1
# The discriminator learns from the runs of this many steps.
MEMORY_STEPS = 3
# Keeps a weight still if the runs say little about it.
_DAMPING = 2.0


class Rollout(NamedTuple):
    # What the agent really decided, which only the policy gradient may know.
    decisions: Sequence[Decision]
    # What its recording shows, read as the demonstrations are.
    examples: Sequence[Example]


def imitate(
    agent: SavedAgent,
    demonstrations: Sequence[Sequence[Example]],
    setups: Sequence[Setup],
    runs: int,
    seed: int,
    progress: Progress,
) -> tuple[SavedAgent, dict[str, Any]]:
    """Gives the agent a new model only if that is harder to tell apart on fresh episodes."""
    start, discriminator = Model.from_data(agent.model or {}), Discriminator(demonstrations)
    steps, played = runs // RUNS_A_STEP, count(1)

    def weighted(weights: Vector) -> SavedAgent:
        return replace(agent, model=with_weights(start, weights).as_data())

    def roll_out(player: SavedAgent, episodes: Sequence[Episode]) -> list[Rollout]:
        spec, rollouts = spec_of(player), []
        for episode in episodes:
            recorder, guided = inspect_run(spec, episode.setup, episode.seed)
            # Paid for what the rule then did, the model would learn to give invalid answers.
            taken = [each for each in guided.decisions if not each.attempt.fallback]
            rollouts.append(Rollout(taken, examples_of(recorder.recording())))
            progress(next(played) / (steps * RUNS_A_STEP + 2 * CHECK_RUNS))
        return rollouts

    path, curve = [weights_of(start)], []
    recent = deque[Sequence[Example]](maxlen=MEMORY_STEPS * RUNS_A_STEP)
    for step in range(steps):
        rollouts = roll_out(weighted(path[-1]), _draw(setups, RUNS_A_STEP, f"gail/{seed}/{step}"))
        recent.extend(each.examples for each in rollouts)
        log_odds, auc = discriminator.judge(recent)
        back = PULL_BACK * (path[0] - path[-1])
        path.append(path[-1] + back + policy_step(rollouts, log_odds[-RUNS_A_STEP:]))
        curve.append(round(auc, 4))

    # Adversaries circle around their balance, so the later weights are averaged.
    trained = weighted(np.mean(path[steps // 2 + 1 :], axis=0))
    fresh = _draw(setups, CHECK_RUNS, f"gail check/{seed}")
    before, after = (
        discriminator.judge([each.examples for each in roll_out(player, fresh)]).auc
        for player in (agent, trained)
    )
    return trained if after < before else agent, {
        "runs": steps * RUNS_A_STEP,
        "curve": curve,
        "check_runs": CHECK_RUNS,
        "before": before,
        "after": after,
        "kept": after < before,
    }


def policy_step(rollouts: Sequence[Rollout], log_odds: Sequence[Vector]) -> Vector | float:
    """A natural policy gradient, shortened to the trust region."""
    decisions = [decision for each in rollouts for decision in each.decisions]
    seconds = [np.array([example.seconds for example in each.examples]) for each in rollouts]
    all_seconds = np.concatenate(seconds)
    if not decisions or not all_seconds.any():
        return 0.0
    # Paid by the second, and around the mean. Paid by the choice, it would gain by making many
    # (survival bias), or escape its bad rewards by leaving early.
    usual = np.average(np.concatenate(log_odds), weights=all_seconds)
    returns = [
        _return(decision, rollout.examples, (odds - usual) * lasted / all_seconds.mean())
        for rollout, odds, lasted in zip(rollouts, log_odds, seconds, strict=True)
        for decision in rollout.decisions
    ]
    slopes = np.array([slope_of([decision]) for decision in decisions])
    fisher = slopes.T @ slopes + _DAMPING * np.eye(slopes.shape[1])
    step = STEP_SIZE * np.linalg.solve(fisher, slopes.T @ returns)
    divergence = step @ fisher @ step / (2 * len(decisions))
    return np.asarray(step / max(1, np.sqrt(divergence / TRUST_REGION)))


def _return(decision: Decision, examples: Sequence[Example], rewards: Vector) -> float:
    """The discounted rewards of the choices that showed after the decision was made."""
    shown_at = np.array([each.shown_at for each in examples])
    later = shown_at >= decision.tick
    _, steps_ahead = np.unique(shown_at[later], return_inverse=True)
    return float(rewards[later] @ DISCOUNT**steps_ahead)


def _draw(setups: Sequence[Setup], runs: int, seed: str) -> list[Episode]:
    """Shuffled first, or with more setups than runs every step would meet the same few."""
    return draw_episodes(Random(seed).sample(setups, len(setups)), runs, seed)
