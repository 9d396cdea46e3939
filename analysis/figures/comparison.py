"""Conditions side by side."""

from collections.abc import Mapping, Sequence
from html import escape
from textwrap import wrap
from typing import Any

import plotly.graph_objects as go

from analysis.figures.style import LINE, NAMES, PALETTE, chart

# A comparison can have more conditions than a study has sources. The rest are Paul Tol's.
_COLOURS = (*PALETTE, "#332288", "#999933", "#882255", "#44AA99", "#661100")
# In characters. A longer line would leave a narrow chart no room.
_NAME_WIDTH = 28


def condition_colours(names: Sequence[str]) -> dict[str, str]:
    return dict(zip(names, _COLOURS, strict=False))


def means(
    rows: Mapping[str, Mapping[str, Any]], colours: Mapping[str, str], title: str, is_share: bool
) -> go.Figure:
    """Each row's `mean`, on a line from its `low` to its `high`."""
    look = ".1%" if is_share else ".2f"
    lines = {name: wrap(name, _NAME_WIDTH, break_on_hyphens=False) for name in rows}
    marks = [
        go.Scatter(
            x=[row["mean"]],
            y=[f"{NAMES['ticksuffix']}<br>".join(map(escape, lines[name]))],
            error_x={
                "array": [row["high"] - row["mean"]],
                "arrayminus": [row["mean"] - row["low"]],
                "thickness": 2.5,
                "width": 0,
            },
            marker={"color": colours[name], "size": 11},
            hovertemplate=f"%{{x:{look}}}<extra></extra>",
        )
        for name, row in rows.items()
    ]
    axis = {"title": {"text": title}, "gridcolor": LINE, "zeroline": False}
    return chart(
        marks,
        showlegend=False,
        height=70 + (15 + 17 * max(map(len, lines.values()))) * len(rows),
        margin={"l": 10, "r": 20, "t": 10, "b": 50},
        xaxis=axis | ({"tickformat": ".1~%"} if is_share else {}),
        yaxis=NAMES | {"showgrid": False, "autorange": False, "range": [len(rows) - 0.5, -0.5]},
    )
