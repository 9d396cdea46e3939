"""A comparison of conditions, made ready for `report/comparison.html`."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from agents.comparison import wording
from agents.comparison.outcomes import GATHERED, PREDICTABILITY
from analysis.figures import maps
from analysis.figures.comparison import condition_colours, means
from analysis.heatmaps import Grid
from analysis.pictures import underlay_uri
from analysis.predictability import DIRECTIONS, STRIDE
from lab.pages import Result
from replays.games.scavenge.rendering.raster import rasterise
from scavenge import art
from scavenge.level_file import parse_level

Row = dict[str, Any]

# In pixels. Every map carries its own copy of the picture.
_PICTURE_SIDE = 640
_UNIT = "% of the time"


def comparison_page(result: Result, levels: Sequence[str] | None = None) -> Row:
    """With the maps of these levels, or else of all."""
    names = [each["name"] for each in result["conditions"]]
    colours = condition_colours(names)
    named = {name: {"label": name, "colour": colours[name]} for name in names}
    apart = result["score"], GATHERED, PREDICTABILITY
    others = [name for name in result["outcomes"] if name not in apart]
    score, gathered, predictability = (_outcome(result, name, named) for name in apart)
    return {
        "result": result,
        "design": wording.design(result),
        "score": score,
        "identical": [
            wording.finding(result, each, result["score"])
            for each in result["comparisons"]
            if each["identical"]
        ],
        "others": [_outcome(result, name, named) for name in others],
        "gathered": gathered,
        "predictability": predictability,
        "move": {"stride": STRIDE, "directions": DIRECTIONS, "chance": 1 / DIRECTIONS},
        "map_tests": [_pair(each, named) | each["heatmaps"] for each in result["comparisons"]],
        "levels": [
            _LevelMaps(result, at, named).drawn()
            for at, level in enumerate(result["levels"])
            if levels is None or level["name"] in levels
        ],
    }


def _outcome(result: Result, name: str, named: Mapping[str, Row]) -> Row | None:
    if name not in result["outcomes"]:
        return None
    label, kind = result["outcomes"][name]["label"], result["outcomes"][name]["kind"]
    rows = {c["name"]: c["outcomes"][name] for c in result["conditions"] if name in c["outcomes"]}
    colours = {condition: named[condition]["colour"] for condition in rows}
    figure = means(rows, colours, label.capitalize(), kind in ("share", "rate"))
    compared = [each for each in result["comparisons"] if name in each["outcomes"]]
    tests = [
        _pair(each, named)
        | each["outcomes"][name]
        | {"text": _typeset(wording.difference_text(each["outcomes"][name], kind))}
        for each in compared
    ]
    differing = [each for each in compared if each["outcomes"][name]["differs"]]
    differing.sort(key=lambda each: -abs(each["outcomes"][name]["difference"]))
    return {
        "label": label,
        "span": wording.span(result, name),
        "figure": figure.to_json(),
        "means": [
            named[condition] | {"text": _typeset(wording.mean_text(row, kind))}
            for condition, row in rows.items()
        ],
        "tests": tests,
        "differing": len(differing),
        "largest": wording.finding(result, differing[0], name) if differing else "",
    }


def _typeset(numbers: str) -> str:
    return numbers.replace("-", "\N{MINUS SIGN}")


def _pair(comparison: Result, named: Mapping[str, Row]) -> Row:
    sides = {side: named[comparison[side]] for side in ("condition", "baseline")}
    return sides | {"identical": comparison["identical"]}


class _LevelMaps:
    def __init__(self, result: Result, at: int, named: Mapping[str, Row]) -> None:
        self.result, self.at, self.named = result, at, named
        self.level = level = parse_level(result["levels"][at]["text"], result["levels"][at]["name"])
        self.size = level.width, level.height
        tile = _PICTURE_SIDE // max(self.size)
        scenery = rasterise(art.scenery(level), level.width * tile, level.height * tile)
        self.picture = underlay_uri(scenery)
        self.about = f"{result['runs']} runs of each condition, on the same seeds."

    def drawn(self) -> Row:
        presence = self._grids("presence")
        return {
            "name": self.level.name,
            "aspect": maps.aspect_of(self.size),
            "difference_aspect": maps.aspect_of(self.size, of_a_difference=True),
            "presence": self._heatmaps("Presence", presence),
            "differences": self._differences(presence),
            "gatherings": self._gatherings(),
        }

    def _grids(self, layer: str) -> dict[str, Grid]:
        return {
            each["name"]: 100 * np.reshape(each[layer][self.at], self.size[::-1])
            for each in self.result["conditions"]
            if each[layer][self.at] is not None
        }

    def _heatmaps(self, what: str, grids: Mapping[str, Grid]) -> list[Row]:
        if not grids:
            return []
        ceiling, rows = maps.ceiling_of(grids.values()), []
        for name, grid in grids.items():
            figure = maps.heatmap(grid, self.picture, self.named[name]["colour"], ceiling, _UNIT)
            title = f"{what} on {self.level.name}: {name}"
            drawn = {"title": title, "figure": maps.captioned(figure, title, self.about)}
            rows.append(self.named[name] | drawn)
        return rows

    def _gatherings(self) -> list[Row]:
        values = {each["name"]: each["values"] for each in self.result["conditions"]}
        here = slice(self.at * self.result["runs"], (self.at + 1) * self.result["runs"])
        return [
            row | {"share": fmean(values[row["label"]][GATHERED][here])}
            for row in self._heatmaps("Gatherings", self._grids("gatherings"))
        ]

    def _differences(self, presence: Mapping[str, Grid]) -> list[Row]:
        if not (comparisons := self.result["comparisons"]):
            return []
        grids = [presence[each["condition"]] - presence[each["baseline"]] for each in comparisons]
        ceiling, rows = maps.ceiling_of(grids), []
        for each, grid in zip(comparisons, grids, strict=True):
            names = each["condition"], each["baseline"]
            colours = self.named[names[0]]["colour"], self.named[names[1]]["colour"]
            figure = maps.difference(grid, self.picture, colours, names, ceiling, _UNIT)
            title = f"Presence on {self.level.name}: {' minus '.join(names)}"
            drawn = {"title": title, "figure": maps.captioned(figure, title, self.about)}
            tested = {"is_empty": not grid.any(), "differs": each["heatmaps"]["differs"]}
            rows.append(_pair(each, self.named) | drawn | tested)
        return rows
