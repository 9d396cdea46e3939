"""A summary of pairs for a page, and as text."""

from collections.abc import Mapping, Sequence

import pandas as pd

from analysis.figures.ranking import ranking
from analysis.figures.style import source_colours
from analysis.pairs.summary import Summary, summarise_pairs

ZERO = (
    "A strength is in log odds, and 0 is the average of the sources that have one. A source that "
    "is 1 above another wins 73% of their decided pairs."
)


def present_pairs(
    table: pd.DataFrame,
    order: Sequence[str] = (),
    labels: Mapping[str, str] | None = None,
    control: str | None = None,
    primary: tuple[str, str] | None = None,
) -> Summary:
    """What `report/pairs.html` takes as `found`. `order` settles the sources' colours."""
    return as_page(summarise_pairs(table, primary, labels), order, labels, control)


def as_page(
    summary: Summary,
    order: Sequence[str] = (),
    labels: Mapping[str, str] | None = None,
    control: str | None = None,
) -> Summary:
    labels = labels or {}
    colours = source_colours(list(dict.fromkeys([*order, *summary["sources"]])))
    sources = {
        name: row
        | {"label": labels.get(name, name), "colour": colours[name], "is_control": name == control}
        for name, row in summary["sources"].items()
    }
    ranked = any(row["rank"] for row in sources.values())
    alike = summary["sides"]["same_source"]
    return summary | {
        "sources": sources,
        # Lists, because a template would take a source called "items" for a dictionary's items.
        "rows": [
            row | {"against": [summary["wins"][name].get(other) for other in sources]}
            for name, row in sources.items()
        ],
        "alike": [row | {"label": labels.get(name, name)} for name, row in alike.items()],
        "contrasts": [
            row | {f"{end}_label": sources[row[end]]["label"] for end in "ab"}
            for row in summary["contrasts"]
        ],
        "zero": ZERO,
        "figures": {"ranking": ranking(sources).to_json()} if ranked else {},
    }


def as_text(summary: Summary) -> str:
    lines = ["Pairs: {pairs}, ties: {ties}, judges: {judges}.".format(**summary), *summary["notes"]]
    if sources := summary["sources"]:
        rows = {
            name: {
                "rank": _shown(row["rank"], "d"),
                "rank, 95%": _range(row["rank_low"], row["rank_high"], "d"),
                "strength": _shown(row["strength"], "+z.2f"),
                "strength, 95%": _range(row["low"], row["high"], "+z.2f"),
                "win rate": f"{row['win_rate']:.0%}",
                "pairs": row["n"],
            }
            for name, row in sources.items()
        }
        lines += ["", pd.DataFrame.from_dict(rows, orient="index").to_string(), ""]
    if any(row["strength"] is not None for row in sources.values()):
        lines += [ZERO, ""]
    if tested := [row for row in summary["contrasts"] if row["p"] is not None]:
        sure = [row for row in tested if row["higher"]]
        lines.append(
            f"Differences that hold after Holm's correction: {len(sure)} of {len(tested)}."
        )
        lines += (f"  {row['a']} is above {row['b']} by {_gap(row)}" for row in sure)
        if unsure := [row for row in tested if not row["higher"]]:
            lines.append("Not known, which does not mean that the two are alike:")
            lines += (f"  {row['a']} less {row['b']}: {_gap(row)}" for row in unsure)
    for name, row in summary["sides"]["same_source"].items():
        line = f"{name} against itself. Pairs: {row['pairs']}, tied: {row['tie_rate']:.0%}"
        if row["left"] is not None:
            line += ", left chosen in {left:.0%} of the rest ({low:.0%} to {high:.0%})".format(
                **row
            )
        lines.append(f"{line}.")
    return "\n".join(lines).strip()


def _gap(row: Summary) -> str:
    """Its `a` is the higher."""
    size = "at least {low:z.2f}"
    if row["difference"] is not None:
        size = "{difference:z.2f} ({low:z.2f} to {high:z.2f})"
    return f"{size.format(**row)}, p = {row['p_holm']:.2g}"


def _shown(value: float | None, spec: str) -> str:
    return "-" if value is None else format(value, spec)


def _range(low: float | None, high: float | None, spec: str) -> str:
    return "-" if low is None else f"{_shown(low, spec)} to {_shown(high, spec)}"
