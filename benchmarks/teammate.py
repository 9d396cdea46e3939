"""`teammate` against `greedy`, in pairs, on houses it was not tuned on.

`python -m benchmarks.teammate`
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
from scipy.stats import ttest_1samp

import agents
from scavenge.challenges import CHALLENGES
from scavenge.recording import verify
from scavenge.score import score
from scavenge.setup import MAX_SEED, Setup
from scavenge.team_measures import team_measures

TOGETHER = CHALLENGES["together"]
# It was tuned on the first ten standard houses, with seeds from 1,000.
# The evaluation houses get seeded items too, or all games in one would be much the same game.
HOUSES = (
    *TOGETHER.levels[10:],
    *(replace(level, fixed_items=()) for level in CHALLENGES["evaluation"].levels),
)
BLIND = ":patience=0"
MEASURES = ("collection", "completion", "contested_items", "rooms_shared")


def game(name: str, house: int, number: int) -> list[float]:
    """Every pair meets the same items."""
    seeds = Random(f"unseen/{house}/{number}")
    setup = Setup(TOGETHER.goal, HOUSES[house], TOGETHER.rules, seeds.randint(0, MAX_SEED))
    recording = agents.play_team([name, name], setup, seeds.randint(0, MAX_SEED))
    found = vars(score(verify(recording))) | team_measures(recording)
    return [found[measure] for measure in MEASURES]


def in_house(names: list[str], games: int, house: int) -> list[np.ndarray]:
    return [np.mean([game(name, house, n) for n in range(games)], axis=0) for name in names]


def gains(what: str, differences: np.ndarray) -> bool:
    """The houses are the sample, as games in one house are alike."""
    low, high = ttest_1samp(differences, 0).confidence_interval()
    print(f"{what}: {differences.mean():+.3f} (95% interval {low:+.3f} to {high:+.3f})")
    return bool(low > 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=15, help="for each pair in each house")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    met = []
    for hands in ("", "+hands"):
        names = [f"greedy{hands}", f"teammate{hands}{BLIND}", f"teammate{hands}"]
        with ProcessPoolExecutor(options.workers) as pool:
            found = pool.map(partial(in_house, names, options.games), range(len(HOUSES)))
            by_pair = np.array(list(found)).swapaxes(0, 1)
        print(f"Means of {options.games * len(HOUSES)} games:", ", ".join(MEASURES))
        for name, houses in zip(names, by_pair, strict=True):
            print(f"  {name:28}", *(f"{mean:.3f}" for mean in houses.mean(axis=0)))
        greedy, blind, teammate = by_pair[..., 0]
        met.append(gains("teammate less greedy", teammate - greedy))
        met.append(gains("  by reading the partner", teammate - blind))
        gains("  by all else", blind - greedy)
        print(flush=True)
    print("met:   " if all(met) else "MISSED:", "two teammates collect more, by reading each other")
    raise SystemExit(not all(met))


if __name__ == "__main__":
    main()
