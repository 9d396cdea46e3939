"""Sources against each other, from ratings or from pairs. See docs/ranking.md."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

from analysis.intervals import Estimate
from analysis.scores import holm

LEVEL = 0.05


class Contrast(NamedTuple):
    """How far `a` lies above `b`, with the 95% interval and the two-sided p-value."""

    a: str
    b: str
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    # Why there is no interval.
    reason: str = ""
    t: float | None = None
    df: float | None = None

    @classmethod
    def estimated(cls, a: str, b: str, result: Estimate) -> Self:
        return cls(a, b, result.value, *result.interval(), result.p_value(), "", *result.t_test())

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> Self:
        """From one of `contrast_rows`."""
        return cls(*(row[name] for name in cls._fields))

    def swapped(self) -> Self:
        signed = self.difference, self.high, self.low, self.t
        difference, low, high, t = (each and -each for each in signed)
        return self._replace(a=self.b, b=self.a, difference=difference, low=low, high=high, t=t)


def contrast_rows(
    contrasts: Iterable[Contrast], primary: tuple[str, str] | None = None
) -> list[dict[str, Any]]:
    """As plain data, with `p_holm`, `primary`, and the source that is surely `higher`.

    The primary comparison comes first, the way round that it was named. It was chosen before the
    data came, so its own p-value decides it. It still counts in the correction of the others.
    """
    turned = [each.swapped() if (each.b, each.a) == primary else each for each in contrasts]
    adjusted = holm({(each.a, each.b): each.p for each in turned})
    rows = []
    for each in sorted(turned, key=lambda each: (each.a, each.b) != primary):
        is_primary, p_holm = (each.a, each.b) == primary, adjusted.get((each.a, each.b))
        deciding, higher = each.p if is_primary else p_holm, None
        if each.difference and deciding is not None and deciding < LEVEL:
            higher = each.a if each.difference > 0 else each.b
        rows.append(each._asdict() | {"p_holm": p_holm, "primary": is_primary, "higher": higher})
    return rows
