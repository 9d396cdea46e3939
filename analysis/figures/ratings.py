"""What judges answered."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from analysis.figures.style import LINE, NAMES, chart
from analysis.summary import Summary

# More could not be told apart on a page.
GRID_JUDGES, GRID_CLIPS = 60, 160


def _scale_colours(count: int) -> list[str]:
    return list(sample_colorscale("PuOr_r", np.linspace(0.85, 0.15, count).tolist()))


def differences(
    sources: Summary, margin: float, colours: Mapping[str, str], unit: str, most: float
) -> go.Figure:
    """Each agent's difference, with a thick 90% and a thin 95% interval, over the margin.

    No difference can be larger than `most`, so the lines stop there.
    """
    rows = {name: row for name, row in sources.items() if row["difference"] is not None}
    figure = go.Figure()
    for name, row in rows.items():
        both = [escape(name)] * 2
        for suffix, width in ("", 2), ("_90", 6):
            ends = [row[f"difference_low{suffix}"], row[f"difference_high{suffix}"]]
            ends = [end and min(max(end, -most), most) for end in ends]
            line = {"color": colours[name], "width": width}
            figure.add_scatter(
                x=ends, y=both, mode="lines", line=line, hovertemplate="%{x:.2f}", name=""
            )
        marker = {"color": "#fff", "size": 11, "line": {"color": colours[name], "width": 3}}
        figure.add_scatter(
            x=[row["difference"]], y=both[:1], marker=marker, hovertemplate="%{x:.2f}", name=""
        )
    figure.add_vrect(-margin, margin, fillcolor="#dff3ea", line_width=0, layer="below")
    return chart(
        figure,
        showlegend=False,
        height=80 + 42 * len(rows),
        margin={"l": 10, "r": 20, "t": 10, "b": 55},
        xaxis={"title": {"text": unit}, "gridcolor": LINE, "zerolinecolor": "#5b6270"},
        yaxis=NAMES | {"showgrid": False, "autorange": False, "range": [len(rows) - 0.5, -0.5]},
    )


def distribution(
    ratings: pd.DataFrame, names: Mapping[str, str], labels: Mapping[float, str]
) -> go.Figure:
    """One bar for each source, divided by the points of the scale."""
    shares = pd.crosstab(ratings["source"], ratings["rating"], normalize="index")
    shares = shares.reindex(index=list(names), columns=list(labels), fill_value=0.0)
    bars = [
        go.Bar(
            name=escape(label),
            x=shares[point].tolist(),
            y=[escape(name) for name in names.values()],
            orientation="h",
            marker={"color": colour, "line": {"color": LINE, "width": 1}},
            text=[f"{share:.0%}" if share >= 0.04 else "" for share in shares[point]],
            insidetextanchor="middle",
            hovertemplate="%{x:.0%}",
        )
        for (point, label), colour in zip(labels.items(), _scale_colours(len(labels)), strict=True)
    ]
    return chart(
        bars,
        barmode="stack",
        height=90 + 44 * len(names),
        margin={"l": 10, "r": 20, "t": 40, "b": 30},
        xaxis={"tickformat": ".0%", "range": [0, 1]},
        yaxis=NAMES,
    )


def grid(ratings: pd.DataFrame, names: Mapping[str, str], scale: Sequence[float]) -> go.Figure:
    """Judges down and clips across, each in order of its mean rating, and clips by source."""
    shown = ratings[ratings["judge"].isin(ratings["judge"].drop_duplicates()[:GRID_JUDGES])]
    cells = shown.pivot_table("rating", "judge", ["source", "clip"])
    each = max(GRID_CLIPS // len(names), 1)
    present = [source for source in names if source in cells.columns.unique("source")]
    blocks = [cells.loc[:, [source]].iloc[:, :each] for source in present]
    blocks = [block[block.mean().sort_values().index] for block in blocks]
    cells = pd.concat(blocks, axis=1).loc[cells.mean(axis=1).sort_values().index]
    ends = np.cumsum([block.shape[1] for block in blocks]) - 0.5
    layer = go.Heatmap(
        z=cells.astype(object).where(cells.notna(), None).to_numpy().tolist(),
        zmin=scale[0],
        zmax=scale[1],
        colorscale=_scale_colours(9),
        colorbar={"thickness": 12, "outlinewidth": 0},
        xgap=1,
        ygap=1,
        hoverongaps=False,
        hovertemplate="Rating %{z}<extra></extra>",
    )
    figure = go.Figure(layer)
    for end in ends[:-1]:
        figure.add_vline(end, line_width=2, line_color="#22262e", opacity=1)
    middles = (ends + np.r_[-0.5, ends[:-1]]) / 2
    ticks = {"tickvals": middles.tolist(), "ticktext": [escape(names[each]) for each in present]}
    return chart(
        figure,
        plot_bgcolor="#c9ccd3",
        height=min(130 + 12 * len(cells), 480),
        margin={"l": 30, "r": 10, "t": 10, "b": 30},
        xaxis=ticks | {"showgrid": False, "zeroline": False, "automargin": True},
        yaxis={"title": {"text": "Judges"}, "tickvals": [], "zeroline": False},
    )


def time_course(
    table: pd.DataFrame, names: Mapping[str, str], colours: Mapping[str, str]
) -> go.Figure:
    """The share of viewings marked human-like, less those marked machine-like, over time."""
    lines = [
        go.Scatter(
            x=rows["time"].tolist(),
            y=(rows["human_like"] - rows["machine_like"]).tolist(),
            name=escape(names[str(source)]),
            mode="lines",
            line={"color": colours[str(source)], "width": 2.5},
        )
        for source, rows in table.groupby("source", sort=False)
    ]
    return chart(
        lines,
        height=320,
        showlegend=True,
        margin={"l": 70, "r": 20, "t": 30, "b": 50},
        xaxis={"title": {"text": "Seconds into the clip"}, "gridcolor": LINE},
        yaxis={"title": {"text": "Human-like less machine-like"}, "range": [-1.05, 1.05]}
        | {"tickformat": "+.0%", "gridcolor": LINE},
    )


def power_curves(
    table: pd.DataFrame, target: float, across: str = "judges", by: str = "sets"
) -> go.Figure:
    """A curve for each value of the column `by`."""
    curves = list(table.groupby(by))
    colours = sample_colorscale("Viridis", np.linspace(0.85, 0, len(curves)).tolist())
    lines = [
        go.Scatter(
            x=rows[across].tolist(),
            y=rows["power"].tolist(),
            name=f"{count} {by.removesuffix('s') if count == 1 else by}",
            line_color=colour,
        )
        for (count, rows), colour in zip(curves, colours, strict=True)
    ]
    figure = chart(
        lines,
        height=360,
        margin={"l": 70, "r": 20, "t": 30, "b": 50},
        xaxis={"title": {"text": across.title()}, "gridcolor": LINE},
        yaxis={"title": {"text": "Right verdict"}, "range": [0, 1.02], "tickformat": ".0%"},
    )
    return figure.add_hline(target, line_dash="dot", line_color="#5b6270", line_width=1, opacity=1)
