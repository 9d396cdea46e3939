"""Does the verdict keep its promises on simulated studies, small ones included?

python -m benchmarks.calibration [STUDIES] [satterthwaite|banerjee]
"""

import sys
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np

from analysis.intervals import DEFAULT_METHOD
from analysis.simulation import Population, Size, simulate
from analysis.verdict import PAIR_MARGIN, compare, compare_pairs, doubt_about

MARGIN = 0.5
CONTROL_DIFFERENCE = -1.5
SIZES = {
    "7 judges, 3 clips, all rated by all": Size(7, 6, 3, 3, matched=False),
    "7 judges, 3 sets": Size(7, 3, 3, 3),
    "30 judges, 10 clips, 2 players": Size(30, 10, 10, 2, matched=False),
    "30 judges, 10 sets, 2 players": Size(30, 10, 10, 2),
    "25 judges, 6 clips, all rated by all": Size(25, 12, 6, 6, matched=False),
    "25 judges, 6 sets": Size(25, 6, 6, 6),
    # The fewest clusters that Satterthwaite's df is used with.
    "30 judges, 5 clips, 3 players": Size(30, 10, 5, 3, matched=False),
    "7 judges, 40 sets, 20 players": Size(7, 40, 40, 20),
    "40 judges, 12 sets, 6 players": Size(40, 12, 12, 6),
    "100 judges, 20 clips, 20 players": Size(100, 20, 20, 20, matched=False),
    "100 judges, 20 sets, 10 players": Size(100, 20, 20, 10),
}
LAPSE_SIZE = Size(150, 20, 60, 30)
# How far a fifth of the agent's clips lie below the humans, whose mean is about 3.3.
LAPSES = {"no lapses": 0, "a fifth as the control": 1.5, "a fifth plainly a machine": 2.1}


def trial_run(population, size, difference, studies, seed, method=DEFAULT_METHOD):
    """The share of intervals that cover the truth, and of each outcome."""
    rng, effect = np.random.default_rng(seed), population.effect_for(difference)
    covered, outcomes = [], Counter()
    for _ in range(studies):
        human, agent = simulate(population, size, [effect], rng)
        verdict = compare("agent", agent, human, MARGIN, method=method)
        outcomes[verdict.outcome] += 1 / studies
        if verdict.interval:
            covered.append(verdict.interval[0] <= difference <= verdict.interval[1])
    return np.mean(covered), outcomes


def pair_run(population, size, studies, seed, method):
    """Coverage, and how often it passes, for an agent that is chosen at the margin in pairs."""
    population = replace(population, thresholds=(0,))
    rng, effect = np.random.default_rng(seed), population.effect_for(-PAIR_MARGIN)
    covered, passed = [], 0
    for _ in range(studies):
        agent = simulate(population, size, [effect], rng)[1]
        agent = agent._replace(value=agent.value - 1.5)
        verdict = compare_pairs("agent", agent, PAIR_MARGIN, method)
        passed += (verdict.outcome == "equivalent") / studies
        if verdict.interval:
            covered.append(verdict.interval[0] <= -PAIR_MARGIN <= verdict.interval[1])
    return np.mean(covered), passed


def passes_with_lapses(population, size, lapse, studies, seed, method=DEFAULT_METHOD):
    """How often an agent with the humans' mean passes: on its mean alone, and with every check.

    By chance, a fifth of its clips lie `lapse` points below the humans. The rest make up for it.
    """
    rng, passed = np.random.default_rng(seed), np.zeros(2)
    low, rest, machine = map(population.effect_for, (-lapse, lapse / 4, CONTROL_DIFFERENCE))
    for _ in range(studies):
        by_clip = np.where(rng.random(size.clips) < 0.2, low, rest)
        human, agent, control = simulate(population, size, [by_clip, machine], rng)
        verdict = compare("agent", agent, human, MARGIN, method=method)
        stands = verdict.outcome == "equivalent"
        believed = stands and not doubt_about("control", control, human, MARGIN, method)
        passed += [stands or verdict.withheld, believed]
    return passed / studies


def passes(population, size, difference, studies, seed, method=DEFAULT_METHOD):
    """How often an agent is called equivalent: without the control's check, and with it."""
    rng, passed = np.random.default_rng(seed), np.zeros(2)
    effects = [population.effect_for(each) for each in (difference, CONTROL_DIFFERENCE)]
    for _ in range(studies):
        human, agent, control = simulate(population, size, effects, rng)
        if compare("agent", agent, human, MARGIN, method=method).outcome == "equivalent":
            passed += [1, not doubt_about("control", control, human, MARGIN, method)]
    return passed / studies


def main(studies: int, method: str) -> None:
    print("design | clip SD | judge-by-source SD | player SD | coverage: same, at the margin")
    print("| equivalent at the margin | inconclusive: same, at the margin")
    for name, size in SIZES.items():
        for seed, (clip, slope, player) in enumerate(product((0.5, 1), (0, 1), (0, 1))):
            population = Population(0.8, clip, slope, player)
            covered, same = trial_run(population, size, 0, studies, seed, method)
            covered_worse, worse = trial_run(population, size, -MARGIN, studies, 100 + seed, method)
            print(
                f"{name:36}{clip:4}{slope:2}{player:2} | {covered:6.1%}{covered_worse:7.1%} | "
                f"{worse['equivalent']:5.1%} | "
                f"{same['inconclusive']:5.0%}{worse['inconclusive']:5.0%}",
                flush=True,
            )

    print("In pairs, at the margin: design | clip SD | coverage | equivalent")
    for name, size in SIZES.items():
        for seed, clip in enumerate((0.5, 1) if size.matched else ()):
            covered, passed = pair_run(Population(0.8, clip), size, studies, 200 + seed, method)
            print(f"{name:36}{clip:4} | {covered:6.1%} | {passed:5.1%}", flush=True)

    large = Size(100, 20, 20, 20)
    _, passed = passes(Population(), large, 0, studies, 1, method)
    print(f"The same as the humans, 100 judges, 20 sets: equivalent in {passed:.1%}")
    for careless in 0, 0.5, 1:
        population = replace(Population(), careless=careless)
        unchecked, checked = passes(population, large, -0.6, studies, 2, method)
        print(
            f"0.6 points worse, {careless:.0%} of judges at random: "
            f"equivalent in {unchecked:.1%} unchecked, and {checked:.1%} with the control"
        )

    print("150 judges, 20 trials, 60 sets, 30 players; the agent has the humans' mean:")
    for sds in (0.5, 0, 0), (0.5, 0.3, 0.3), (1, 0, 0), (1, 1, 1):
        for name, lapse in LAPSES.items():
            mean, checked = passes_with_lapses(
                Population(0.8, *sds), LAPSE_SIZE, lapse, studies, 3, method
            )
            print(
                f"SDs {sds}, {name}: passes in {mean:.1%} on its mean, and {checked:.1%} in all",
                flush=True,
            )


if __name__ == "__main__":
    main(
        int(sys.argv[1]) if sys.argv[1:] else 1000, sys.argv[2] if sys.argv[2:] else DEFAULT_METHOD
    )
