"""Where each source went on a level, and how the agents differ from the humans."""

from typing import Any, NamedTuple, Self
from uuid import UUID

import numpy as np
import pandas as pd

from analysis import heatmaps as binning
from analysis.errors import NotEstimable
from analysis.figures import maps as figures
from analysis.figures.style import PALETTE
from analysis.permutation import compare_maps
from analysis.scores import holm
from replays.games.registry import game_named
from replays.heatmaps import Counts, backdrop_of, layers_of
from replays.layers import PRESENCE, Stretch
from replays.models import HUMAN, StoredLevel
from studies.counted import analysed_runs
from studies.findings.cached_results import Request, computes
from studies.findings.mapped_runs import LevelRuns, mapped_runs, played_levels
from studies.findings.play import skill_of_runs
from studies.models import Study
from studies.naming import colours_of, source_label

HEATMAPS = "heatmaps"
NOT_INDEPENDENT = (
    "Partners share out a level between them, so their runs are not independent, "
    "as the permutation test needs them to be."
)


@computes(HEATMAPS)
def heatmaps(request: Request) -> dict[str, Any]:
    """Its options are `level` (by default the most played), `layer`, `start`, `end` and `skill`."""
    study, options = request.study, request.options
    everywhere = mapped_runs(study)
    if not (levels := played_levels(everywhere)):
        return {"statement": f"{_why_no_paths(study)}, so there is nothing to map."}
    chosen = next((each for each in levels if each["level"] == options.get("level")), levels[0])
    level = StoredLevel.objects.get(pk=chosen["level"])
    layer = options.get("layer", PRESENCE)
    found: dict[str, Any] = {
        "levels": levels,
        "level": level.pk,
        "name": level.name,
        "layer": layer,
    }
    runs = LevelRuns(study, level, everywhere)
    found["layers"], game = layers_of(level, runs.kinds), game_named(level.game)
    if layer not in found["layers"]:
        return found | {"statement": f"The trajectories of {game.title} hold no {layer}."}

    stretch = Stretch(options.get("start", 0), options.get("end"))
    counts = runs.count(layer, stretch)
    if counts.runs.empty:
        return found | {"statement": "No run lasts a second into this stretch of time."}
    request.progress(0.7)
    drawing = _Drawing(study, level, layer, stretch, counts)
    skills = skill_of_runs(study) if options.get("skill") else {}
    return found | {
        "stretch": drawing.when,
        "runs": len(counts.runs),
        "simulated": int(counts.runs["simulated"].sum()),
        "lacks_picture": drawing.lacks_picture,
        "aspect": figures.aspect_of(level.size),
        "difference_aspect": figures.aspect_of(level.size, of_a_difference=True),
        "most_time": binning.MOST_TIME,
        "most_events": binning.MOST_EVENTS,
        "lacks_skill": bool(options.get("skill")) and not skills,
        "maps": drawing.maps(skills),
        "differences": drawing.differences(runs.of_teams),
    }


def _why_no_paths(study: Study) -> str:
    game = study.design.installed_game
    if game and game.Settings and analysed_runs(study).exists():
        return f"The game {game.name} gave no positions for these runs"
    return "No run with a trajectory counts yet"


class _Group(NamedTuple):
    """Some runs. Each has a row in both tables."""

    runs: pd.DataFrame
    counts: binning.Table
    # In the unit of the map.
    values: binning.Table

    @classmethod
    def of(cls, runs: pd.DataFrame, every_run: binning.Table, layer: str) -> Self:
        counts = every_run[runs.index.to_numpy()]
        if layer == PRESENCE:
            return cls(runs, counts, binning.time_shares(counts) * 100)
        return cls(runs, counts, binning.event_rates(counts, runs["seconds"]))

    def by_skill(self, skills: dict[UUID, str]) -> dict[str, "_Group"]:
        if not skills:
            return {"": self}
        labels = np.array([skills.get(UUID(run), "no skill group") for run in self.runs["id"]])
        rows = {str(label): np.flatnonzero(labels == label) for label in np.unique(labels)}
        return {
            label: _Group(self.runs.iloc[its], self.counts[its], self.values[its])
            for label, its in rows.items()
        }


class _Drawing:
    def __init__(
        self, study: Study, level: StoredLevel, layer: str, stretch: Stretch, counts: Counts
    ) -> None:
        self.what = f"{layer.capitalize()} on {level.name}" if level.name else layer.capitalize()
        until = f"second {stretch.end}" if stretch.end else "the end"
        self.when = f"From second {stretch.start} to {until}" if any(stretch) else "Whole runs"
        self.size, (self.picture, self.lacks_picture) = level.size, backdrop_of(level)
        self.unit = "% of the time" if layer == PRESENCE else f"{layer} a minute"
        known = colours_of(study)
        by_source = dict(list(counts.runs.groupby("source")))
        order = [source for source in dict.fromkeys([*known, *by_source]) if source in by_source]
        self.sources = {
            str(source): _Group.of(by_source[source], counts.table, layer) for source in order
        }
        self.colours = dict.fromkeys(self.sources, PALETTE[-1]) | known

    def maps(self, skills: dict[UUID, str]) -> list[dict[str, Any]]:
        maps: list[dict[str, Any]] = []
        grids = []
        for source, whole in self.sources.items():
            groups = whole.by_skill(skills if source == HUMAN else {})
            for group, (its, counts, values) in groups.items():
                grids.append(binning.mean_grid(values, self.size))
                maps.append(
                    self._named(source, its)
                    | {
                        "group": group,
                        "runs": len(its),
                        "run_entropy": binning.run_entropy(counts),
                        "pooled_entropy": binning.pooled_entropy(counts),
                    }
                )
        ceiling = figures.ceiling_of(grids)
        for each, grid in zip(maps, grids, strict=True):
            figure = figures.heatmap(grid, self.picture, each["colour"], ceiling, self.unit)
            who = ", ".join(filter(None, (each["label"], each["group"])))
            about = self.when, f"Runs: {each['runs']}. Each weighs the same."
            each["figure"] = figures.captioned(figure, f"{self.what}: {who}", *about)
        return maps

    def differences(self, of_teams: bool) -> list[dict[str, Any]]:
        if HUMAN not in self.sources or len(self.sources) == 1:
            return []
        humans, _, values = self.sources[HUMAN]
        people = binning.unit_means(values, humans["player"])
        baseline, grids = self._named(HUMAN, humans), []
        rows: list[dict[str, Any]] = []
        for source, (runs, _, agent) in self.sources.items():
            if source == HUMAN:
                continue
            grids.append(binning.mean_grid(people, self.size) - binning.mean_grid(agent, self.size))
            row = self._named(source, runs) | {"baseline": baseline}
            row |= {"players": people.shape[0], "runs": len(runs)}
            try:
                if of_teams:
                    raise NotEstimable(NOT_INDEPENDENT)
                test = compare_maps(people, agent, np.random.default_rng(0))
                row |= test._asdict()
            except NotEstimable as error:
                row["untested"] = str(error)
            rows.append(row)

        adjusted = holm({index: row.get("p") for index, row in enumerate(rows)})
        ceiling = figures.ceiling_of(grids)
        for index, (row, grid) in enumerate(zip(rows, grids, strict=True)):
            row["p_holm"] = adjusted.get(index)
            colours = baseline["colour"], row["colour"]
            names = baseline["label"], row["label"]
            figure = figures.difference(grid, self.picture, colours, names, ceiling, self.unit)
            about = self.when, f"Players: {row['players']}. Runs of the agent: {row['runs']}."
            row["figure"] = figures.captioned(
                figure, f"{self.what}: {' minus '.join(names)}", *about
            )
        return rows

    def _named(self, source: str, runs: pd.DataFrame) -> dict[str, Any]:
        label = source_label(source, int(runs["simulated"].sum()), len(runs))
        return {"label": label, "colour": self.colours[source]}
