"""What stored runs did in each square of their level, and the picture to draw it over."""

import json
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from django.db import connection
from django.db.models import QuerySet, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast
from PIL import Image, ImageDraw
from scipy.sparse import csr_array, vstack

from analysis.heatmaps import Size, Table
from analysis.pictures import UNDERLAY_SIDE, underlay_uri
from replays.games import GameError
from replays.games.registry import DEFAULT, game_named
from replays.layers import (
    PAUSES,
    PRESENCE,
    Places,
    Stretch,
    kinds_in,
    layers_of_kinds,
    placed_kinds,
    places_of_events,
    places_on_paths,
)
from replays.models import Run, StoredLevel

MOST_KINDS = 30
_RUNS_AT_ONCE = 200


class Backdrop(NamedTuple):
    uri: str
    # Why it is only a grid, if it is.
    lack: str = ""


def layers_of(level: StoredLevel, happened: Callable[[], set[str]] = set) -> list[str]:
    """Also for the kinds of event that `happened`, as a web build lists none of its own."""
    kinds = set(game_named(level.game).event_kinds)
    if level.game != DEFAULT:
        kinds |= happened()
    return [PRESENCE, PAUSES, *layers_of_kinds(level, kinds, MOST_KINDS)]


def kinds_on(level: StoredLevel, runs: QuerySet[Run]) -> set[str]:
    logs = runs.filter(level=level).exclude(events=[]).values_list("events", flat=True)
    return {kind for events in logs.iterator() for kind in placed_kinds(events)}


def in_stored_order(ids: QuerySet[Any, Any]) -> QuerySet[Run]:
    """The permutation test draws units by their place, so its p-value depends on their order."""
    runs = Run.objects.filter(pk__in=ids)
    if connection.vendor != "sqlite":
        return runs.order_by("created_at", "pk")
    # Asked like this, SQLite reads its file from front to back, and has nothing to sort.
    ordered = Run.objects.alias(row=RawSQL(f"{Run._meta.db_table}.rowid", [])).order_by("row")
    return ordered.filter(row__in=runs.values_list(RawSQL("rowid", [])))


def record_for(layer: str) -> Cast | str:
    """The column that it is counted from: a run's path, or its events as text."""
    return Cast("events", TextField()) if kinds_in(layer) else "path"


def count_places(records: Iterable[Any], size: Size, layer: str, stretch: Stretch) -> Table:
    """From each run's `record_for` the layer. It holds few of them in memory at a time."""
    squares, unread = size[0] * size[1], iter(records)
    parts = [csr_array((0, squares), dtype=float)]
    while some := list(islice(unread, _RUNS_AT_ONCE)):
        if kinds_in(layer):
            places = places_of_events(layer, map(json.loads, some), size, stretch)
        else:
            places = places_on_paths(layer, some, size, stretch)
        parts.append(_tallied(places, len(some), squares))
    return vstack(parts, format="csr")


def _tallied(places: Places, runs: int, squares: int) -> Table:
    # A path may lie beyond a map that has been exchanged for a smaller one.
    cells = (places.runs * squares + places.squares)[places.squares < squares]
    # Narrow numbers are sorted faster.
    filled, times = np.unique(cells.astype(np.min_scalar_type(runs * squares)), return_counts=True)
    starts = filled.searchsorted(np.arange(runs + 1) * squares).astype(np.int32)
    content = times.astype(float), (filled % squares).astype(np.int32), starts
    return csr_array(content, (runs, squares))


def backdrop_of(level: StoredLevel) -> Backdrop:
    """The game may take its time to draw, so this is for workers."""
    square = UNDERLAY_SIDE // max(level.size)
    size, game = (level.columns * square, level.rows * square), game_named(level.game)
    try:
        image = game.picture(level, *size).convert("RGBA")
        lack = "" if image.getbbox() else "There is no picture of this level"
    except GameError as error:
        lack = f"The game could not draw this level ({str(error).rstrip('.')})"
    if lack:
        image, lack = _grid(size, square), f"{lack}, so the map lies over a plain grid."
    return Backdrop(underlay_uri(image), lack)


def _grid(size: tuple[int, int], square: int) -> Image.Image:
    """Small squares get a line for every ten."""
    image, (width, height) = Image.new("RGBA", size, "#f0f0f0"), size
    pen, gap = ImageDraw.Draw(image), square if square >= 16 else 10 * square
    for x in range(0, width, gap):
        pen.line((x, 0, x, height), "#b0b0b0", 2)
    for y in range(0, height, gap):
        pen.line((0, y, width, y), "#b0b0b0", 2)
    pen.rectangle((0, 0, width - 1, height - 1), outline="#606060", width=3)
    return image
