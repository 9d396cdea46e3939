"""Time and memory of `comparepaths` on a large table, or false alarms: `-m benchmarks.paths`."""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from analysis.paths.judging import against_people, among_people
from analysis.paths.loggers import loggers_of
from analysis.paths.runs import paths_of
from tests.support.site import MANAGE
from tests.support.walks import crowd, two_groups

RUNS_AT_ONCE = 2500
SOURCES = {"human": 1, "agent-a": 1, "agent-b": 1.05, "agent-c": 1.5}
UNEQUAL = "40 against 8 players, 1 to 60 runs each"
# How the second group of people differs from the first, which has 10 rows a second.
DESIGNS: dict[str, dict[str, Any]] = {
    "12 players a side, 5 runs each": {"players": (12, 12), "runs": 5},
    UNEQUAL: {"players": (40, 8), "runs": None},
    "30 rows a second": {"every": 2},
    "4 rows a second": {"every": 15},
    "6 rows a second, at uneven times": {"every": 10, "jitter": 3},
    "positions rounded to 0.1": {"decimals": 1},
    "no rows while standing still": {"on_change": True},
}


def write_table(path: Path, runs: int, rows: int) -> None:
    rng, names = np.random.default_rng(0), list(SOURCES)
    at_once = min(RUNS_AT_ONCE, runs // len(names))
    for part, first in enumerate(range(0, runs, at_once)):
        source, count = names[part % len(names)], min(at_once, runs - first)
        table = crowd(rng, source, np.arange(count) // 5, rows, pace=SOURCES[source])
        table["run"] += first
        table["player"] = table["player"] + f"-{part}" if source == "human" else ""
        table["level"] = "level-" + (table["run"] % 3).astype(str)
        table.round(3).to_csv(path, mode="a", header=not first, index=False)


def measure(table: Path, folder: Path) -> None:
    command = [*MANAGE, "comparepaths", table, "--json", "--html", folder / "paths.html"]
    env, start = os.environ | {"LOOKALIKE_HOME": str(folder)}, time.perf_counter()
    done = subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE)
    seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    for source, row in json.loads(done.stdout)["sources"].items():
        print(
            "{}: {runs} runs, AUC {auc:.3f} ({auc_low:.3f} to {auc_high:.3f})".format(source, **row)
        )
    print(
        f"{table.stat().st_size / 1e6:.0f} MB of CSV: {seconds:.1f} s, of which "
        f"{used.ru_utime + used.ru_stime:.1f} s on the CPU; "
        f"at most {used.ru_maxrss * 1024 / 1e6:.0f} MB"
    )


def false_alarms(studies: int) -> None:
    """Both sources are people of one population, whose habits differ far more than their runs."""
    for name, design in DESIGNS.items():
        between, within = [], []
        for seed in range(studies):
            paths, rng = paths_of(two_groups(seed, **design)), np.random.default_rng(seed)
            loggers = loggers_of(paths)
            between.append(against_people(paths, loggers, rng, []))
            if design is DESIGNS[UNEQUAL]:
                within.append(among_people(paths, "human", loggers["human"], rng))
        for what, found in (name, between), ("  the first group against itself", within):
            if found:
                missed = sum(not each["low"] <= 0.5 <= each["high"] for each in found)
                mean = np.mean([each["auc"] for each in found])
                print(f"{what}: mean AUC {mean:.2f}, {missed} of {studies} exclude 0.5", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100_000)
    parser.add_argument("--rows", type=int, default=100, help="of each run")
    parser.add_argument("--table", type=Path, help="keep the table here, or use the one that is")
    parser.add_argument("--chance", type=int, metavar="STUDIES", help="count false alarms instead")
    options = parser.parse_args()
    if options.chance:
        false_alarms(options.chance)
        return
    with tempfile.TemporaryDirectory() as folder:
        if not (table := options.table or Path(folder, "paths.csv")).exists():
            write_table(table, options.runs, options.rows)
        measure(table, Path(folder))


if __name__ == "__main__":
    main()
