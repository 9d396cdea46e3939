"""Grouping people by an answer so that no group, and no remainder, has fewer than five."""

from collections.abc import Sequence

import numpy as np

LEAST = 5


def merged(counts: Sequence[int], neighbours_only: bool, unplaced: int = 0) -> list[list[int]]:
    """The categories of each group, by index. There is none if all together are too few.

    `unplaced` people, such as those who gave no answer, are one more category, which follows the
    others and has no neighbours. A group names its empty categories too, so that it does not
    tell which of the rare answers was given.
    """
    sizes = [*counts, unplaced]
    if sum(sizes) < LEAST:
        return []

    def size(group: list[int]) -> int:
        return sum(sizes[at] for at in group)

    groups = [[at] for at in range(len(counts))]
    if not neighbours_only and any(0 < count < LEAST for count in counts):
        rare = [at for at, count in enumerate(counts) if count < LEAST]
        groups = [*(group for group in groups if size(group) >= LEAST), rare]
    while len(groups) > 1 and (small := [g for g in groups if 0 < size(g) < LEAST]):
        at = groups.index(min(small, key=size))
        others = (at - 1, at + 1) if neighbours_only else range(len(groups))
        partner = min(
            (other for other in others if other != at and 0 <= other < len(groups)),
            key=lambda other: size(groups[other]),
        )
        groups[partner] = sorted(groups[partner] + groups[at])
        del groups[at]
    groups = [group for group in groups if size(group)]
    if unplaced >= LEAST and all(size(group) >= LEAST for group in groups):
        groups.append([len(counts)])
    elif unplaced:
        min(groups, key=size).append(len(counts))
    return groups


def may_be_counted(count: int, total: int) -> bool:
    """For an option that people tick beside others. Those who did not are a group too."""
    return count >= LEAST and (count == total or total - count >= LEAST)


def round_cuts(values: Sequence[float], bands: int = 4) -> list[float]:
    """Where to cut numbers into bands of about equal size, at round values.

    The cuts are multiples of 1, 2 or 5 times a power of ten, and never come from the extremes.
    """
    if len(values) < 2 * LEAST:
        return []
    inner = np.sort(values)[LEAST - 1 : len(values) - LEAST + 1]
    if (spread := inner[-1] - inner[0]) < 1e-9:
        return []
    power = 10 ** np.floor(np.log10(spread / bands))
    step = max(each * power for each in (1, 2, 5) if each * power <= spread / bands * 1.001)
    if all(float(value).is_integer() for value in values):
        step = max(step, 1)
    cuts = np.ceil(np.quantile(inner, np.arange(1, bands) / bands) / step) * step
    return [float(f"{cut:.10g}") for cut in np.unique(cuts)]


def coarser(sizes: Sequence[tuple[int, int]], most: int) -> list[list[int]]:
    """Joins neighbouring groups until few remain, and a part of each may be counted.

    Each size is of that part and of the whole group.
    """

    def size(union: list[int]) -> tuple[int, int]:
        return sum(sizes[at][0] for at in union), sum(sizes[at][1] for at in union)

    unions = [[at] for at, (part, _) in enumerate(sizes) if part]
    while len(unions) > 1:
        unfit = [union for union in unions if not may_be_counted(*size(union))]
        if not unfit and len(unions) <= most:
            break
        at = unions.index(min(unfit or unions, key=size))
        beside = (other for other in (at - 1, at + 1) if 0 <= other < len(unions))
        first, second = sorted((at, min(beside, key=lambda other: size(unions[other]))))
        unions[first] += unions.pop(second)
    return unions
