"""All that is said of a table of pairs, as plain data."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from analysis.contrasts import contrast_rows
from analysis.pairs.caveats import caveats
from analysis.pairs.choices import SIDES, Choices, Tally, clips, coded, filled
from analysis.pairs.sides import sides
from analysis.pairs.strengths import SWEPT, Strength, Strengths, strengths
from analysis.ranks import RANK_KEYS, TIED, ranks

Summary = dict[str, Any]


def summarise_pairs(
    table: pd.DataFrame,
    primary: tuple[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
) -> Summary:
    """The sources come best first. What the pairs cannot tell is None, and `notes` says why.

    The notes call a source by its label, if it has one.
    """
    pairs = filled(table)
    is_mixed = pairs["left"] != pairs["right"]
    mixed = pairs[is_mixed]
    names = sorted({*mixed["left"], *mixed["right"]})
    choices = coded(mixed, names)
    tally = choices.tally(len(names)) if names else Tally(*np.zeros((2, 0, 0)))
    found = strengths(choices, names) if names else None
    sources = _sources(mixed, choices, tally, names, found) if found else {}
    by_side = sides(pairs)
    return {
        "pairs": len(pairs),
        "ties": int((pairs["winner"] == "tie").sum()),
        "judges": pairs["judge"].nunique(),
        "sources": sources,
        "wins": _wins(tally, names, list(sources)),
        "contrasts": _contrasts(found, list(sources), primary) if found else [],
        "tie_rate": found and found.tie_rate,
        "sides": by_side,
        "notes": caveats(pairs, choices, names, found, by_side, labels or {}),
    }


def against(summary: Summary, baseline: str) -> Summary:
    """Each other source with the baseline at 0, which is a study's `strengths`."""
    rows = {
        name: {key: row[key] for key in ("n", "wins", "judges")} | dict.fromkeys(Strength._fields)
        for name, row in sorted(summary["sources"].items())
        if name != baseline
    }
    for each in summary["contrasts"]:
        ends = [each[key] for key in ("difference", "low", "high")]
        if each["b"] == baseline:
            rows[each["a"]] |= dict(zip(Strength._fields, ends, strict=True))
        elif each["a"] == baseline:
            turned = (end and -end for end in ends)
            rows[each["b"]] |= dict(zip(("strength", "high", "low"), turned, strict=True))
    return rows


def _sources(
    pairs: pd.DataFrame, choices: Choices, tally: Tally, names: Sequence[str], found: Strengths
) -> Summary:
    source = np.r_[choices.left, choices.right]
    seen = pd.DataFrame(
        {"judges": np.tile(pd.factorize(pairs["judge"])[0], len(SIDES))}
        | {"clips": clips(pairs, source)}
    )
    distinct = seen.where(seen >= 0).groupby(source).nunique()
    ranked = _ranks(found, names) if tally.wins.any() and not found.links.group.any() else {}
    rows: Summary = {}
    for at, name in enumerate(names):
        strength = found.of[name]._asdict() if name in found.of else dict.fromkeys(Strength._fields)
        rows[name] = (
            strength
            | ranked.get(name, dict.fromkeys(RANK_KEYS))
            | _record(tally.wins[at].sum(), tally.ties[at].sum(), tally.wins[:, at].sum())
            | {"judges": int(distinct["judges"][at]), "clips": int(distinct["clips"][at]) or None}
        )
    groups = dict(zip(names, found.links.group, strict=True))
    order = sorted(names, key=lambda n: (groups[n], rows[n]["rank"] or 0, -rows[n]["win_rate"]))
    return {name: rows[name] for name in order}


def _ranks(found: Strengths, names: Sequence[str]) -> dict[str, dict[str, int]]:
    """A source comes one place after all that are above it, by strength or by a clean sweep."""
    rank = dict.fromkeys(names, 1)
    for each in found.contrasts:
        rank[each.b] += each.reason == SWEPT or (each.difference or 0) > TIED
    intervals = ranks({name: -place for name, place in rank.items()}, found.contrasts)
    return {name: intervals[name] | {"rank": rank[name]} for name in names}


def _record(wins: float, ties: float, losses: float) -> Summary:
    """A tie counts as half a win."""
    n = int(wins + ties + losses)
    counts = {"n": n, "wins": int(wins), "ties": int(ties), "losses": int(losses)}
    return {"win_rate": float(wins + ties / 2) / n} | counts


def _wins(tally: Tally, names: Sequence[str], order: Sequence[str]) -> Summary:
    """Each source's record against each that it met."""
    at, met = {name: index for index, name in enumerate(names)}, tally.met
    return {
        a: {
            b: _record(tally.wins[at[a], at[b]], tally.ties[at[a], at[b]], tally.wins[at[b], at[a]])
            for b in order
            if met[at[a], at[b]]
        }
        for a in order
    }


def _contrasts(
    found: Strengths, order: Sequence[str], primary: tuple[str, str] | None
) -> list[Summary]:
    at = {name: index for index, name in enumerate(order)}
    in_order = sorted(found.contrasts, key=lambda each: (at[each.a], at[each.b]))
    rows = contrast_rows(in_order, primary)
    higher_first = {(each.a, each.b) for each in in_order}
    for row in rows:
        if row["reason"] == SWEPT:
            open_end = "high" if (row["a"], row["b"]) in higher_first else "low"
            row |= {"difference": None, open_end: None}
    return rows
