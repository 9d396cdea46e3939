"""Whether judges favour a side, and how often they tie where there is nothing to tell apart."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from analysis.pairs.choices import SIDES, coded
from analysis.pairs.strengths import strengths


def sides(pairs: pd.DataFrame) -> dict[str, Any]:
    """For `all` the pairs of a filled table, and for those of one `same_source` on both sides."""
    alike = pairs[pairs["left"] == pairs["right"]]
    by_source = {str(name): _lean(rows) for name, rows in alike.groupby("left")}
    return {"all": _lean(pairs), "same_source": by_source}


def _lean(pairs: pd.DataFrame) -> dict[str, Any]:
    """`left` is the share of the decided pairs that went to the left clip."""
    left, tied, right = (int((pairs["winner"] == each).sum()) for each in ("left", "tie", "right"))
    found: dict[str, Any] = {
        "pairs": len(pairs),
        "ties": tied,
        "tie_rate": tied / len(pairs) if len(pairs) else None,
        "left": left / (left + right) if left + right else None,
        "low": None,
        "high": None,
    }
    if left or right:
        # The two sides are compared as two sources would be.
        choices = coded(pairs, sorted({*pairs["left"], *pairs["right"]}))
        first = np.zeros(len(pairs), np.intp)
        [lead] = strengths(choices._replace(left=first, right=first + 1), SIDES).contrasts
        lead = lead if lead.a == "left" else lead.swapped()
        low, high = expit(np.array([lead.low, lead.high], float)).tolist()
        found |= {"low": low if left else 0.0, "high": high if right else 1.0}
    return found
