"""How many judgments adaptive pairs save in ranking 12 agents, and whether the intervals cover.

python -m benchmarks.pairs_adaptive [--studies 1000]

The measure and the spreads were fixed before the first run. Accuracy is the share of the 66
pairings that the fitted strengths put in the wrong order. The saving is how many fewer judgments
adaptive pairs need to be as accurate as even assignment is with all its judges. They are worth
having if it averages a fifth over SDs of 0.5, 1 and 2, with 20 judges under way at a time.
"""

import argparse
from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.intervals import Values
from analysis.pairs.adaptive import picks
from analysis.pairs.choices import Choices
from analysis.pairs.simulation import PairPopulation, Pool, all_pairings, evenly
from analysis.pairs.strengths import strengths
from analysis.ranks import ranks

AGENTS, SETS, TRIALS = 12, 60, 12
NAMES = [f"agent-{number}" for number in range(AGENTS)]
PAIRINGS = all_pairings(AGENTS)
POPULATION = PairPopulation(player_sd=0, ties=0.15)
# The SD of the agents' effects, the judges, and how many of them are under way at a time.
DESIGNS = [(0.5, 100, 20), (1, 100, 20), (2, 100, 20), (1, 100, 50), (0, 100, 20)]
# The parts of its judges after which an adaptive study is looked at.
STAGES = np.array([0.4, 0.7, 1])
MEASURES = ("misordered", "rank width", "strength error")


def adaptively(pool: Pool, judges: int, together: int, rng: np.random.Generator) -> Choices:
    """A judge's pairs are chosen when they start, and count once `together` more have started."""
    wins, shown = np.zeros((2, AGENTS, AGENTS))
    answers: list[Choices] = []
    for judge in range(judges):
        if judge >= together:
            done = answers[judge - together]
            np.add.at(wins, (done.left, done.right), 0.5 + done.lean)
            np.add.at(wins, (done.right, done.left), 0.5 - done.lean)
        theirs = PAIRINGS[picks(wins, shown + shown.T, PAIRINGS, TRIALS, rng)]
        np.add.at(shown, tuple(theirs.T), 1)
        answers.append(pool.answers(theirs[None], rng)._replace(judge=np.full(TRIALS, judge)))
    return Choices._make(map(np.concatenate, zip(*answers, strict=True)))


def scored(choices: Choices, truth: Values) -> dict[str, float]:
    found, true = strengths(choices, NAMES), dict(zip(NAMES, truth, strict=True))
    wrong = [0.5 if each.p is None else true[each.a] < true[each.b] for each in found.contrasts]
    intervals = ranks(true, found.contrasts).values()
    zero = np.mean([true[name] for name in found.of] or 0)
    sized = [each for each in found.contrasts if not each.reason]
    return {
        "finds a difference": any(row["rank_low"] > 1 for row in intervals),
        "misordered": np.mean(wrong),
        "rank width": np.mean([row["rank_high"] - row["rank_low"] for row in intervals]),
        "strength error": np.mean(
            [abs(row.strength - true[n] + zero) for n, row in found.of.items()]
        ),
        "strengths cover": np.mean(
            [row.low <= true[n] - zero <= row.high for n, row in found.of.items()]
        ),
        "contrasts cover": np.mean(
            [each.low <= true[each.a] - true[each.b] <= each.high for each in sized]
        ),
        "ranks cover": all(row["rank_low"] <= row["rank"] <= row["rank_high"] for row in intervals),
    }


def simulated(spread: float, judges: int, together: int, studies: int, seed: int) -> Iterator[dict]:
    rng = np.random.default_rng(seed)
    for study in range(studies):
        effects = rng.normal(0, spread, AGENTS)
        truth = POPULATION.true_strengths(effects, PAIRINGS)
        pool = Pool.drawn(POPULATION, effects, SETS, SETS, rng)
        even = pool.answers(evenly(PAIRINGS, judges, TRIALS, rng), rng)
        yield {"study": study, "stage": 0} | scored(even, truth)
        adaptive = adaptively(pool, judges, together, rng)
        for stage in STAGES if spread else STAGES[-1:]:
            so_far = adaptive.where(adaptive.judge < stage * judges)
            yield {"study": study, "stage": stage} | scored(so_far, truth)


def saving(errors: Values) -> float:
    """From even assignment's mean error and then each stage's, by a straight line in logs."""
    even, *stages = np.log(errors)
    if even < stages[-1]:
        slope = (stages[-1] - stages[-2]) / np.log(STAGES[-1] / STAGES[-2])
        return float(1 - np.exp((even - stages[-1]) / slope))
    return float(1 - np.exp(np.interp(even, stages[::-1], np.log(STAGES[::-1]))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    resampled = np.random.default_rng(0).integers(options.studies, size=(200, options.studies))
    for number, design in enumerate(DESIGNS):
        table = pd.DataFrame(simulated(*design, options.studies, options.seed * 100 + number))
        print("SD {}, {} judges, {} at a time".format(*design))
        for measure in MEASURES if design[0] else ():
            errors = table.pivot(index="study", columns="stage", values=measure).to_numpy(float)
            mean = np.nanmean(errors, axis=0)
            error = np.std([saving(np.nanmean(errors[rows], axis=0)) for rows in resampled])
            print(
                f"  {measure}: even {mean[0]:.3f}, adaptive {mean[-1]:.3f}, "
                f"saves {saving(mean):.0%} (SE {error:.0%})"
            )
        for name, row in (
            table.groupby("stage")
            .mean()
            .filter(regex="cover" if design[0] else "(strengths|contrasts) cover|finds")
            .T.iterrows()
        ):
            print(f"  {name}: even {row[0]:.1%}, adaptive {row[1]:.1%}", flush=True)


if __name__ == "__main__":
    main()
