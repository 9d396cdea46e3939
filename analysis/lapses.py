"""Is an agent plainly a machine in some of its clips, whatever its mean?

A clip is clearly caught if the one-sided 95% bound of its mean rating lies two fifths of the way
from the humans' mean to the machine end of the scale, or beyond. The bound takes the spread within
all clips and the clip's own number of ratings, so a few harsh ratings catch nothing. The shares of
caught clips are then compared by Fisher's exact test, one-sided, with the mid-p value.
"""

from math import comb
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from analysis.intervals import Sample

TOWARDS_MACHINE = 0.4
LEVEL = 0.05


class Lapses(NamedTuple):
    # For each of the agent's caught clips, the position of one of its ratings. The lowest first.
    rows: list[int]
    caught: int
    clips: int
    human_caught: int
    human_clips: int
    p: float

    @property
    def surely_more(self) -> bool:
        return self.p < LEVEL


def lapses(agent: Sample, human: Sample, baseline: float, lowest: float) -> Lapses:
    """`baseline` is what a human's clip gets on average, and `lowest` the scale's machine end."""
    clips = [np.unique(each.clip, return_inverse=True)[1] for each in (agent, human)]
    value = np.concatenate([agent.value, human.value])
    own = clips[0].max() + 1
    clip = np.concatenate([clips[0], clips[1] + own])
    ratings = np.bincount(clip)
    means = np.bincount(clip, value) / ratings

    caught = np.zeros(len(means), bool)
    if df := len(value) - len(means):
        within = np.sum((value - means[clip]) ** 2) / df
        bounds = means + stdtrit(df, 1 - LEVEL) * np.sqrt(within / ratings)
        caught = bounds < baseline - TOWARDS_MACHINE * (baseline - lowest)
    counts = int(caught[:own].sum()), int(own), int(caught[own:].sum()), int(len(means) - own)
    first_rows = np.unique(clips[0], return_index=True)[1]
    order = np.argsort(means[:own], kind="stable")
    return Lapses(first_rows[order[caught[order]]].tolist(), *counts, _mid_p(*counts))


def _mid_p(caught: int, clips: int, human_caught: int, human_clips: int) -> float:
    both = caught + human_caught
    ways = [comb(clips, own) * comb(human_clips, both - own) for own in range(caught, both + 1)]
    return (2 * sum(ways) - ways[0]) / (2 * comb(clips + human_clips, both))
