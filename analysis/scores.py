"""Comparing the scores of groups of players, whose runs are not independent."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd
import scipy

from analysis.errors import NotEstimable
from analysis.frames import labelled

Row = dict[str, float | None]


def compare_scores(
    runs: pd.DataFrame, group: str, baseline: Hashable, score: str = "collection"
) -> pd.DataFrame:
    """Each value of the column `group` against the baseline, which is the first row.

    A unit (a participant, or an agent's run) counts once in a group, with its median collection
    and its rate of completion. Columns:

        units, runs, median_collection, completion_rate
        u, p_collection    two-sided Mann-Whitney
        rank_biserial      2U / (n₁n₂) - 1, positive when the group collects more
        p_completion       Fisher's exact test if every unit has one run, else Welch's t
        p_collection_holm, p_completion_holm    each adjusted over the groups

    Tests are None for the baseline, and with under two units on either side. Runs with an empty
    cell are left out. Another `score`, on any scale, takes the place of collection, also in the
    columns' names, and comes without completion.
    """
    completes = score == "collection"
    values = [score, *["completion"] * completes]
    tests = ["u", "rank_biserial", *(f"p_{name}" for name in values)]
    rows = runs.reindex(columns=["unit", *values]).astype(dict.fromkeys(values, float))
    rows = rows.assign(group=runs.get(group)).dropna()
    if not (rows["group"] == baseline).any():
        raise NotEstimable(f"There are no runs of {baseline} to compare with.")
    by_unit = rows.groupby(["group", "unit"])
    units = by_unit.agg(score=(score, "median"), runs=("unit", "size"))
    if completes:
        units["rate"] = by_unit["completion"].mean()
    groups: dict[Hashable, pd.DataFrame] = dict(list(units.groupby(level="group")))
    base = groups[baseline]
    table: dict[Hashable, Row] = {}
    for name, its in ({baseline: base} | groups).items():
        tested = name != baseline and min(len(its), len(base)) > 1
        table[name] = {
            "units": len(its),
            "runs": int(its["runs"].sum()),
            f"median_{score}": float(its["score"].median()),
            **({"completion_rate": float(its["rate"].mean())} if completes else {}),
            **(_tests(its, base, score) if tested else dict.fromkeys(tests)),
        }
    adjust_together(list(table.values()))
    return labelled(table, group)


def adjust_together(rows: Sequence[Row]) -> None:
    """Sets the adjusted p-values of rows of `compare_scores`, taken as one family."""
    names = rows[0] if rows else ()
    for test in [name for name in names if name.startswith("p_") and not name.endswith("_holm")]:
        adjusted = holm({at: row[test] for at, row in enumerate(rows)})
        for at, row in enumerate(rows):
            row[f"{test}_holm"] = adjusted.get(at)


def holm(p_values: Mapping[Hashable, float | None]) -> dict[Hashable, float]:
    """The i-th smallest of m p-values times (m - i + 1), kept in order. None is left out."""
    tested = {key: p for key, p in p_values.items() if p is not None}
    adjusted, highest = {}, 0.0
    for rank, key in enumerate(sorted(tested, key=tested.__getitem__)):
        adjusted[key] = highest = min(max(highest, tested[key] * (len(tested) - rank)), 1.0)
    return adjusted


def _tests(units: pd.DataFrame, base: pd.DataFrame, score: str) -> Row:
    u, p = scipy.stats.mannwhitneyu(units["score"].to_numpy(), base["score"].to_numpy())
    all_tied = pd.concat([units, base])["score"].nunique() == 1
    return {
        "u": float(u),
        "rank_biserial": float(2 * u / (len(units) * len(base)) - 1),
        f"p_{score}": 1.0 if all_tied else float(p),
        **({"p_completion": _completion_p(units, base)} if "rate" in units else {}),
    }


def _completion_p(*sides: pd.DataFrame) -> float:
    both = pd.concat(sides)
    if both["rate"].nunique() == 1:
        return 1.0
    if (both["runs"] == 1).all():
        counts = [np.bincount(side["rate"].astype(int), minlength=2) for side in sides]
        return float(scipy.stats.fisher_exact(np.array(counts)).pvalue)
    # A side that happens never to fail shows no spread, but has at least that of coin tosses.
    toss = both["rate"].mean() * (1 - both["rate"].mean())
    first, second = (
        (
            side["rate"].mean(),
            np.sqrt(max(side["rate"].to_numpy().var(ddof=1), toss * (1 / side["runs"]).mean())),
            len(side),
        )
        for side in sides
    )
    return float(scipy.stats.ttest_ind_from_stats(*first, *second, equal_var=False).pvalue)
