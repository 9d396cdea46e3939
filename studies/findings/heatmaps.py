"""Where each source went on a level, and how the agents differ from the humans."""

from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd

from analysis import heatmaps as binning
from analysis.errors import NotEstimable
from analysis.figures import maps as figures
from analysis.figures.style import PALETTE
from analysis.permutation import PermutationResult, compare_drawn, draw_units
from analysis.scores import holm
from replays.games.registry import game_named
from replays.heatmaps import backdrop_of, layers_of
from replays.layers import PRESENCE, Stretch
from replays.models import HUMAN, StoredLevel
from studies.counted import analysed_runs
from studies.findings.cached_results import Request, computes
from studies.findings.mapped_groups import Group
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
    runs = LevelRuns(study, level, layer, everywhere)
    found["layers"], game = layers_of(level, runs.kinds), game_named(level.game)
    if layer not in found["layers"]:
        return found | {"statement": f"The trajectories of {game.title} hold no {layer}."}

    stretch = Stretch(options.get("start", 0), options.get("end"))
    if not (groups := runs.by_source(stretch)):
        return found | {"statement": "No run lasts a second into this stretch of time."}
    request.progress(0.7)
    drawing = _Drawing(study, level, layer, stretch, groups)
    skills = skill_of_runs(study) if options.get("skill") else {}
    return found | {
        "stretch": drawing.when,
        "runs": sum(len(each.runs) for each in groups.values()),
        "simulated": sum(int(each.runs["simulated"].sum()) for each in groups.values()),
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


def _tested(humans: Group, agent: Group) -> PermutationResult:
    rng = np.random.default_rng(0)
    people, runs = draw_units((humans.units, agent.units), rng)
    result: PermutationResult = compare_drawn(
        humans.unit_means(people), agent.unit_means(runs), rng
    )
    return result


class _Drawing:
    def __init__(
        self,
        study: Study,
        level: StoredLevel,
        layer: str,
        stretch: Stretch,
        groups: dict[str, Group],
    ) -> None:
        self.what = f"{layer.capitalize()} on {level.name}" if level.name else layer.capitalize()
        until = f"second {stretch.end}" if stretch.end else "the end"
        self.when = f"From second {stretch.start} to {until}" if any(stretch) else "Whole runs"
        self.picture, self.lacks_picture = backdrop_of(level)
        self.unit = "% of the time" if layer == PRESENCE else f"{layer} a minute"
        known = colours_of(study)
        order = [source for source in dict.fromkeys([*known, *groups]) if source in groups]
        self.sources = {source: groups[source] for source in order}
        self.colours = dict.fromkeys(self.sources, PALETTE[-1]) | known

    def maps(self, skills: dict[UUID, str]) -> list[dict[str, Any]]:
        maps: list[dict[str, Any]] = []
        grids = []
        for source, whole in self.sources.items():
            groups = whole.by_skill(skills if source == HUMAN else {})
            for name, group in groups.items():
                grids.append(group.means.of_runs)
                maps.append(
                    self._named(source, group.runs)
                    | {
                        "group": name,
                        "runs": len(group.runs),
                        "run_entropy": group.means.entropies.of_a_run,
                        "pooled_entropy": group.means.entropies.pooled,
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
        humans = self.sources[HUMAN]
        baseline, grids = self._named(HUMAN, humans.runs), []
        rows: list[dict[str, Any]] = []
        for source, agent in self.sources.items():
            if source == HUMAN:
                continue
            grids.append(humans.means.of_units - agent.means.of_runs)
            row = self._named(source, agent.runs) | {"baseline": baseline}
            row |= {"players": humans.units, "runs": len(agent.runs)}
            try:
                if of_teams:
                    raise NotEstimable(NOT_INDEPENDENT)
                row |= _tested(humans, agent)._asdict()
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
