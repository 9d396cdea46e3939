"""Heatmaps, difference maps and the automatic judge, from a table of paths alone."""

from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from analysis.cells import fold
from analysis.paths import Progress, unheeded
from analysis.paths.grounds import Ground, Layout, fitted, ground_of
from analysis.paths.judging import Found, against_people, among_people
from analysis.paths.loggers import LONGEST, Logger, loggers_of
from analysis.paths.maps import map_level
from analysis.paths.runs import Paths, on_unnamed_players, paths_of

MOST_LEVELS = 12


class Level(NamedTuple):
    name: str
    ground: Ground
    # By source, as `map_level` gives them.
    maps: dict[str, dict[str, Any]]
    differences: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Comparison:
    human: str
    # A row for each source, the people first. Their AUC is that of people against other people.
    sources: pd.DataFrame
    # By source: all that the automatic judge found, or the `reason` why it could not judge.
    judged: dict[str, Found]
    levels: list[Level]
    simulated: bool
    notes: list[str]

    @property
    def measures(self) -> pd.DataFrame:
        """A row for each source and measure, with what gives a source away first."""
        return pd.DataFrame(
            {"source": source} | row
            for source, found in self.judged.items()
            for row in found.get("measures", [])
        )


def compare_paths(
    table: pd.DataFrame,
    human: str = "human",
    *,
    layout: Layout | None = None,
    time_unit: str = "",
    steps_per_second: float | None = None,
    seed: int = 0,
    progress: Progress = unheeded,
) -> Comparison:
    """`table` has the columns run, source, t, x and y, and perhaps player and level.

    Raises `TableError`, which names a faulty row by the table's index.
    """
    progress("Checking", 0)
    paths = paths_of(table, time_unit, steps_per_second)
    # The caller may have let go of it too, and it is large.
    del table
    human, notes = paths.source_named(human), list(paths.notes)
    logged = loggers_of(paths)
    loggers = {human: logged[human]} | logged
    notes += _on_the_table(paths, human)
    # On a busy machine, threads that wait for each other are far slower than one.
    with threadpool_limits(1):
        levels = _levels(paths, human, fitted(layout or Layout(), paths), seed, notes, progress)
        judged = {}
        for done, source in enumerate(loggers):
            progress("Judging", done / len(loggers))
            rng = np.random.default_rng(seed)
            if source == human:
                judged[source] = among_people(paths, human, loggers[human], rng)
            else:
                pair = {name: loggers[name] for name in (human, source)}
                judged[source] = against_people(paths, pair, rng, notes)
    rows = {name: _row(paths, name, loggers[name], found) for name, found in judged.items()}
    sources = pd.DataFrame.from_dict(rows, orient="index").rename_axis("source")
    return Comparison(human, sources, judged, levels, paths.simulated, list(dict.fromkeys(notes)))


def _on_the_table(paths: Paths, human: str) -> list[str]:
    runs = paths.runs
    notes = on_unnamed_players(runs[runs["source"] == human])
    if long := int((runs["seconds"] > LONGEST + 1).sum()):
        notes.append(f"Runs of which only the first {LONGEST} s are used: {long:,}.")
    return notes


def _levels(
    paths: Paths, human: str, layout: Layout, seed: int, notes: list[str], progress: Progress
) -> list[Level]:
    """Those with a picture of their own first, and then the most played."""
    played = paths.runs.groupby("level").size().sort_values(ascending=False, kind="stable")
    names = sorted(played.index, key=lambda name: fold(name) not in layout.pictures)[:MOST_LEVELS]
    if len(played) > len(names):
        notes.append(
            f"Of {len(played):,} levels, {len(names)} are mapped: those with a picture of their "
            "own, and then the most played. The judge draws on all."
        )
    chosen = {name: paths.runs[paths.runs["level"] == name] for name in names}
    grounds = {name: ground_of(paths, runs, layout, notes) for name, runs in chosen.items()}
    done, total, rng = count(), int(played[names].sum()), np.random.default_rng(seed)

    def advance() -> None:
        if (runs := next(done)) % 500 == 0:
            progress("Mapping", runs / total)

    return [
        Level(name, ground, **map_level(paths, chosen[name], ground, human, rng, advance))
        for name, ground in grounds.items()
    ]


def _row(paths: Paths, source: str, logger: Logger, found: Found) -> dict[str, Any]:
    runs = paths.runs[paths.runs["source"] == source]
    return {
        "runs": len(runs),
        "players": runs["player"][runs["player"] != ""].nunique(),
        "seconds": runs["seconds"].median(),
        "rows_per_second": 1 / logger.tick,
        "rounding": logger.lattice.grain,
        "auc": found.get("auc", np.nan),
        "auc_low": found.get("low", np.nan),
        "auc_high": found.get("high", np.nan),
    }
