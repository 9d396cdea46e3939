"""Do contrasts and ranks keep their promises on simulated studies of four agents and the humans?

python -m benchmarks.contrasts [STUDIES] [satterthwaite|banerjee]
"""

import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from analysis.contrasts import contrast_rows
from analysis.intervals import DEFAULT_METHOD
from analysis.ranks import ranks
from analysis.ratings.contrasts import contrasts_of, rating_contrasts
from analysis.simulation import Population, Size, simulate
from benchmarks.calibration import SIZES

SOURCES = ("human", "a", "b", "c", "d")
# Each agent's distance from the humans. A near tie is the likeliest to be put the wrong way round.
EQUAL, APART = (0, 0, 0, 0), (-0.02, -0.25, -0.5, -1.2)
# Of clips, of judges by source, and of players.
SPREADS = (0.5, 0, 0), (1, 0, 1), (0.5, 1, 0)
ENTANGLED = Size(60, 15, 24, 8)


def plain(size, population, differences, method, rng):
    """Made-up studies, each as its contrasts."""
    if not size.matched:
        # A judge rates as many clips of each source as in the calibration, which has two.
        size = replace(size, trials=size.trials * len(SOURCES) // 2)
    effects = [population.effect_for(each) for each in differences]
    while True:
        of = dict(zip(SOURCES, simulate(population, size, effects, rng), strict=True))
        if all(len(each.value) for each in of.values()):
            yield contrasts_of(of, "human", method)


def entangled(population, differences, method, rng):
    """Clips that are not independent, in a table that is clustered as a study's is.

    Each agent does better beside some players than others, as when it takes their lag. The agent
    `a` is deterministic, so it has one clip for each of six levels, which four sets share.
    """
    size, by_player_sd, levels = ENTANGLED, 0.7, 6
    spread = float(np.hypot(population.clip_sd, by_player_sd))
    wide = replace(population, clip_sd=spread)
    # The humans' clips spread as widely as the agents', but only by player.
    drawn = replace(population, clip_sd=0, player_sd=float(np.hypot(spread, population.player_sd)))
    sets = np.arange(size.clips)
    centres = [wide.effect_for(each) for each in differences]
    while True:
        effects = [
            centre
            + rng.normal(0, population.clip_sd, size.clips)
            + rng.normal(0, by_player_sd, size.players)[sets % size.players]
            for centre in centres
        ]
        effects[0] = centres[0] + rng.normal(0, spread, levels)[sets % levels]
        table = pd.concat(
            pd.DataFrame(
                {"judge": each.judge, "rating": each.value, "source": name}
                | {"set": each.clip % size.clips, "player": each.cluster}
                | {"clip": each.clip % levels if name == "a" else each.clip}
            )
            for name, each in zip(SOURCES, simulate(drawn, size, effects, rng), strict=True)
        )
        yield rating_contrasts(table, SOURCES, "human", method)


def rates(made, differences, studies):
    """The agents' intervals that cover, and the studies that err in some way."""
    true = dict(zip(SOURCES, (0, *differences), strict=True))
    covered, errors = [], np.zeros(3)
    for _, contrasts in zip(range(studies), made, strict=False):
        of_agents = [each for each in contrasts if each.a != "human"]
        covered += [
            each.low <= true[each.a] - true[each.b] <= each.high
            for each in of_agents
            if each.p is not None
        ]
        false = [
            any(row["higher"] and true[row["a"]] == true[row["b"]] for row in rows)
            for rows in (contrast_rows(of_agents), contrast_rows(of_agents, ("a", "b")))
        ]
        # Tied sources may have any of their places, so the interval must hold them all.
        ranks_hold = all(
            found["rank_low"] <= 1 + sum(other > true[name] for other in true.values())
            and found["rank_high"] >= sum(other >= true[name] for other in true.values())
            for name, found in ranks(true, contrasts).items()
        )
        errors += [*false, not ranks_hold]
    return np.mean(covered) if covered else np.nan, len(covered) / 6 / studies, *errors / studies


def main(studies: int, method: str) -> None:
    designs = {name: partial(plain, size) for name, size in SIZES.items()}
    designs["60 judges, 24 entangled sets, 8 players"] = entangled
    print("The worst of the settings. design | contrasts with an interval | their coverage |")
    print("any false difference, and with a primary comparison | all ranks covered")
    for name, design in designs.items():
        found = []
        for seed, spreads in enumerate(SPREADS):
            population, rng = Population(0.8, *spreads), np.random.default_rng(seed)
            for each in EQUAL, APART:
                found.append(rates(design(population, each, method, rng), each, studies))
        covered, given, false, with_primary, ranks_missed = np.array(found).T
        print(
            f"{name:40}| {given.mean():4.0%} | {covered.min():6.1%} | {false.max():5.1%}"
            f"{with_primary.max():6.1%} | {1 - ranks_missed.max():6.1%}",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000, (sys.argv[2:] or [DEFAULT_METHOD])[0])
