"""Whether `train` recovers the hidden hands of simulated players: `python -m benchmarks.hands`."""

import argparse
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import cycle

from scipy.stats import qmc

from agents import errors
from agents.agent import Parameter
from agents.episodes import draw_episodes, setups_of
from agents.hands import PARAMETERS
from agents.likeness.samples import play_episodes
from agents.registry import find
from agents.training.training import Plan, train

BASES = ("reference", "greedy", "context-guided")
RUNS = 100
# A setting is recovered if the fit is within this share of the distance between its bounds.
TOLERANCE = 0.1


def draw_settings(
    parameters: Mapping[str, Parameter], count: int, seed: int
) -> list[dict[str, float]]:
    """A Latin hypercube, so that even a few stand-ins cover the whole of each range."""
    _, low, high = zip(*parameters.values(), strict=True)
    points = qmc.scale(qmc.LatinHypercube(len(parameters), seed=seed).random(count), low, high)
    return [dict(zip(parameters, point, strict=True)) for point in points.round(3).tolist()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stand-ins", type=int, default=9)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--errors", action="store_true", help="hide and fit errors too")
    options = parser.parse_args()
    outcomes: dict[str, Counter[str]] = {name: Counter() for name in PARAMETERS}
    parameters = PARAMETERS | (errors.PARAMETERS if options.errors else {})
    layers, plan = "+hands" + "+errors" * options.errors, Plan("pupil", errors=options.errors)
    stand_ins = zip(cycle(BASES), draw_settings(parameters, options.stand_ins, options.seed))
    for number, (base, hidden) in enumerate(stand_ins):
        stand_in = replace(find(base + layers), settings=hidden)
        episodes = draw_episodes(setups_of("houses"), RUNS, f"stand-in/{options.seed}/{number}")
        agent = train(play_episodes(stand_in, episodes), "a stand-in", plan).agent
        print(f"{stand_in.info.name}: hidden, found")
        for row in agent.provenance["hands"]:
            name, (_, low, high) = row["parameter"], PARAMETERS[row["parameter"]]
            near = abs(row["value"] - hidden[name]) <= TOLERANCE * (high - low)
            outcome = (
                "unidentified" if row.get("unidentified") else "recovered" if near else "missed"
            )
            outcomes[name][outcome] += 1
            print(f"  {name:13}{hidden[name]:9.4g}{row['value']:9.4g}  {outcome}", flush=True)
    for name, counts in outcomes.items():
        print(f"{name:13}", ", ".join(f"{count} {what}" for what, count in counts.most_common()))


if __name__ == "__main__":
    main()
