"""Playing the runs of a baseline, before a change and after it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import product

import numpy as np

from agents.agent import AgentError
from agents.episodes import Progress, check_count, draw_episodes, part_of, quietly, setups_of
from agents.playing import check_fit
from agents.registry import find, run_spec
from agents.regression.baseline import LEAST_RUNS, MOST_RUNS, Baseline, LevelShape, Sample
from agents.regression.rules import check_rules
from agents.spec import AgentSpec
from scavenge.cells import cells_of
from scavenge.level import Level
from scavenge.measures import totals
from scavenge.recording import replay
from scavenge.rules import TICKS_PER_SECOND
from scavenge.score import DefenceScore, score
from scavenge.setup import Setup

RUNS = 100


def take(
    agents: Mapping[str, AgentSpec],
    challenge: str,
    *,
    levels: Sequence[Level] = (),
    rules: Mapping[str, int] = {},
    runs: int = RUNS,
    seed: int = 0,
    progress: Progress = quietly,
) -> Baseline:
    """`agents` are keyed as they were asked for. `rules` replace those of the challenge."""
    check_count("runs", runs, LEAST_RUNS, MOST_RUNS)
    setups = playable_setups(agents, challenge, levels, rules)
    pairs = [(name, setup) for name in agents for setup in setups]
    samples = []
    for at, (name, setup) in enumerate(pairs):
        part = part_of(progress, at / len(pairs), (at + 1) / len(pairs))
        samples.append(_sample(name, agents[name], setup, runs, seed, part))
    return Baseline(
        challenge=challenge,
        runs=runs,
        seed=seed,
        rules=asdict(setups[0].rules),
        agents={name: agent.name for name, agent in agents.items()},
        levels=[_shape_of(setup.level) for setup in setups],
        samples=samples,
    )


def retake(
    baseline: Baseline,
    *,
    agents: Mapping[str, AgentSpec] | None = None,
    challenge: str | None = None,
    levels: Sequence[Level] = (),
    rules: Mapping[str, int] = {},
    seed: int | None = None,
    progress: Progress = quietly,
) -> Baseline:
    """The baseline's runs, in the game as it is now. Its agents' names only pick from a list."""
    challenge = challenge or baseline.challenge
    check_levels(baseline, challenge, [each.level.name for each in setups_of(challenge, levels)])
    return take(
        agents or {name: find(name) for name in baseline.agents},
        challenge,
        levels=levels,
        rules=rules,
        runs=baseline.runs,
        seed=baseline.seed if seed is None else seed,
        progress=progress,
    )


def playable_setups(
    agents: Mapping[str, AgentSpec],
    challenge: str,
    levels: Sequence[Level],
    rules: Mapping[str, int],
) -> list[Setup]:
    """Raises every refusal that can be known without playing."""
    check_rules(rules)
    setups = setups_of(challenge, levels, rules)
    names = [setup.level.name for setup in setups]
    if twice := [name for name in names if names.count(name) > 1]:
        raise AgentError(f"two levels are called {twice[0]}")
    if not agents:
        raise AgentError("a baseline needs at least one agent")
    for agent, setup in product(agents.values(), setups):
        check_fit(agent.name, agent.info.goals, setup)
    return setups


def check_levels(baseline: Baseline, challenge: str, names: Sequence[str]) -> None:
    """Levels are known by name: one that was edited is just what a comparison is for."""
    if challenge != baseline.challenge:
        reason = f"it is of {baseline.challenge}, not {challenge}"
    else:
        old, new = {level.name for level in baseline.levels}, set(names)
        sides = ("it has", old - new), ("it lacks", new - old)
        reason = "; ".join(f"{verb} {', '.join(sorted(odd))}" for verb, odd in sides if odd)
    if reason:
        raise AgentError(f"the baseline is from another level set: {reason}")


def _sample(
    name: str, agent: AgentSpec, setup: Setup, runs: int, seed: int, progress: Progress
) -> Sample:
    level, rows = setup.level, []
    ticks = np.zeros(level.width * level.height)
    for episode in draw_episodes([setup], runs, f"regress/{seed}/{level.name}"):
        recorder = run_spec(agent, episode.setup, episode.seed)
        recording, scored = recorder.recording(), score(recorder.world)
        outcome = {"collection": scored.collection, "completion": scored.completion}
        if isinstance(scored, DefenceScore):
            outcome |= {"points": scored.points, "shelter_health": scored.shelter_health}
        rows.append(outcome | totals(recording))
        ticks += np.bincount([world.cell for world in replay(recording)], minlength=len(ticks))
        progress(len(rows) / runs)
    return Sample(
        agent=name,
        level=level.name,
        # Rounded, so that the last digit of a sum is never taken for a change.
        measures={measure: [round(row[measure], 4) for row in rows] for measure in rows[0]},
        seconds=(ticks / TICKS_PER_SECOND / runs).round(4).tolist(),
    )


def _shape_of(level: Level) -> LevelShape:
    size = {"width": level.width, "height": level.height}
    return LevelShape(name=level.name, hash=level.hash, walls=list(cells_of(level.walls)), **size)
