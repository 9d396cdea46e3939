"""What stored runs did in each square of their level, and the picture to draw it over."""

import hashlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pandas as pd
from django.db import connection
from django.db.models import QuerySet, TextField, Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast, Length
from PIL import Image, ImageDraw

from analysis.heatmaps import Grid, Table, tally
from analysis.pictures import UNDERLAY_SIDE, underlay_uri
from replays.games import GameError
from replays.games.registry import DEFAULT, game_named
from replays.layers import (
    PAUSES,
    PRESENCE,
    Stretch,
    kinds_in,
    layers_of_kinds,
    placed_kinds,
    places_in,
)
from replays.models import HUMAN, Run, StoredLevel
from replays.paths import SAMPLES_PER_SECOND, unpack

MOST_KINDS = 30
# The id and the player are text.
RUN_COLUMNS = ["id", "player", "source", "simulated", "seconds"]


class Counts(NamedTuple):
    # With `RUN_COLUMNS`, and a row for each of the table's.
    runs: pd.DataFrame
    table: Table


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


def count_places(
    runs: QuerySet[Run], level: StoredLevel, layer: str, stretch: Stretch, player: str = "pk"
) -> Counts:
    """Leaves out runs with under a second in the stretch, and repeats of an agent's path.

    `player` is the field that tells who played. Where it is empty, the run stands for its player.
    """
    # Making a UUID of each id is slow.
    ids = Cast("pk", TextField()), Cast(player, TextField())
    events = "events" if kinds_in(layer) else Value(0)
    # An uploaded video may come without a trajectory.
    with_paths = runs.alias(path_bytes=Length("path")).filter(level=level, path_bytes__gt=0)
    rows = with_paths.values_list(*ids, "source", "simulated", "path", events)
    kept, seen = [], set()

    def places() -> Iterator[Grid]:
        for pk, who, source, simulated, packed, events in rows.iterator():
            path = unpack(packed)
            seconds = len(path[stretch.samples]) / SAMPLES_PER_SECOND
            identity = pk if source == HUMAN else (source, hashlib.sha256(packed).digest())
            if seconds < 1 or identity in seen:
                continue
            seen.add(identity)
            kept.append((pk, who or pk, source, simulated, seconds))
            yield places_in(layer, path, events, level.size, stretch)

    table = tally(places(), level.size)
    return Counts(pd.DataFrame(kept, columns=RUN_COLUMNS), table)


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
