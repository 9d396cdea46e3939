"""What a run did in each square of its level, counted once and kept with the run.

A whole run's heatmaps then need neither its path nor its events.
"""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

import msgpack
import numpy as np
from scipy.sparse import csr_array

from analysis.heatmaps import Size, Table, squares_of
from replays.layers import PAUSES, PRESENCE, Stretch, layers_of_kinds, placed_kinds, places_in
from replays.models import Run
from replays.paths import unpack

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
    path, size = unpack(run.path), run.level.size
    counts = {DIGEST: hashlib.sha256(run.path).digest()[:16], GRID: grid_of(size)}
    for layer in PRESENCE, PAUSES, *layers_of_kinds(run.level, placed_kinds(run.events)):
        places = places_in(layer, path, run.events, size, Stretch())
        squares, times = np.unique(squares_of(places, size), return_counts=True)
        if (squares >= size[0] * size[1]).any() or (times > _MOST_IN_A_SQUARE).any():
            return UNCOUNTABLE
        packed = np.empty(len(squares), _tally(size))
        packed["square"], packed["times"] = squares, times
        counts[layer] = packed.tobytes()
    return bytes(msgpack.packb(counts, unicode_errors=_ANY_TEXT))


def read(stored: Iterable[bytes | memoryview | None]) -> list[RunCounts]:
    """Empty for a run that has none."""
    return [msgpack.unpackb(each, unicode_errors=_ANY_TEXT) if each else {} for each in stored]


def grid_of(size: Size) -> bytes:
    return np.array(size, "<u2").tobytes()


def layers_in(runs: Iterable[RunCounts]) -> set[str]:
    return set[str]().union(*runs) - {DIGEST, GRID}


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
