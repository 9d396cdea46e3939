"""Paths whose predictability is known."""

import numpy as np

from analysis.predictability import DIRECTIONS


def known_moves(rng, habit, situations=60, met=0.5):
    """One run's. In each situation that it meets, it goes east by `habit`, and else anywhere."""
    its = np.flatnonzero(rng.random(situations) < met)
    directions = rng.integers(DIRECTIONS, size=len(its)) * (rng.random(len(its)) >= habit)
    return its * DIRECTIONS + directions


def agreement(habit, other=None):
    """The chance that two such moves agree."""
    both = habit * (habit if other is None else other)
    return both + (1 - both) / DIRECTIONS


def walk(rng, wobble, steps, side):
    """One seat that circles the middle of a square level, and turns off by up to `wobble`."""
    turns = np.arange(steps) * 0.05 + np.repeat(rng.uniform(-wobble, wobble, steps), 10)[:steps]
    path = np.cumsum(0.25 * np.column_stack([np.cos(turns), np.sin(turns)]), axis=0)
    return np.clip(path + side / 2, 0, side - 0.01)[:, None]
