"""Proximal policy optimisation, by Stable-Baselines3."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from statistics import fmean
from time import process_time
from typing import Any

import numpy as np
import stable_baselines3
import torch
from stable_baselines3.common.vec_env import DummyVecEnv, VecEnv

from agents.agent import AgentError
from agents.builtin.defending import learners as defending
from agents.builtin.policies.learners import LEARNERS
from agents.builtin.policies.network import Network, to_onnx
from agents.episodes import Progress
from agents.reinforcement import sneak_env, squad_env
from agents.reinforcement.shared_policy import Squads
from scavenge.rules import RULES_VERSION
from scavenge.setup import Setup

# Played side by side in one process, so that the network answers them in one batch.
_GAMES, _SQUADS = 16, 8
_LAYERS = [64, 64]
_SETTINGS = {"batch_size": 256, "n_epochs": 6, "gamma": 0.98, "gae_lambda": 0.9, "ent_coef": 0.005}
# It falls to 0 in a straight line.
_LEARNING_RATE = 0.002
_LAST_RUNS = 100


def learn(
    kind: str, setups: Sequence[Setup], rounds: int, round_steps: int, seed: int, progress: Progress
) -> tuple[bytes, dict[str, Any]]:
    """The policy as ONNX, and how it was made."""
    torch.set_num_threads(1)
    started, goal = process_time(), setups[0].goal
    games, shaping = _games(kind, setups, seed)
    # Not every size of squad divides a round.
    each_steps = round_steps // games.num_envs
    round_steps = each_steps * games.num_envs
    steps = rounds * round_steps
    ppo = stable_baselines3.PPO(
        "MlpPolicy",
        games,
        learning_rate=lambda left: _LEARNING_RATE * left,
        n_steps=each_steps,
        policy_kwargs={"net_arch": _LAYERS},
        seed=seed,
        device="cpu",
        **_SETTINGS,  # type: ignore[arg-type,unused-ignore]
    )
    scores: list[float] = []

    def after_step(local: dict[str, Any], _: dict[str, Any]) -> bool:
        scores.extend(info["score"] for info in local["infos"] if "score" in info)
        if ppo.num_timesteps % round_steps == 0:
            progress(ppo.num_timesteps / steps)
        return True

    with suppress(KeyboardInterrupt):
        ppo.learn(steps, after_step)

    provenance = {
        "method": f"PPO of Stable-Baselines3 {stable_baselines3.__version__}, from reward alone",
        "challenge": goal,
        "kind": kind,
        "seed": seed,
        "steps": ppo.num_timesteps,
        "steps_planned": steps,
        "runs": len(scores),
        "recent_score": round(fmean(scores[-_LAST_RUNS:]), 3) if scores else None,
        "cpu_seconds": round(process_time() - started),
        "levels": {each.level.name: each.level.hash for each in setups},
        "rules_version": RULES_VERSION,
        "rules": asdict(setups[0].rules),
        "shaping": shaping,
        "settings": _SETTINGS | {"layers": _LAYERS, "learning_rate": _LEARNING_RATE},
    }
    return _exported(ppo.policy, provenance, games.reset()), provenance


def _games(kind: str, setups: Sequence[Setup], seed: int) -> tuple[VecEnv, dict[str, float]]:
    """With what they add to the game's reward."""
    learner = LEARNERS[setups[0].goal][kind]
    if issubclass(learner, defending.Learner):
        return Squads(learner, setups, _SQUADS, seed), squad_env.SHAPING
    return DummyVecEnv([partial(sneak_env.SneakEnv, learner)] * _GAMES), sneak_env.SHAPING


def _exported(policy: Any, provenance: dict[str, Any], samples: Any) -> bytes:
    actor = torch.nn.Sequential(*policy.mlp_extractor.policy_net, policy.action_net)
    linear = (each for each in actor if isinstance(each, torch.nn.Linear))
    layers = [(each.weight.detach().numpy(), each.bias.detach().numpy()) for each in linear]
    content = to_onnx(layers, provenance["kind"], provenance, provenance["challenge"])
    expected = actor(torch.as_tensor(samples)).detach().numpy()
    if not np.allclose(list(map(Network(content).logits, samples)), expected, atol=1e-4):
        raise AgentError("the exported policy does not answer as the trained one does")
    return content
