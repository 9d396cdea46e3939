"""Whether the intervals of strengths cover, and how often equal sources seem to differ.

python -m benchmarks.pairs_calibration [--studies 1000]

The truth is what the fit tends to with ever more judges and clips. An interval that a clean sweep
leaves open at one end is scored as it stands, and a strength that is not given is not scored.
"""

import argparse
from dataclasses import dataclass, replace

import numpy as np

from analysis.contrasts import contrast_rows
from analysis.intervals import Codes, Values
from analysis.pairs.choices import Choices
from analysis.pairs.simulation import PairPopulation, Pool, all_pairings, evenly
from analysis.pairs.strengths import SWEPT, strengths
from analysis.ranks import ranks

USUAL = PairPopulation()
NONE = PairPopulation(0, 0, 0)


@dataclass(frozen=True)
class Design:
    sources: int
    judges: int
    trials: int
    sets: int
    population: PairPopulation = USUAL
    sets_per_player: int = 1
    matched: bool = True
    # Whether every pair has the human.
    star: bool = False
    # Whether a trial orders all the clips of a set.
    orders: bool = False
    # Whether a few judges give most of the answers.
    uneven: bool = False
    # From the best source's effect to the worst's.
    gap: float = 2

    @property
    def pairings(self) -> Codes:
        pairings = all_pairings(self.sources)
        return pairings[pairings[:, 0] == 0] if self.star else pairings

    def study(self, effects: Values, rng: np.random.Generator) -> Choices:
        players = self.sets // self.sets_per_player
        pool = Pool.drawn(self.population, effects, self.sets, players, rng)
        if self.orders:
            return pool.orderings(self.judges, self.trials, rng)
        shown = evenly(self.pairings, self.judges, self.trials, rng)
        choices = pool.answers(shown, rng, self.matched)
        if self.uneven:
            return choices.where(rng.random(len(choices.judge)) < 1 / (1 + choices.judge))
        return choices


DESIGNS = {
    "usual": Design(5, 60, 12, 30, sets_per_player=2),
    "no effects": Design(5, 40, 10, 20, NONE),
    "small": Design(4, 25, 6, 6),
    "very small": Design(3, 8, 5, 5),
    "clips differ a lot": Design(4, 100, 8, 8, replace(USUAL, clip_sd=1.2)),
    "judges differ a lot": Design(4, 8, 40, 40, replace(USUAL, judge_by_source_sd=1.2)),
    "a few judges do most": Design(
        4, 30, 100, 40, replace(USUAL, judge_by_source_sd=0.8), uneven=True
    ),
    "both differ a lot": Design(5, 20, 15, 15, PairPopulation(1, 1)),
    "few players": Design(4, 60, 12, 24, replace(USUAL, player_sd=1), 4, star=True),
    "many ties": Design(5, 40, 10, 20, replace(USUAL, ties=0.4)),
    "clips not in sets": Design(5, 60, 12, 6, PairPopulation(0.8, 0.3, 0, 0.15), matched=False),
    "3 clips, not in sets": Design(4, 40, 10, 3, PairPopulation(0.8, 0.3, 0), matched=False),
    "orderings": Design(5, 30, 4, 12, orders=True),
    "few orderings": Design(5, 10, 2, 6, orders=True),
    "12 sources": Design(12, 100, 12, 40, replace(USUAL, ties=0.15)),
    "frequent sweeps": Design(4, 20, 6, 12, gap=7),
    "2 sets": Design(3, 100, 6, 2, replace(USUAL, clip_sd=1)),
    "2 judges": Design(3, 2, 120, 40, replace(USUAL, judge_by_source_sd=1)),
}


def calibration(design: Design, studies: int, rng: np.random.Generator) -> list[float]:
    """Coverage of strengths, of contrasts and of all ranks at once, and any false difference."""
    names = [f"source-{number}" for number in range(design.sources)]
    effects = np.linspace(0, -design.gap, design.sources)
    truth = design.population.true_strengths(effects, design.pairings)
    true = dict(zip(names, truth, strict=True))
    each_strength, each_contrast, all_ranks, false = [], [], [], []
    for _ in range(studies):
        found = strengths(design.study(effects, rng), names)
        zero = np.mean([true[name] for name in found.of] or 0)
        each_strength += [
            row.low <= true[name] - zero <= row.high for name, row in found.of.items()
        ]
        each_contrast += [
            each.low
            <= true[each.a] - true[each.b]
            <= (np.inf if each.reason == SWEPT else each.high)
            for each in found.contrasts
            if each.p is not None
        ]
        intervals = ranks(true, found.contrasts).values()
        all_ranks.append(all(r["rank_low"] <= r["rank"] <= r["rank_high"] for r in intervals))
        equal = strengths(design.study(0 * effects, rng), names)
        false.append(any(row["higher"] for row in contrast_rows(equal.contrasts)))
    return [float(np.mean(each)) for each in (each_strength, each_contrast, all_ranks, false)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print(f"{'':20} sources judges trials sets  strengths contrasts  ranks  false")
    for number, (name, design) in enumerate(DESIGNS.items()):
        shares = calibration(design, options.studies, np.random.default_rng([options.seed, number]))
        size = "{sources:7} {judges:6} {trials:6} {sets:4}".format_map(vars(design))
        print(f"{name:20} {size}", "{:10.1%} {:9.1%} {:6.1%} {:6.1%}".format(*shares), flush=True)


if __name__ == "__main__":
    main()
