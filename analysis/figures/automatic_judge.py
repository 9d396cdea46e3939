"""What the automatic judge found."""

from collections.abc import Mapping
from html import escape
from typing import Any

import plotly.graph_objects as go

from analysis.figures.style import LINE, NAMES, PALETTE, chart

MEASURES_DRAWN = 12
_SIDES = {"target": PALETTE[0], "agent": PALETTE[1]}
_LIKENESS = {"title": {"text": "Likeness to the target, by the classifier"}, "range": [-0.02, 1.02]}


def figures(result: Mapping[str, Any]) -> dict[str, go.Figure]:
    """`likeness`, and where there is something to draw, `measures` and `agreement`."""
    drawn = {"likeness": _likeness(result)}
    if result["measures"]:
        drawn["measures"] = _measures(result["measures"][:MEASURES_DRAWN])
    if result["agreement"]:
        drawn["agreement"] = _agreement(result)
    return drawn


def _likeness(result: Mapping[str, Any]) -> go.Figure:
    bars = [
        go.Histogram(
            x=result["likeness"][side],
            name=escape(result[side]),
            xbins={"start": 0, "end": 1.0001, "size": 0.05},
            marker_color=colour,
        )
        for side, colour in _SIDES.items()
    ]
    runs = {"title": {"text": "Runs"}, "gridcolor": LINE}
    return chart(bars, height=280, showlegend=True, xaxis=_LIKENESS, yaxis=runs)


def _measures(rows: list[dict[str, Any]]) -> go.Figure:
    points = go.Scatter(
        x=[row["auc"] for row in rows],
        y=[row["label"] + f": {row['direction']}" * row["gives_away"] for row in rows],
        mode="markers",
        marker={"size": 9, "color": [PALETTE[1 if row["gives_away"] else -1] for row in rows]},
        error_x={
            "array": [row["high"] - row["auc"] for row in rows],
            "arrayminus": [row["auc"] - row["low"] for row in rows],
            "color": PALETTE[-1],
            "thickness": 1,
            "width": 0,
        },
        hovertemplate="%{x:.2f}<extra></extra>",
    )
    title = {"text": "Chance that the agent's run has more of it"}
    figure = chart(
        points,
        height=70 + 26 * len(rows),
        margin={"l": 10, "r": 20, "t": 10, "b": 50},
        xaxis={"title": title, "range": [-0.02, 1.02], "gridcolor": LINE, "zeroline": False},
        yaxis=NAMES,
    )
    return figure.add_vline(0.5, line={"dash": "dot", "width": 1})


def _agreement(result: Mapping[str, Any]) -> go.Figure:
    figure = go.Figure()
    for side, colour in _SIDES.items():
        clips = [c for c in result["agreement"]["clips"] if c["is_agent"] == (side == "agent")]
        figure.add_scatter(
            x=[clip["likeness"] for clip in clips],
            y=[clip["rating"] for clip in clips],
            name=escape(result[side]),
            mode="markers",
            marker={"color": colour, "size": 8, "symbol": "diamond" if side == "agent" else None},
        )
    return chart(
        figure,
        showlegend=True,
        height=340,
        xaxis=_LIKENESS | {"gridcolor": LINE, "zeroline": False},
        yaxis={"title": {"text": "The judges' mean rating"}, "gridcolor": LINE},
    )
