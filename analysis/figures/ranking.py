"""The order of the sources, and how sure it is."""

from collections.abc import Mapping
from html import escape
from typing import Any

import plotly.graph_objects as go

from analysis.figures.style import LINE, NAMES, chart

# A bar reaches past its last ranks, to hold their dots. A rank that is certain has no bar.
OVERHANG = 0.3
MOST_TICKS = 15


def ranking(sources: Mapping[str, Mapping[str, Any]]) -> go.Figure:
    """A dot at each source's `rank`, on a bar from `rank_low` to `rank_high`, the best on top.

    A row also has the source's `label` and `colour`. One whose rank is None is left out.
    """
    rows = sorted((row for row in sources.values() if row["rank"]), key=lambda row: row["rank"])
    names = [escape(row["label"]) for row in rows]
    colours = [row["colour"] for row in rows]
    hover = {
        "hovertext": ["Rank {rank} ({rank_low} to {rank_high})".format_map(row) for row in rows],
        "hoverinfo": "text",
    }
    bars = go.Bar(
        base=[row["rank_low"] - OVERHANG for row in rows],
        x=[(width := row["rank_high"] - row["rank_low"]) and width + 2 * OVERHANG for row in rows],
        y=names,
        orientation="h",
        width=0.5,
        marker={"color": colours, "opacity": 0.35, "cornerradius": "50%"},
        **hover,
    )
    dots = go.Scatter(
        x=[row["rank"] for row in rows],
        y=names,
        mode="markers",
        marker={"color": colours, "size": 13},
        **hover,
    )
    last = max((row["rank_high"] for row in rows), default=1)
    return chart(
        [bars, dots],
        showlegend=False,
        height=80 + 34 * len(rows),
        margin={"l": 10, "r": 20, "t": 10, "b": 55},
        xaxis={"title": {"text": "Rank (1 is the most human-like)"}, "gridcolor": LINE}
        | {"range": [0.5, last + 0.5], "tick0": 1, "dtick": -(-last // MOST_TICKS)},
        yaxis=NAMES | {"showgrid": False, "autorange": False, "range": [len(rows) - 0.5, -0.5]},
    )
