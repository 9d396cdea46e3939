"""Does the interval of a difference at equal score cover the true one?

python -m benchmarks.equal_score [STUDIES]
"""

import sys
from itertools import product

import numpy as np
import pandas as pd

from analysis.intervals import DEFAULT_METHOD
from analysis.ratings.adjusted import at_equal_score
from analysis.simulation import Population, Size, simulate

SIZES = Size(25, 6, 6, 6), Size(40, 12, 12, 12), Size(60, 15, 24, 8)
POPULATIONS = Population(), Population(judge_by_source_sd=1, player_sd=1)
# How far the agent outscores the humans, in standard deviations of a source's scores.
GAPS = 0, 1.5
SLOPE = 0.3


def study(size, population, gap, rng):
    """The agent is rated as a human of its score would be, so the true difference is 0."""
    tables = []
    of_level = rng.normal(0, 0.5**0.5, size.clips)
    made = simulate(population, size, [0], rng)
    for source, sample, mean in zip(("human", "agent"), made, (0, gap), strict=True):
        index = sample.clip % size.clips
        score = (mean + of_level + rng.normal(0, 0.5**0.5, size.clips))[index]
        columns = {"judge": sample.judge, "clip": sample.clip, "set": index, "score": score}
        player = sample.cluster if source == "human" else ""
        rating = sample.value + SLOPE * score
        tables.append(pd.DataFrame(columns).assign(source=source, player=player, rating=rating))
    return pd.concat(tables, ignore_index=True)


def main(studies):
    rng = np.random.default_rng(1)
    for size, population, gap in product(SIZES, POPULATIONS, GAPS):
        tables = (study(size, population, gap, rng) for _ in range(studies))
        found = [at_equal_score(each, "agent", "human", "human", DEFAULT_METHOD) for each in tables]
        covers = [each.low <= 0 <= each.high for each in found if each]
        print(
            f"{size.judges} judges, {size.clips} clips, player SD {population.player_sd}, "
            f"gap {gap}: {np.mean(covers):.1%} of {len(covers)} intervals cover"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
