"""Made-up tables of paths. Walkers' habits differ far more than the runs of one walker do."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter


def crowd(rng, source, players, rows, rate=10, pace=1):
    """`players` has the player of each run, as a number."""
    habits = np.exp(rng.normal(0, 0.5, (3, max(players) + 1)))[:, players, None]
    shape, memory = (len(players), rows), np.exp(-2 / rate)

    def wobble():
        return lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=shape))

    heading = rng.uniform(0, 7, (shape[0], 1)) + (wobble() * habits[0] / rate).cumsum(axis=1)
    speed = 2 * pace * habits[1] * (wobble() < 0.5 + habits[2])
    places = (speed * np.exp(1j * heading) / rate).cumsum(axis=1).ravel()
    return pd.DataFrame(
        {
            "run": np.repeat(np.arange(shape[0]), rows),
            "source": source,
            "player": np.repeat([f"{source}-{each}" for each in players], rows),
            "t": np.tile(np.arange(rows) / rate, shape[0]),
            "x": places.real,
            "y": places.imag,
        }
    )


def two_groups(seed, players=(30, 30), runs=3, every=6, jitter=0, decimals=4, on_change=False):
    """People of one population. The options after `runs` describe the second group's logger.

    It writes one in `every` 60 frames a second, up to `jitter` frames late.
    """
    rng, groups = np.random.default_rng(seed), []
    for source, count in zip(("human", "others"), players, strict=True):
        each = runs or np.minimum(rng.zipf(1.6, count), 60)
        groups.append(crowd(rng, source, np.repeat(np.arange(count), each), 600, rate=60))
    first, second = groups
    at = np.arange(0, len(second), every)
    second = second.iloc[at + rng.integers(jitter + 1, size=len(at))]
    second = second.round({"x": decimals, "y": decimals})
    if on_change:
        second = second[second[["run", "x", "y"]].diff().ne(0).any(axis=1)]
    return pd.concat([first.iloc[::6].round({"x": 4, "y": 4}), second], ignore_index=True)
