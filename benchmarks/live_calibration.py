"""Does the live verdict keep its promises, with people drawn as the waiting room draws them?

python -m benchmarks.live_calibration [STUDIES]
"""

import sys
from dataclasses import replace
from itertools import product

import numpy as np

from analysis.intervals import Estimate, Part
from analysis.live.drawing import Room
from analysis.live.simulation import Setting, simulate
from analysis.live.verdict import compare, doubt_about
from analysis.simulation import Population

MARGIN = 0.5
CONTROL_DIFFERENCE = -1.5
# People, rounds, agents, and how they come.
DESIGNS = [
    (12, 3, 1, "at once"),
    (12, 5, 1, "at once"),
    (12, 5, 2, "a crowd"),
    (24, 1, 1, "a crowd"),
    (24, 3, 1, "in fours"),
    (24, 5, 3, "a crowd"),
    (48, 1, 2, "a crowd"),
    (48, 2, 1, "a trickle"),
    (48, 5, 1, "in sixes"),
    (100, 3, 3, "in fours"),
    (100, 5, 1, "a trickle"),
    (200, 1, 1, "a crowd"),
    (200, 3, 2, "a crowd"),
    (200, 5, 1, "in sixes"),
]
COMING = {
    "at once": Room(group=1000),
    "a crowd": Room(arrivals=6),
    "a trickle": Room(arrivals=0.5),
    # A group has left before the next comes, so its people meet only each other.
    "in fours": Room(arrivals=0.02, group=4),
    "in sixes": Room(arrivals=0.02, group=6),
}
# The SDs are of judges, matches, a judge's view of a source, and human partners.
EFFECTS = {
    "usual": Setting(Population(0.8, 0.5, 0.3, 0.3)),
    "matches": Setting(Population(0.5, 2, 0, 0), shared=0.7, spoiling=0.15),
    "people": Setting(Population(1.5, 0.3, 1.5, 1.5), kinship=0.8),
    "all": Setting(Population(1.5, 1.5, 1, 1.5), kinship=0.5, spoiling=0.15),
}


def as_if_independent(agent, human):
    """Welch's interval."""
    values = agent.value, human.value
    parts = [Part(each.var(ddof=1) / len(each), len(each) - 1) for each in values]
    return Estimate(agent.value.mean() - human.value.mean(), tuple(parts), "satterthwaite")


def trial_run(setting, people, agents, difference, studies, seed):
    """Of the first agent: coverage and passes, the same as if ratings were independent, and the
    share of studies that are large enough for an interval. Coverage is among those."""
    rng, effects = np.random.default_rng(seed), [setting.population.effect_for(difference)] * agents
    rows = []
    for _ in range(studies):
        human, agent, *_ = simulate(setting, people, effects, rng).samples
        verdict = compare("agent", agent, human, MARGIN)
        if verdict.interval:
            naive = as_if_independent(agent, human)
            rows.append(
                [
                    verdict.interval[0] <= difference <= verdict.interval[1],
                    verdict.outcome == "equivalent",
                    abs(naive.value - difference) <= naive.half_width(0.95),
                    abs(naive.value) + naive.half_width(0.9) < MARGIN,
                ]
            )
    covered, passed, naive_covered, naive_passed = np.sum(rows, axis=0)
    given = len(rows)
    return (
        covered / given,
        passed / studies,
        naive_covered / given,
        naive_passed / studies,
        given / studies,
    )


def passes(setting, people, difference, studies, seed):
    """How often an agent is called equivalent: without the control's check, and with it."""
    rng, passed = np.random.default_rng(seed), np.zeros(2)
    effects = [setting.population.effect_for(each) for each in (difference, CONTROL_DIFFERENCE)]
    for _ in range(studies):
        human, agent, control = simulate(setting, people, effects, rng).samples
        if compare("agent", agent, human, MARGIN).outcome == "equivalent":
            passed += [1, not doubt_about("control", control, human, MARGIN)]
    return passed / studies


def main(studies: int) -> None:
    print("The agent lies at the margin, so every pass is false.")
    print("people, rounds, agents, coming, effects | coverage, passes | if independent | intervals")
    found = []
    for seed, (design, name) in enumerate(product(DESIGNS, EFFECTS)):
        people, rounds, agents, coming = design
        setting = replace(EFFECTS[name], room=replace(COMING[coming], rounds=rounds))
        found.append(row := trial_run(setting, people, agents, -MARGIN, studies, seed))
        figures = "{:6.1%}{:6.1%} | {:6.1%}{:6.1%} | {:4.0%}".format(*row)
        print(f"{people:4}{rounds:2}{agents:2} {coming:10}{name:8}| {figures}", flush=True)
    least, most = np.min(found, axis=0), np.max(found, axis=0)
    print(f"Coverage {least[0]:.1%} to {most[0]:.1%}, and false passes at most {most[1]:.1%}")
    print(f"If independent: {least[2]:.1%} to {most[2]:.1%}, and at most {most[3]:.1%}")
    # Each check of a control fits a mixture model, which is slow.
    with_a_control(studies // 5)


def with_a_control(studies: int) -> None:
    usual = EFFECTS["usual"]
    for difference, careless in (0, 0), (-0.6, 0), (-0.6, 0.5):
        setting = replace(usual, population=replace(usual.population, careless=careless))
        unchecked, checked = passes(setting, 200, difference, studies, 100)
        print(
            f"200 people, 3 rounds, a difference of {difference}, {careless:.0%} at random: "
            f"passes in {unchecked:.1%} unchecked, and {checked:.1%} with the control",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
