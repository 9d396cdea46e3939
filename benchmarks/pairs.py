"""How long does `rank` take on 100,000 pairs of 30 sources, from its start to its JSON?

python -m benchmarks.pairs
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from analysis.pairs.simulation import PairPopulation, Pool, all_pairings, as_table, evenly

PAIRS, SOURCES = 100_000, 30
# Judges, and clips of each source.
SIZES = [(100, 20), (5000, 200), (25_000, 1000)]


def main() -> None:
    rng, names = np.random.default_rng(1), [f"agent-{number}" for number in range(SOURCES)]
    for judges, clips in SIZES:
        effects = np.linspace(-2, 2, SOURCES)
        pool = Pool.drawn(PairPopulation(ties=0.15), effects, clips, clips, rng)
        shown = evenly(all_pairings(SOURCES), judges, PAIRS // judges, rng)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "pairs.csv"
            as_table(pool.answers(shown, rng, matched=False), names).to_csv(path, index=False)
            start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
            command = [sys.executable, "manage.py", "rank", str(path), "--json"]
            found = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
            seconds, used = (
                time.perf_counter() - start,
                resource.getrusage(resource.RUSAGE_CHILDREN),
            )
        print(
            f"{found['pairs']:,} pairs, {found['judges']:,} judges, {clips * SOURCES:,} clips: "
            f"{seconds:.1f} s, of which {sum(used[:2]) - sum(before[:2]):.1f} s on a core"
        )


if __name__ == "__main__":
    main()
