"""Simultaneous 95% intervals on ranks, from the contrasts between all sources.

Every two sources are tested, with Holm's correction. A source can rank no better than one place
below all that are surely above it, and no worse than one above all that are surely below it. So
unless one of those tests errs, every interval holds its source's true rank.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from analysis.contrasts import Contrast, contrast_rows

RANK_KEYS = ("rank", "rank_low", "rank_high")
# Scores that differ only by rounding are tied.
TIED = 1e-9


def ranks(scores: Mapping[str, float], contrasts: Iterable[Contrast]) -> dict[str, dict[str, int]]:
    """For each source, best first: its `rank`, from `rank_low` (its best) to `rank_high`.

    The highest score has rank 1, and tied scores share the better rank. `contrasts` holds each two
    sources once, the humans included. Two without a p-value may be in any order.
    """
    above: Counter[str] = Counter()
    below: Counter[str] = Counter()
    for row in contrast_rows(contrasts):
        if higher := row["higher"]:
            below[higher] += 1
            above[row["b"] if higher == row["a"] else row["a"]] += 1
    found = {
        source: {
            "rank": 1 + sum(other > score + TIED for other in scores.values()),
            "rank_low": 1 + above[source],
            "rank_high": len(scores) - below[source],
        }
        for source, score in scores.items()
    }
    return dict(sorted(found.items(), key=lambda item: item[1]["rank"]))
