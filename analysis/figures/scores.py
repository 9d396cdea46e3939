"""How much was scored. `score` names a column: collection, which is a share, or points."""

from collections.abc import Mapping
from html import escape
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from analysis.figures.style import LINE, NAMES, chart
from analysis.skill import SkillGroups

# More would hide the box.
MOST_POINTS = 300

_SHARE = "collection"


def by_source(
    runs: pd.DataFrame, names: Mapping[str, str], colours: Mapping[str, str], score: str = _SHARE
) -> go.Figure:
    boxes = [
        _box(its[score], name, colours[source])
        for source, name in names.items()
        if len(its := runs[runs["source"] == source])
    ]
    return _rows(boxes, _axis(score, score))


def by_group(runs: pd.DataFrame, group: str, colour: str, score: str = _SHARE) -> go.Figure:
    boxes = [_box(its[score], str(name), colour) for name, its in runs.groupby(group)]
    return _rows(boxes, _axis(score, score))


def by_level(
    runs: pd.DataFrame, names: Mapping[str, str], colours: Mapping[str, str], score: str = _SHARE
) -> go.Figure:
    boxes = [
        go.Box(
            x=[escape(level) for level in its["level"]],
            y=_rounded(its[score]),
            name=escape(name),
            marker={"color": colours[source], "size": 4},
            line_width=1.5,
        )
        for source, name in names.items()
        if len(its := runs[runs["source"] == source])
    ]
    return chart(
        boxes,
        boxmode="group",
        height=340,
        showlegend=True,
        margin={"l": 70, "r": 20, "t": 30, "b": 40},
        xaxis={"type": "category", "categoryorder": "category ascending", "automargin": True},
        yaxis=_axis(score, score),
    )


def skill(
    players: pd.Series,
    groups: SkillGroups,
    agents: Mapping[str, float],
    names: Mapping[str, str],
    colours: Mapping[str, str],
    score: str = _SHARE,
) -> go.Figure:
    """Each player's mean and each agent's, over a band for each group."""
    human = next(iter(names))
    unseen = {"line_width": 0, "fillcolor": "rgba(0,0,0,0)", "hoveron": "points"}
    marks = [_box(players, names[human], colours[human]).update(boxpoints="all", **unseen)]
    marks += [
        go.Scatter(
            x=[mean],
            y=[escape(names[source])],
            marker={"color": colours[source], "size": 13, "symbol": "diamond"},
            hovertemplate="%{x}<extra></extra>",
        )
        for source, mean in agents.items()
    ]
    means = [0, 1] if score == _SHARE else [*players, *agents.values()]
    room = (max(means) - min(means)) * 0.02
    edges = (min(means) - room, *groups.bounds, max(means) + room)
    figure = _rows(marks, _axis(score, f"mean {score}") | {"range": [edges[0], edges[-1]]}, top=28)
    for number in range(groups.k):
        low, high = edges[number : number + 2]
        shade = "#fff" if number % 2 else "#eef0f4"
        figure.add_vrect(low, high, fillcolor=shade, opacity=1, line_width=0, layer="below")
        above: dict[str, Any] = {"y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False}
        figure.add_annotation(x=(low + high) / 2, text=str(number + 1), **above)
    return figure.update_xaxes(showgrid=False)


def _box(scores: pd.Series, name: str, colour: str) -> go.Box:
    return go.Box(
        x=_rounded(scores),
        name=escape(name),
        boxpoints="all" if len(scores) <= MOST_POINTS else "outliers",
        pointpos=0,
        jitter=0.7,
        marker={"color": colour, "size": 6, "opacity": 0.6},
        line={"color": colour, "width": 1.5},
        hoverinfo="x",
    )


def _rounded(scores: pd.Series) -> list[float]:
    return [float(f"{score:.7g}") for score in scores]


def _axis(score: str, title: str) -> dict[str, Any]:
    axis = {"title": {"text": title.capitalize()}, "gridcolor": LINE, "zeroline": False}
    return axis | ({"range": [-0.02, 1.02], "tickformat": ".0%"} if score == _SHARE else {})


def _rows(traces: list[Any], axis: dict[str, Any], top: int = 10) -> go.Figure:
    return chart(
        traces,
        showlegend=False,
        height=60 + top + 52 * len(traces),
        margin={"l": 10, "r": 20, "t": top, "b": 50},
        xaxis=axis,
        yaxis=NAMES | {"showgrid": False},
    )
