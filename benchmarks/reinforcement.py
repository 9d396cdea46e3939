"""The table in docs/reinforcement.md: `python -m benchmarks.reinforcement`."""

import argparse
from pathlib import Path
from statistics import fmean, stdev

from tqdm import tqdm

from agents import registry
from agents.builtin.policies.learners import KINDS
from agents.reinforcement.training import STEPS, reinforce
from agents.saved import SavedAgent
from agents.spec import AgentSpec
from scavenge.challenges import CHALLENGES
from scavenge.score import Score, score
from scavenge.setup import Setup

SNEAK = CHALLENGES["sneak"]
# The second never hides: it shows what there is to gain by minding the guards at all.
HAND_WRITTEN = ("sneaker", "sneaker:patience=0")


def scores(spec: AgentSpec, runs: int) -> dict[str, list[Score]]:
    """Seeds count from 0. Training draws its own from 2³¹, and so all but never meets these."""
    return {
        level.name: [
            score(registry.run_spec(spec, Setup("sneak", level, SNEAK.rules, seed), seed).world)
            for seed in tqdm(range(runs), f"{spec.name} on {level.name}", leave=False)
        ]
        for level in SNEAK.levels
    }


def row(name: str, own: dict[str, list[Score]], sneakers: dict[str, list[Score]]) -> str:
    every, theirs = ([each for runs in by.values() for each in runs] for by in (own, sneakers))
    gaps = [one.full - other.full for one, other in zip(every, theirs, strict=True)]
    margin = 1.96 * stdev(gaps) / len(gaps) ** 0.5
    cells = (
        f"`{name}`",
        *(f"{fmean(each.full for each in runs):.2f}" for runs in own.values()),
        f"{fmean(each.completion for each in every):.0%}",
        f"{fmean(each.collection for each in every):.0%}",
        f"{fmean(each.seconds for each in every):.0f}",
        f"{fmean(gaps):+.3f} ± {margin:.3f}" if any(gaps) else "",
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("saved", nargs="*", type=Path, help="measure these files; train nothing")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--runs", type=int, default=100, help="for each agent and level")
    options = parser.parse_args()
    trained = [SavedAgent.read(path) for path in options.saved]
    for kind in () if trained else KINDS:
        with tqdm(desc=f"training {kind}", unit="round", leave=False) as bar:
            trained.append(reinforce(kind, kind, options.steps, progress=lambda _: bar.update()))

    specs = [*map(registry.find, HAND_WRITTEN), *map(registry.spec_of, trained)]
    results = {each.name: scores(each, options.runs) for each in specs}
    levels = [f"`{level.name}`" for level in SNEAK.levels]
    columns = ["Agent", *levels, "Got out", "Health brought out", "Seconds", "Against `sneaker`"]
    print(f"| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")
    for name, own in results.items():
        print(row(name, own, results[specs[0].name]))
    for agent in trained:
        print(
            agent.name, "{steps:,} steps, {runs:,} runs, {cpu_seconds} s".format(**agent.provenance)
        )


if __name__ == "__main__":
    main()
