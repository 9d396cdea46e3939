"""What stored runs did in each square of their level, and the picture to draw it over."""

import hashlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from django.db.models import QuerySet, TextField, Value
from django.db.models.functions import Cast, Length
from PIL import Image, ImageDraw

from analysis.heatmaps import Grid, Table, standstills, tally
from analysis.pictures import UNDERLAY_SIDE, underlay_uri
from replays.games import GameError
from replays.games.registry import DEFAULT, game_named
from replays.models import HUMAN, Run, StoredLevel
from replays.paths import SAMPLES_PER_SECOND, unpack
from replays.units import EVENT_STEPS_PER_SQUARE, TICKS_PER_SECOND

PRESENCE, PAUSES = "presence", "pauses"
# The layers that come from a game's events.
EVENTS = {"bumps": ("bump",), "pick-ups": ("pickup", "tag")}
# After the name of any other kind of event, it names that kind's layer.
OF_A_KIND = " events"
MOST_KINDS = 30


class Stretch(NamedTuple):
    """In whole seconds from the start of a run."""

    start: int = 0
    end: int | None = None


class Counts(NamedTuple):
    # Each run's id and player as text, its source, whether it is simulated, and its seconds.
    runs: pd.DataFrame
    table: Table


class Backdrop(NamedTuple):
    uri: str
    # Why it is only a grid, if it is.
    lack: str = ""


def layers_of(level: StoredLevel, runs: QuerySet[Run] | None = None) -> list[str]:
    """Also for kinds of event that happened in `runs`, as a web build lists none of its own."""
    given = set(game_named(level.game).event_kinds)
    is_ours = level.game == DEFAULT
    if runs is not None and not is_ours:
        happened = runs.filter(level=level).exclude(events=[]).values_list("events", flat=True)
        given |= {
            kind for events in happened.iterator() for _, kind, x, *_ in events if x is not None
        }
    layers = [PRESENCE, PAUSES, *(layer for layer, kinds in EVENTS.items() if given & set(kinds))]
    # The other events of our own game happen at set times or places.
    others = [] if is_ours else sorted(given.difference(*EVENTS.values()))
    return layers + [kind + OF_A_KIND for kind in others[:MOST_KINDS]]


def with_paths(runs: QuerySet[Run]) -> QuerySet[Run]:
    """An uploaded video may come without a trajectory."""
    return runs.alias(path_bytes=Length("path")).filter(path_bytes__gt=0)


def count_places(
    runs: QuerySet[Run], level: StoredLevel, layer: str, stretch: Stretch, player: str = "pk"
) -> Counts:
    """Leaves out runs with under a second in the stretch, and repeats of an agent's path.

    `player` is the field that tells who played. Where it is empty, the run stands for its player.
    """
    first = stretch.start * SAMPLES_PER_SECOND
    last = stretch.end and stretch.end * SAMPLES_PER_SECOND
    kinds = (
        () if layer in (PRESENCE, PAUSES) else EVENTS.get(layer, (layer.removesuffix(OF_A_KIND),))
    )
    # Making a UUID of each id is slow.
    ids = Cast("pk", TextField()), Cast(player, TextField())
    rows = with_paths(runs.filter(level=level)).values_list(
        *ids, "source", "simulated", "path", "events" if kinds else Value(0)
    )
    kept, seen = [], set()

    def places() -> Iterator[Grid]:
        for pk, who, source, simulated, packed, events in rows.iterator():
            path = unpack(packed)
            seconds = len(path[first:last]) / SAMPLES_PER_SECOND
            identity = pk if source == HUMAN else (source, hashlib.sha256(packed).digest())
            if seconds < 1 or identity in seen:
                continue
            seen.add(identity)
            kept.append((pk, who or pk, source, simulated, seconds))
            if kinds:
                at = _event_places(events, kinds, stretch)
                yield at[((at >= 0) & (at < level.size)).all(axis=1)]
            elif layer == PAUSES:
                stops = standstills(path[:last], SAMPLES_PER_SECOND // 2)
                yield path[stops[stops >= first]]
            else:
                yield path[first:last]

    table = tally(places(), level.size)
    return Counts(
        pd.DataFrame(kept, columns=["id", "player", "source", "simulated", "seconds"]), table
    )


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


def _event_places(events: list[Any], kinds: tuple[str, ...], stretch: Stretch) -> Grid:
    first = stretch.start * TICKS_PER_SECOND
    last = stretch.end * TICKS_PER_SECOND if stretch.end else float("inf")
    timely = (event for event in events if first <= event[0] < last)
    places = [(x, y) for _, kind, x, y, _ in timely if kind in kinds and x is not None]
    return np.divide(places, EVENT_STEPS_PER_SQUARE, dtype=float).reshape(-1, 2)
