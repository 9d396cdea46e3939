"""Where each source spent its time on a level, and where that differs from the people."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from analysis import heatmaps
from analysis.errors import NotEstimable
from analysis.heatmaps import Grid, Table
from analysis.paths.grounds import Ground
from analysis.paths.loggers import FINEST, sampled
from analysis.paths.runs import Paths, digest_of
from analysis.permutation import compare_maps
from analysis.scores import holm


def map_level(
    paths: Paths,
    runs: pd.DataFrame,
    ground: Ground,
    human: str,
    rng: np.random.Generator,
    advance: Callable[[], object],
) -> dict[str, Any]:
    """Grids are in % of the time, as rows from the top. `advance` is called after each run."""
    maps: dict[str, dict[str, Any]] = {}
    differences: dict[str, dict[str, Any]] = {}
    people: Table | None = None
    for source in sorted(runs["source"].unique(), key=lambda source: source != human):
        own = runs[runs["source"] == source]
        places = (ground.in_cells(each) for each in sampled(paths, own, FINEST))
        counts = heatmaps.tally(_counted(places, source == human, advance), ground.size)
        shares, entropies = heatmaps.time_shares(counts) * 100, heatmaps.Entropies().add(counts)
        maps[source] = {
            "runs": shares.shape[0],
            "run_entropy": entropies.of_a_run,
            "pooled_entropy": entropies.pooled,
            "grid": heatmaps.mean_grid(shares, ground.size),
        }
        if source == human:
            # Nobody's name is a number, so a run without a player stands by itself.
            units = own["player"].astype(object).mask(own["player"] == "", own["start"])
            people = heatmaps.unit_means(shares, units)
        elif people is not None:
            grid = heatmaps.mean_grid(people, ground.size) - maps[source]["grid"]
            differences[source] = {"players": people.shape[0], "runs": shares.shape[0]}
            differences[source] |= _test(people, shares, rng) | {"grid": grid}
    adjusted = holm({source: each["p"] for source, each in differences.items()})
    for source, each in differences.items():
        each["p_holm"] = adjusted.get(source)
    return {"maps": maps, "differences": differences}


def _counted(
    paths: Iterator[Grid], with_repeats: bool, advance: Callable[[], object]
) -> Iterator[Grid]:
    seen = set()
    for path in paths:
        advance()
        digest = None if with_repeats else digest_of(path)
        if with_repeats or digest not in seen:
            seen.add(digest)
            yield path


def _test(people: Table, agent: Table, rng: np.random.Generator) -> dict[str, Any]:
    try:
        return dict(compare_maps(people, agent, rng)._asdict())
    except NotEstimable as error:
        return {"p": None, "untested": str(error)}
