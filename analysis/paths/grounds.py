"""The part of its world that a level's map covers, and the cells into which that is cut."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.cells import fold
from analysis.heatmaps import Size
from analysis.paths.loggers import Lattice, logger_of
from analysis.paths.runs import Floats, Paths
from analysis.pictures import SQUARES, Edges, Picture
from analysis.tables import TableError, listed

MOST_CELLS_A_SIDE = 128
# The share of a level's rows that may lie off its map, such as those of a fall.
MOST_OFF = 0.01
# Paths that are in a picture's pixels span at least this share of one of its sides.
LEAST_SPAN = 0.25
# The key of a picture or of edges that serve every level without its own.
ANY_LEVEL = ""

# x_min, x_max, y_min and y_max.
Bounds = tuple[float, float, float, float]


@dataclass(frozen=True)
class Layout:
    """What is said of the maps. Pictures and edges are by level."""

    pictures: Mapping[str, Picture] = field(default_factory=dict)
    edges: Mapping[str, Bounds] = field(default_factory=dict)
    y_up: bool = False
    # The side of a cell, in the table's units.
    cell: float | None = None


class Ground(NamedTuple):
    edges: Edges
    size: Size
    picture: Picture | None

    @property
    def cell(self) -> float:
        return (self.edges.right - self.edges.left) / self.size[0]

    def in_cells(self, places: Floats) -> Floats:
        """From the top left. A place off the map goes to its edge."""
        left, top, right, bottom = self.edges
        (columns, rows), cells = self.size, places - (left, top)
        cells *= (columns / (right - left), rows / (bottom - top))
        return np.minimum(np.maximum(cells + 1e-9, 0), (columns - 1e-6, rows - 1e-6))


def edges_by_level(given: Iterable[Sequence[str]]) -> dict[str, Bounds]:
    """Each entry is four numbers as words, after the words of a level's name if it is for one."""
    edges = {}
    for words in given:
        try:
            left, right, low, high = (float(word.replace(",", ".")) for word in words[-4:])
        except ValueError:
            left = right = low = high = math.nan
        if not (0 < right - left < math.inf and 0 < high - low < math.inf):
            raise TableError(
                f"Expected the edges as x_min x_max y_min y_max, with each min below its max, "
                f"not '{' '.join(words)[:100]}'."
            )
        edges[" ".join(words[:-4])] = left, right, low, high
    return edges


def fitted(layout: Layout, paths: Paths) -> Layout:
    """By the levels' folded names. A lone picture that is named after none serves them all."""
    levels = {fold(level): level for level in paths.runs["level"].unique()}
    pictures = {fold(name): picture for name, picture in layout.pictures.items()}
    if len(pictures) == 1 and pictures.keys().isdisjoint(levels):
        pictures = {ANY_LEVEL: pictures.popitem()[1]}
    edges = {fold(name): bounds for name, bounds in layout.edges.items()}
    for what, names in ("picture", pictures), ("line of edges", edges):
        if strays := sorted(names.keys() - {ANY_LEVEL, *levels}):
            raise TableError(
                f"There is a {what} for '{strays[0]}', which is no level of {paths.file}. "
                f"Its levels are: {listed(filter(None, levels.values())) or 'none'}."
            )
    return Layout(pictures, edges, layout.y_up, layout.cell)


def ground_of(paths: Paths, runs: pd.DataFrame, layout: Layout, notes: list[str]) -> Ground:
    """`runs` are all those of one level, so that every source has the same ground."""
    level = runs["level"].iloc[0]
    picture = layout.pictures.get(fold(level), layout.pictures.get(ANY_LEVEL))
    bounds = layout.edges.get(fold(level), layout.edges.get(ANY_LEVEL))
    at, lattice = paths.indices(runs), logger_of(paths, runs).lattice
    spans = [(each.min(), each.max()) for each in (paths.places[at, axis] for axis in (0, 1))]
    least, most = np.array(spans).T

    if bounds:
        _check_within(paths, at, bounds, notes)
    elif picture:
        bounds = _bounds_of(picture, least, most, lattice, notes)
    side = max(bounds[1] - bounds[0], bounds[3] - bounds[2]) if bounds else (most - least).max()
    cell = layout.cell or _usual_cell(side or 1, lattice.grain)
    left, right, low, high = bounds or _whole_cells(least, most, cell, lattice.grain)
    size = max(round((right - left) / cell), 1), max(round((high - low) / cell), 1)
    if max(size) > MOST_CELLS_A_SIDE:
        raise TableError(
            f"Cells of {cell:g} would cut the map into {size[0]:,} by {size[1]:,}, and the limit "
            f"is {MOST_CELLS_A_SIDE} a side. Choose {1.05 * side / MOST_CELLS_A_SIDE:.2g} or more."
        )
    top, bottom = (high, low) if layout.y_up else (low, high)
    return Ground(Edges(*map(float, (left, top, right, bottom))), size, picture)


def _check_within(paths: Paths, at: np.ndarray, bounds: Bounds, notes: list[str]) -> None:
    left, right, low, high = bounds
    x, y = paths.places[at, 0], paths.places[at, 1]
    if not len(off := at[(x < left) | (x > right) | (y < low) | (y > high)]):
        return
    first = off[paths.rows[off].argmin()]
    fact = (
        "{}, row {}: ({:g}, {:g}) is off the map, ".format(
            paths.file, paths.rows[first], *paths.places[first]
        )
        + f"where x is {left:g} to {right:g} and y is {low:g} to {high:g}. Such rows: {len(off):,}."
    )
    if len(off) > MOST_OFF * len(at):
        raise TableError(f"{fact} Check the edges.")
    notes.append(f"{fact} They are put at its edge.")


def _bounds_of(
    picture: Picture, least: Floats, most: Floats, lattice: Lattice, notes: list[str]
) -> Bounds:
    pixels = np.array([picture.width, picture.height])
    if least.min() >= 0 and (most <= pixels).all() and ((most - least) / pixels).max() > LEAST_SPAN:
        notes.append("x and y are taken as pixels of the map. If they are not, give its edges.")
        return 0, picture.width, 0, picture.height
    notes.append(
        "The map is stretched over the area that the paths cover, so it may not line up with "
        "them. To place it, give its edges."
    )
    margin = lattice.grain / 2 or (most - least).max() / SQUARES or 1
    return least[0] - margin, most[0] + margin, least[1] - margin, most[1] + margin


def _usual_cell(side: float, grain: float) -> float:
    """A whole number of grains, or some cells would hold more positions than others."""
    cell = float(f"{side / SQUARES:.2g}")
    return math.ceil(cell / grain - 1e-6) * grain if grain else cell


def _whole_cells(least: Floats, most: Floats, cell: float, grain: float) -> Bounds:
    # In a grid world, a position is the middle of its square.
    start = least - grain / 2 if grain > cell / 8 else np.floor(least / cell) * cell
    end = start + (np.floor((most - start) / cell) + 1) * cell
    return start[0], end[0], start[1], end[1]
