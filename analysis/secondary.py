"""Answers besides the main rating, by source, with the verdict's interval."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.agreement import icc
from analysis.errors import NotEstimable
from analysis.intervals import Method, Sample, Values, estimate
from analysis.live import intervals as live
from analysis.verdict import samples

Row = dict[str, Any]
AnySample = Sample | live.Partners


class Compared(NamedTuple):
    # Columns: judge, clip, source, answer, and maybe player and set, or a live test's draw and
    # partner. No answer is empty.
    table: pd.DataFrame
    sources: Sequence[str]
    # Each other source gets its difference from this one, if it is among them.
    baseline: str
    method: Method


def means(compared: Compared, least: float | None, most: float | None) -> Row:
    """Each source's mean, and how well judges agree on the clips."""
    values = compared.table["answer"].to_numpy(float)
    rows = [row for [row] in _rows(compared, [values], least, most)]
    if live.is_live(compared.table):
        return {"rows": rows, "icc": None, "no_icc": ""}
    try:
        return {"rows": rows, "icc": icc(compared.table.assign(rating=values))._asdict()}
    except NotEstimable as error:
        return {"rows": rows, "icc": None, "no_icc": str(error)}


def shares(compared: Compared, options: Sequence[str]) -> list[Row]:
    """How often each option was chosen for each source. An answer is one option or a list."""
    ticked = [[each] if isinstance(each, str) else each for each in compared.table["answer"]]
    columns = [np.array([option in each for each in ticked], float) for option in options]
    by_source = list(_rows(compared, columns, 0, 1))
    return [
        {"option": option} | rows[at] for at, option in enumerate(options) for rows in by_source
    ]


def _rows(
    compared: Compared, columns: list[Values], least: float | None, most: float | None
) -> Iterator[list[Row]]:
    """For each source, a row for each column of values."""
    # Clusters take longest to find, so they are found once, for each row's position.
    table = compared.table.assign(rating=np.arange(len(compared.table)))
    of_source = {name: table[table["source"] == name] for name in compared.sources}
    clustered = live.partners if live.is_live(table) else samples
    for name, theirs in of_source.items():
        has_baseline = name != compared.baseline and compared.baseline in of_source
        alone = clustered(theirs)
        against = clustered(theirs, of_source[compared.baseline]) if has_baseline else []
        rows = []
        for values in columns:
            own = _filled(alone, values)
            mean, low, high = _estimated(own, compared.method, least, most)
            spread = float(own[0].value.std(ddof=1)) if len(theirs) > 1 else None
            row = {"source": name, "n": len(theirs), "judges": theirs["judge"].nunique()}
            gap = _estimated(_filled(against, values), compared.method) if against else [None] * 3
            rows.append(
                row
                | {"mean": mean, "low": low, "high": high, "sd": spread}
                | dict(zip(("difference", "difference_low", "difference_high"), gap, strict=True))
            )
        yield rows


def _filled(of_positions: Sequence[AnySample], values: Values) -> list[AnySample]:
    return [each._replace(value=values[each.value.astype(int)]) for each in of_positions]


def _estimated(
    compared: list[Any], method: Method, least: float | None = None, most: float | None = None
) -> Sequence[float | None]:
    """A value and its 95% interval. Answers that never vary say nothing of how sure it is."""
    first, *baseline = compared
    value = float(first.value.mean() - sum(each.value.mean() for each in baseline))
    estimator = live.estimate if isinstance(first, live.Partners) else estimate
    result = estimator(first, baseline[0] if baseline else None, method)
    if not (result and result.half_width(0.95) > 1e-12):
        return value, None, None
    low, high = result.interval()
    return (
        value,
        low if least is None else max(low, least),
        high if most is None else min(high, most),
    )
