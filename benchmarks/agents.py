"""The table in docs/agents.md, and the agents' targets: `python -m benchmarks.agents`."""

import argparse
from statistics import median
from time import process_time
from typing import NamedTuple

from agents.batch import play_batch, summarise
from agents.builtin.catalogue import AGENTS
from agents.navigation.frontier_cells import worth_of
from agents.navigation.paths import remembered_distances
from scavenge.challenges import CHALLENGES
from scavenge.guard_map import guard_map_of
from scavenge.level import Level
from scavenge.score import Score
from scavenge.sight import sight_of

SEED = 1
# These have narrow targets, so they always get the full number of runs.
FULL_RUNS = {("reference", "houses"): 200, ("greedy", "houses"): 200}
HEADER = """\
| Challenge | Agent | Runs | Collection | Completed | Coverage | Seconds | Times real time |
| --- | --- | --- | --- | --- | --- | --- | --- |"""


class Row(NamedTuple):
    runs: int
    collection: float
    completed: float
    coverage: float
    seconds: float
    speed: float

    def __str__(self) -> str:
        return (
            f"{self.runs} | {self.collection:.2f} | {self.completed:.0%} | {self.coverage:.2f} | "
            f"{self.seconds:.0f} | {round(self.speed, -1):,.0f}"
        )


def measure(agent: str, challenge: str, runs: int, level: Level | None = None) -> Row:
    # Otherwise the first agent on a level would work out sight and paths for all the others.
    for remembered in (sight_of, guard_map_of, remembered_distances, worth_of):
        remembered.cache_clear()
    started = process_time()
    outcomes = list(play_batch(agent, challenge, runs, SEED, workers=1, level=level))
    spent = process_time() - started
    if failures := [each for each in outcomes if not isinstance(each, Score)]:
        raise SystemExit(f"{agent} failed on {challenge}: {failures[0]}")
    summary = summarise(outcomes)
    return Row(
        runs,
        summary["median_collection"],
        summary["completion_rate"],
        summary["median_coverage"],
        median(each.seconds for each in outcomes if isinstance(each, Score)),
        summary["simulated_seconds"] / spent,
    )


def targets(rows: dict[tuple[str, str], Row]) -> dict[str, bool]:
    reference, greedy = rows["reference", "houses"], rows["greedy", "houses"]
    return {
        "reference collects 0.30 to 0.50": 0.3 <= reference.collection <= 0.5,
        "reference runs at 1,000 times real time": reference.speed >= 1000,
        "greedy collects 0.60 to 0.90": 0.6 <= greedy.collection <= 0.9,
        "greedy completes 98%": greedy.completed >= 0.98,
        "heuristic covers more than random": (
            rows["heuristic", "explore"].coverage > rows["random", "explore"].coverage
        ),
        "every agent runs at 100 times real time": all(row.speed >= 100 for row in rows.values()),
    }


def speed_by_level(name: str, runs: int) -> None:
    challenge = CHALLENGES[name]
    print(f"{'Times real time':<18}", *(f"{level.name:>10}" for level in challenge.levels))
    for agent in (each for each in AGENTS if challenge.goal in each.goals):
        speeds = (measure(agent.name, name, runs, level).speed for level in challenge.levels)
        print(f"{agent.versioned_name():<18}", *(f"{round(each, -1):>10,.0f}" for each in speeds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20, help="for each agent and challenge")
    parser.add_argument("--by-level", choices=CHALLENGES, help="only the speed in this challenge")
    options = parser.parse_args()
    runs = options.runs
    if options.by_level:
        return speed_by_level(options.by_level, runs)
    rows: dict[tuple[str, str], Row] = {}
    print(HEADER)
    for name, challenge in CHALLENGES.items():
        for agent in (each for each in AGENTS if challenge.goal in each.goals):
            pair = agent.name, name
            rows[pair] = measure(*pair, max(runs, FULL_RUNS.get(pair, 0)))
            print(f"| `{name}` | `{agent.versioned_name()}` | {rows[pair]} |", flush=True)
    results = targets(rows)
    for target, met in results.items():
        print("met:   " if met else "MISSED:", target)
    raise SystemExit(not all(results.values()))


if __name__ == "__main__":
    main()
