"""How a path moves, as numbers for the automatic judge.

Each threshold is a share of the path's own pace, so any unit of length will do. Counts are rates,
and nothing looks far back, so that a run does not stand out merely by lasting longer.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

LABELS = {
    "speed": "Distance a second",
    "pace": "Usual speed while moving",
    "speed_spread": "Unevenness of speed",
    "speed_change": "Changes of speed",
    "still": "Share of the time standing still",
    "stops": "Stops a minute",
    "stop_seconds": "Length of a stop (s)",
    "turning": "Degrees turned a second",
    "ahead": "Share of steps straight ahead",
    "sharp_turns": "Sharp turns a minute",
    "reversals": "Reversals a minute",
    "revisits": "Share of the way walked just before",
    "straightness": "Straightness over 1 s",
    "directness": "Straightness over 5 s",
}

# A step shorter than this share of a fast one is standing still.
STILL = 0.1
STOP_SECONDS = 0.3
# In degrees, from one step to the next.
AHEAD, SHARP, REVERSAL = 5, 40, 130
# Marks are left along the way, this many seconds of walking apart. So many are remembered.
MARK_SECONDS, MARKS = 0.25, 60

Places = NDArray[np.complex128]
Lengths = NDArray[np.float64]


def measures_of(points: ArrayLike, samples_per_second: float) -> dict[str, float]:
    """From rows of x and y at even times, a finite number for each key of `LABELS`.

    Further columns are passed over. What a path does not show, such as turns if it never moves,
    is 0. Compare only paths that were sampled at one rate.
    """
    rows = np.asarray(points, float)
    found = dict.fromkeys(LABELS, 0.0)
    if len(rows) < 2:
        return found
    places = rows[:, 0] + 1j * rows[:, 1]
    steps = np.diff(places)
    lengths, seconds = np.abs(steps), len(steps) / samples_per_second
    moving = lengths > STILL * _rank(lengths[lengths > 0], 0.9)
    found |= _stops(moving, samples_per_second)
    if moving.any():
        pace = _rank(lengths[moving], 0.5)
        walked = np.concatenate(([0], np.cumsum(lengths)))
        found |= _turns(steps[moving], seconds) | {
            "speed": walked[-1] / seconds,
            "pace": pace * samples_per_second,
            "speed_spread": lengths[moving].std() / lengths[moving].mean(),
            "speed_change": np.abs(np.diff(lengths)).sum() / pace / seconds,
            "revisits": _revisits(places, walked, pace * samples_per_second * MARK_SECONDS),
            "straightness": _straightness(places, walked, round(samples_per_second)),
            "directness": _straightness(places, walked, round(5 * samples_per_second)),
        }
    # The judge goes by ranks, where an error of rounding would count as much as a real difference.
    return {name: float(f"{round(float(value), 9):.6g}") for name, value in found.items()}


def _rank(values: Lengths, share: float) -> float:
    return float(np.sort(values)[int(share * len(values))]) if len(values) else 0


def _stops(moving: NDArray[np.bool_], rate: float) -> dict[str, float]:
    changes = np.flatnonzero(np.diff(np.concatenate(([True], moving, [True]))))
    waits = (changes[1::2] - changes[::2]) / rate
    stops = waits[waits >= STOP_SECONDS - 1e-9]
    return {
        "still": 1 - float(moving.mean()),
        "stops": len(stops) * 60 * rate / len(moving),
        "stop_seconds": float(stops.mean()) if len(stops) else 0,
    }


def _turns(steps: Places, seconds: float) -> dict[str, float]:
    """From each move to the next, also across a stop."""
    turns = np.abs(np.angle(steps[1:] * steps[:-1].conj(), deg=True))
    return {
        "turning": turns.sum() / seconds,
        "ahead": float(np.mean(turns < AHEAD)) if len(turns) else 0,
        "sharp_turns": np.count_nonzero((turns > SHARP) & (turns <= REVERSAL)) * 60 / seconds,
        "reversals": np.count_nonzero(turns > REVERSAL) * 60 / seconds,
    }


def _straightness(places: Places, walked: Lengths, samples: int) -> float:
    """How far it got in so many samples, as a share of how far it walked in them."""
    lag = min(max(samples, 2), len(places) - 1)
    return float(np.abs(places[lag:] - places[:-lag]).sum() / (walked[lag:] - walked[:-lag]).sum())


def _revisits(places: Places, walked: Lengths, spacing: float) -> float:
    # One jump across the level must not make millions of marks.
    spacing = max(spacing, walked[-1] / (8 * len(places)))
    marks = np.interp(np.arange(0, walked[-1], spacing), walked, places)
    before = sliding_window_view(np.concatenate((np.full(MARKS, np.inf), marks)), MARKS)[:-1]
    # The latest two are near on any path.
    return float((np.abs(before[:, :-2] - marks[:, None]).min(axis=1) < 0.7 * spacing).mean())
