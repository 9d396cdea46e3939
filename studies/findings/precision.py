"""What a study of this size could have shown, from the widths of its own intervals."""

from collections.abc import Iterator
from statistics import NormalDist
from typing import Any

_Z = NormalDist().inv_cdf
# From half the width of a 95% interval to the true difference that is found four times in five.
TO_DETECTABLE = (_Z(0.975) + _Z(0.8)) / _Z(0.975)
# From half that of a 90% interval to the margin that a true difference of 0 passes as often.
TO_PASSABLE = (_Z(0.95) + _Z(0.9)) / _Z(0.95)


def precision_of(judgments: dict[str, Any]) -> list[dict[str, Any]]:
    """A row for a primary contrast, and one for each verdict but the control's."""
    return [*_of_the_primary(judgments), *_of_verdicts(judgments)]


def _of_the_primary(judgments: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for kind, measure in ("ratings", "mean rating"), ("pairs", "strength (log odds)"):
        for row in judgments.get(kind, {}).get("contrasts", []):
            if row["primary"] and None not in (row["low"], row["high"]):
                a, b = (row.get(f"{end}_label", row[end]) for end in "ab")
                yield {
                    "label": f"{a} \N{MINUS SIGN} {b}",
                    "is_primary": True,
                    "is_settled": bool(row["higher"]),
                    "measure": measure,
                    "detectable": TO_DETECTABLE * (row["high"] - row["low"]) / 2,
                }


def _of_verdicts(judgments: dict[str, Any]) -> Iterator[dict[str, Any]]:
    measures = {
        "live": "rating as a partner",
        "ratings": "mean rating",
        "choices": "share of pairs",
    }
    for kind, measure in measures.items():
        for row in judgments.get(kind, {}).get("sources", {}).values():
            if row["difference_low"] is not None and not row["is_control"]:
                low, high = row["difference_low_90"], row["difference_high_90"]
                width = row["difference_high"] - row["difference_low"]
                held = max(abs(low), abs(high))
                yield {
                    "label": f"{row['label']} \N{MINUS SIGN} the baseline",
                    "measure": measure,
                    "detectable": TO_DETECTABLE * width / 2,
                    "margin": judgments[kind]["margin"],
                    "passable": TO_PASSABLE * (high - low) / 2,
                    "chance_to_pass": _chance_to_pass(judgments[kind]["margin"], (high - low) / 2),
                    "held": min(held, 0.5) if kind == "choices" else held,
                }


def _chance_to_pass(margin: float, half_width_90: float) -> float:
    """For a true difference of 0. It is none if the interval is wider than the margin."""
    if half_width_90 >= margin or not half_width_90:
        return float(not half_width_90)
    return 2 * NormalDist().cdf(_Z(0.95) * (margin / half_width_90 - 1)) - 1
