"""What a run did in each square of its level, counted once and kept with the run.

A whole run's heatmaps then need neither its path nor its events.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgpack
import numpy as np
from scipy.sparse import csr_array

from analysis.heatmaps import Size, Table
from replays import layers
from replays.layers import PAUSES, PRESENCE, Stretch
from replays.models import Run

# By layer, a tally for each square in which anything happened. Also the two entries below.
RunCounts = dict[str, bytes]
# The digest tells repeats of a path. The grid is the level's size when the run was counted.
DIGEST, GRID = "digest", "grid"
# Stored for a run whose counts do not fit. Its heatmaps are counted from its path.
UNCOUNTABLE = b""

_MOST_IN_A_SQUARE = 2**16 - 1
# A web build names its own kinds of event, and may do so with half a character.
_ANY_TEXT = "surrogatepass"


def count(run: Run) -> bytes:
    """For `Run.counts`."""
    path, size = bytes(run.path), run.level.size
    counts = {DIGEST: digest_of(path), GRID: grid_of(size)}
    shown = layers.layers_of_kinds(run.level, layers.placed_kinds(run.events))
    for layer in PRESENCE, PAUSES, *shown:
        if layer in shown:
            places = layers.places_of_events(layer, [run.events], size, Stretch())
        else:
            places = layers.places_on_paths(layer, [path], size, Stretch())
        squares, times = np.unique(places.squares, return_counts=True)
        if (squares >= size[0] * size[1]).any() or (times > _MOST_IN_A_SQUARE).any():
            return UNCOUNTABLE
        packed = np.empty(len(squares), _tally(size))
        packed["square"], packed["times"] = squares, times
        counts[layer] = packed.tobytes()
    return bytes(msgpack.packb(counts, unicode_errors=_ANY_TEXT))


def read(stored: Iterable[bytes | memoryview | None]) -> Iterator[RunCounts]:
    """Empty for a run that has none."""
    return (msgpack.unpackb(each, unicode_errors=_ANY_TEXT) if each else {} for each in stored)


def digest_of(path: bytes) -> bytes:
    return hashlib.sha256(path).digest()[:16]


def grid_of(size: Size) -> bytes:
    return np.array(size, "<u2").tobytes()


def layers_in(runs: Iterable[RunCounts]) -> set[str]:
    return {layer for counts in runs for layer in counts} - {DIGEST, GRID}


def table_of(tallies: Sequence[bytes], size: Size) -> Table:
    """From one layer's tallies of each run."""
    tally = _tally(size)
    joined = np.frombuffer(b"".join(tallies), tally)
    starts = np.cumsum([0, *map(len, tallies)]) // tally.itemsize
    content = joined["times"].astype(float), joined["square"], starts.astype(np.int32)
    return csr_array(content, (len(tallies), size[0] * size[1]))


def _tally(size: Size) -> np.dtype[Any]:
    is_small = size[0] * size[1] <= 2**16
    return np.dtype([("square", "<u2" if is_small else "<u4"), ("times", "<u2")])
