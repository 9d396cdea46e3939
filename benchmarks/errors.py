"""How `+errors` changes an agent's habits: `python -m benchmarks.errors [AGENT…]`."""

import argparse
from collections import Counter
from statistics import fmean, median

from agents.episodes import draw_episodes, setups_of
from agents.likeness.samples import play_episodes
from agents.registry import find
from agents.training.slips import slips_of
from scavenge.recording import verify
from scavenge.rules import TILE
from scavenge.score import score

RUNS = 40


def row(name: str) -> str:
    episodes = draw_episodes(setups_of("houses"), RUNS, "errors")
    runs = [run.recording for run in play_episodes(find(name), episodes)]
    worlds, counts = [*map(verify, runs)], Counter[str]()
    for world in worlds:
        level = world.level
        for event in world.events:
            # The clock delivers what is carried in at the end.
            if event.tick < world.rules.last_tick:
                counts[event.kind] += 1
                cell = event.y // TILE * level.width + event.x // TILE
                counts["inside"] += event.kind == "deliver" and level.shelter >> cell & 1
    cells = (
        f"`{name}`",
        f"{counts['refuse']} in {counts['pickup']}",
        f"{fmean(slips_of(run).off_lane or 0 for run in runs):.0%}",
        f"{1 - counts['inside'] / counts['deliver']:.0%}",
        f"{median(score(world).collection for world in worlds):.2f}",
        f"{fmean(world.sheltered for world in worlds):.0%}",
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=["reference+hands", "greedy+hands"])
    print("Refusals in pick-ups, between lanes, from the doorway, collection, runs completed")
    for name in parser.parse_args().agents:
        print(row(name), row(f"{name}+errors"), sep="\n", flush=True)


if __name__ == "__main__":
    main()
