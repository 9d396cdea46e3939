"""The tables that are too large to hold in memory. They give their rows already spelled."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import repeat

from replays.paths import SAMPLES_PER_SECOND, unpack
from replays.units import EVENT_STEPS_PER_SQUARE, TICKS_PER_SECOND
from studies.export.cells import cell
from studies.export.scope import Scope

RUNS_AT_A_TIME = 200


def trajectories(scope: Scope) -> Iterator[Sequence[str]]:
    runs = scope.runs.values_list("pk", "simulated", "path", "seat")
    for run, simulated, path, seat in runs.iterator(RUNS_AT_A_TIME):
        samples = unpack(path)
        times = [index / SAMPLES_PER_SECOND for index in range(len(samples))]
        columns = (map(_number, column) for column in (times, *samples.T.tolist()))
        whose = repeat(cell(run)), repeat(cell(simulated))
        yield from zip(*whose, *columns, repeat(str(seat)), strict=False)


def events(scope: Scope) -> Iterator[Sequence[str]]:
    runs = scope.runs.values_list("pk", "simulated", "events", "seat")
    for run, simulated, happened, seat in runs.iterator(RUNS_AT_A_TIME):
        whose = cell(run), cell(simulated)
        for nth, (tick, kind, x, y, items) in enumerate(happened, 1):
            when = str(nth), str(tick), _number(tick / TICKS_PER_SECOND)
            where = _number(x / EVENT_STEPS_PER_SQUARE), _number(y / EVENT_STEPS_PER_SQUARE)
            yield *whose, *when, kind, *where, cell(items), str(seat)


@lru_cache(maxsize=2**16)
def _number(value: float) -> str:
    """The same few thousand values come up millions of times."""
    return cell(round(value, 3))


STREAMS = {"trajectories": trajectories, "events": events}
