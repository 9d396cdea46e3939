"""From recorded runs to a saved agent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, NamedTuple

from agents.agent import AgentError
from agents.builtin.guided.agent import ContextGuided
from agents.builtin.guided.model import Model
from agents.builtin.guided.options import FEATURES
from agents.episodes import Progress, part_of, quietly
from agents.likeness.samples import Played
from agents.registry import check_free
from agents.saved import SavedAgent
from agents.training import gail, reward
from agents.training.cloning import FOLDS, Demonstration, fit, held_out_accuracy
from agents.training.examples import Example, examples_of
from agents.training.layers import fit_layers, stages, stages_after_gail
from scavenge.challenges import CHALLENGES
from scavenge.recording import Recording
from scavenge.setup import Setup

FORMAT = 1
LEAST_PLAYERS, LEAST_RUNS, LEAST_CHOICES = FOLDS, 6, 30
MOST_RUNS, MOST_REWARD_RUNS, MOST_GAIL_RUNS = 1000, 20_000, 20_000


@dataclass(frozen=True)
class Plan:
    name: str
    reward_runs: int = 0
    hands: bool = True
    seed: int = 0
    gail_runs: int = 0
    errors: bool = True

    def __post_init__(self) -> None:
        check_free(self.name)
        for method, runs, least, most in (
            ("reward", self.reward_runs, reward.RUNS_A_STEP, MOST_REWARD_RUNS),
            ("GAIL", self.gail_runs, gail.RUNS_A_STEP, MOST_GAIL_RUNS),
        ):
            if runs and not least <= runs <= most:
                raise AgentError(
                    f"the runs for {method} must be 0, or from {least} to {most:,}, not {runs}"
                )


class Trained(NamedTuple):
    # Its provenance is the report of the training.
    agent: SavedAgent
    players: set[str]


def may_learn_from(setup: Setup) -> bool:
    held_out = CHALLENGES["evaluation"].levels
    return setup.goal in ContextGuided.goals and all(setup.level.rows != h.rows for h in held_out)


def train(runs: Sequence[Played], source: str, plan: Plan, progress: Progress = quietly) -> Trained:
    """`source` says in words whose runs they are. Nothing in the result names a player."""
    usable = [run for run in runs if may_learn_from(run.recording.setup)]
    left_out = len(runs) - len(usable)
    require_enough([run.player for run in usable], source, left_out)
    if len(usable) > MOST_RUNS:
        usable = Random(plan.seed).sample(usable, MOST_RUNS)
    setups = [run.recording.setup for run in usable]
    layers = stages(plan.hands, plan.errors, not plan.reward_runs, len(usable))
    # In runs played or replayed.
    costs = len(usable), plan.reward_runs, sum(stage.runs for stage in layers)
    total = sum(costs) + (plan.gail_runs and sum(_gail_costs(plan, len(usable))))
    cloned, rewarded, fitted = costs[0] / total, sum(costs[:2]) / total, sum(costs) / total

    demonstrations = _demonstrations(usable, part_of(progress, 0, cloned))
    model = Model(
        {about: fit(demonstrations, about) for about in FEATURES},
        tuple(sorted({setup.goal for setup in setups})),
    )
    players = {run.player for run in usable}
    report: dict[str, Any] = {
        "made_by": "train",
        "format": FORMAT,
        "source": source,
        "runs": len(usable),
        "runs_left_out": len(runs) - len(usable),
        "players": len(players),
        "levels": sorted({setup.level.name for setup in setups}),
        "seed": plan.seed,
        "held_out": {
            about: held_out_accuracy(demonstrations, about, plan.seed) for about in FEATURES
        },
    }
    if plan.reward_runs:
        model, report["reward"] = reward.improve(
            model, setups, plan.reward_runs, plan.seed, part_of(progress, cloned, rewarded)
        )
    agent = SavedAgent(plan.name, ContextGuided.versioned_name(), model=model.as_data())
    recordings = [run.recording for run in usable]
    agent, of_layers = fit_layers(
        agent, layers, recordings, plan.seed, part_of(progress, rewarded, fitted)
    )
    report |= of_layers
    # Last, so that it plays with its layers.
    if plan.gail_runs:
        choices = [each.examples for each in demonstrations]
        agent, of_gail = with_gail(agent, recordings, choices, plan, part_of(progress, fitted, 1))
        report |= of_gail
    return Trained(replace(agent, provenance=report), players)


def with_gail(
    agent: SavedAgent,
    recordings: Sequence[Recording],
    choices: Sequence[Sequence[Example]],
    plan: Plan,
    progress: Progress,
) -> tuple[SavedAgent, dict[str, Any]]:
    setups, costs = [each.setup for each in recordings], _gail_costs(plan, len(recordings))
    share = costs[0] / sum(costs)
    agent, report = gail.imitate(
        agent, choices, setups, plan.gail_runs, plan.seed, part_of(progress, 0, share)
    )
    if not report["kept"]:
        progress(1)
        return agent, {"gail": report}
    layers = stages_after_gail(plan.hands, plan.errors, len(recordings))
    agent, of_layers = fit_layers(agent, layers, recordings, plan.seed, part_of(progress, share, 1))
    return agent, of_layers | {"gail": report}


def _gail_costs(plan: Plan, demonstrations: int) -> tuple[int, int]:
    """In runs: of GAIL itself, and of fitting the layers again."""
    layers = stages_after_gail(plan.hands, plan.errors, demonstrations)
    return plan.gail_runs + 2 * gail.CHECK_RUNS, sum(stage.runs for stage in layers)


def require_enough(players: Sequence[str], source: str, left_out: int = 0) -> None:
    """`players` has the player of each run."""
    if len(players) >= LEAST_RUNS and len(set(players)) >= LEAST_PLAYERS:
        return
    others = f" Left out, as played in a team, outside a house or on `evaluation`: {left_out}."
    raise AgentError(
        f"Training needs at least {LEAST_RUNS} runs by {LEAST_PLAYERS} players. Found "
        f"{len(players)} by {len(set(players))} in {source}.{others if left_out else ''}"
    )


def _demonstrations(runs: Sequence[Played], progress: Progress) -> list[Demonstration]:
    demonstrations = []
    for run in runs:
        level = run.recording.setup.level.hash
        demonstrations.append(Demonstration(run.player, level, examples_of(run.recording)))
        progress(len(demonstrations) / len(runs))
    for about in FEATURES:
        found = sum(each.about == about for run in demonstrations for each in run.examples)
        if found < LEAST_CHOICES:
            raise AgentError(
                f"Training needs at least {LEAST_CHOICES} choices of {about}, and these runs "
                f"show {found}: too little was picked up in them."
            )
    return demonstrations
