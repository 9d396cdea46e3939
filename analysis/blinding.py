"""Does anything besides behaviour tell a pool's sources apart?

The pool is all that judges will see, not a sample, so these are sizes of differences and not tests.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

# How often a source's value must lie on one side of the humans', where 0.5 is chance.
SEPARATION = 0.75
# The share of a source's clips that would have to change for it to match the humans'.
MISMATCH = 0.3
LEAST_PLAYERS = 5

# Each column's name in a warning, its unit, and the least gap that anyone could notice.
AMOUNTS = {
    "seconds": ("length", " s", 0.5),
    "first_move": ("time to the first move", " s", 0.2),
    "score": ("score", "", 0.05),
    "points": ("score", " points", 0.05),
    "frame_rate": ("frame rate", " a second", 5),
    "dropped_frames": ("share of dropped frames", "%", 1),
    "lag": ("lag", " ms", 30),
}
# Each game has its own scale, so the gap is a share of the largest value.
RELATIVE = ("points",)
KINDS = {
    "resolution": "original resolution",
    "fps": "original frame rate",
    "colour": "original's range of colour",
    "level": "level",
    "device": "input device",
}
# A control is meant to play unlike a person.
BEHAVIOUR = ("first_move", "score", "points")


class Finding(NamedTuple):
    topic: str
    text: str


def audit(
    clips: pd.DataFrame, human: str, control: str | None = None, baseline: str = "the humans"
) -> list[Finding]:
    """One row a clip: `source`, `player`, and the columns above. Missing values are passed over.

    `baseline` is what a warning calls the human source.
    """
    humans = clips[clips["source"] == human]
    findings = list(_players(humans["player"], baseline)) if len(humans) else []
    for column, ours, theirs, source in _pairings(clips, human, control):
        if len(ours) and len(theirs):
            compare = _amounts if column in AMOUNTS else _kinds
            findings += compare(column, ours, theirs, source, baseline)
    return findings


def compared(clips: pd.DataFrame, human: str, control: str | None = None) -> list[str]:
    """The topics of which every source has values. Of the others, nothing can be said."""
    known: dict[str, bool] = {}
    for column, ours, theirs, _ in _pairings(clips, human, control):
        known[column] = known.get(column, True) and not (ours.empty or theirs.empty)
    topics = {column: topic for column, (topic, *_) in AMOUNTS.items()} | KINDS
    return [topic for column, topic in topics.items() if known.get(column)]


def _pairings(
    clips: pd.DataFrame, human: str, control: str | None
) -> Iterator[tuple[str, pd.Series, pd.Series, str]]:
    """Each column, with the humans' values and those of another source."""
    clips = clips.reindex(columns=["source", *AMOUNTS, *KINDS])
    humans = clips[clips["source"] == human]
    for source, theirs in clips[clips["source"] != human].groupby("source"):
        for column in (*AMOUNTS, *KINDS):
            if source != control or column not in BEHAVIOUR:
                yield column, humans[column].dropna(), theirs[column].dropna(), str(source)


def _amounts(
    column: str, ours: pd.Series, theirs: pd.Series, source: str, baseline: str
) -> Iterator[Finding]:
    topic, unit, noticeable = AMOUNTS[column]
    ours, theirs = ours.astype(float), theirs.astype(float)
    if column in RELATIVE:
        noticeable *= max(ours.abs().max(), theirs.abs().max())
    above = (np.sign(np.subtract.outer(theirs.to_numpy(), ours.to_numpy())).mean() + 1) / 2
    if max(above, 1 - above) >= SEPARATION and abs(theirs.median() - ours.median()) >= noticeable:
        yield Finding(
            topic,
            f"The {topic} differs: its median is {theirs.median():.3g}{unit} for {source}, "
            f"and {ours.median():.3g}{unit} for {baseline}.",
        )


def _kinds(
    column: str, ours: pd.Series, theirs: pd.Series, source: str, baseline: str
) -> Iterator[Finding]:
    our_shares, their_shares = (
        ours.value_counts(normalize=True),
        theirs.value_counts(normalize=True),
    )
    gaps = our_shares.sub(their_shares, fill_value=0)
    if gaps.abs().sum() / 2 >= MISMATCH - 1e-9:
        value = gaps.idxmax()
        here, there = our_shares.get(value, 0), their_shares.get(value, 0)
        yield Finding(
            KINDS[column],
            f"The {KINDS[column]} differs: it is {value} in {here:.0%} of the clips of {baseline}, "
            f"and in {there:.0%} of those of {source}.",
        )


def _players(players: pd.Series, baseline: str) -> Iterator[Finding]:
    shares = players.dropna().value_counts(normalize=True)
    clips = f"clips of {baseline}"
    if players.isna().any():
        yield Finding("players", f"Some {clips} name no player, so few people may supply them.")
    elif len(shares) < LEAST_PLAYERS:
        count = f"{len(shares)} players supply" if len(shares) > 1 else "1 player supplies"
        yield Finding("players", f"Only {count} the {clips}: aim for {LEAST_PLAYERS} or more.")
    elif shares.max() > 1 / 3:
        yield Finding("players", f"One player supplies {shares.max():.0%} of the {clips}.")
