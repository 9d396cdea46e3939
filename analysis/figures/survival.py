"""How long each source lasts."""

from collections.abc import Mapping
from html import escape

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from analysis.figures.style import LINE, PALETTE, chart
from analysis.summary import Summary


def survival_curves(
    curves: Mapping[str, Summary], names: Mapping[str, str], colours: Mapping[str, str]
) -> go.Figure:
    """Each source's steps over its band. A click on the legend hides both."""
    bands, lines = [], []
    # So that many bands on top of each other do not hide the lines.
    opacity = min(0.35 / len(curves), 0.15)
    for index, (source, curve) in enumerate(curves.items()):
        band, colour = curve["band"], colours[source]
        outline = [(time, high) for time, _, high in band] + [each[:2] for each in band[::-1]]
        bands.append(
            go.Scatter(
                x=[time for time, _ in outline],
                y=[share for _, share in outline],
                mode="none",
                fill="toself",
                fillcolor="rgba({}, {}, {}, {:.3f})".format(*hex_to_rgb(colour), opacity),
                hoverinfo="skip",
                legendgroup=str(index),
                showlegend=False,
            )
        )
        # Past the palette's end, colours come again.
        dash = "dot" if index >= len(PALETTE) else "solid"
        lines.append(
            go.Scatter(
                x=curve["times"],
                y=curve["survival"],
                name=escape(names[source]),
                mode="lines",
                line={"color": colour, "width": 2.5, "shape": "hv", "dash": dash},
                hovertemplate="%{y:.0%} after %{x:.1f} s",
                legendgroup=str(index),
            )
        )
    figure = chart(
        [*bands, *lines],
        height=380,
        showlegend=True,
        margin={"l": 70, "r": 20, "t": 30, "b": 50},
        xaxis={"title": {"text": "Seconds into the clip"}, "gridcolor": LINE, "zeroline": False},
        yaxis={"title": {"text": "Not yet marked as a machine"}, "range": [-0.02, 1.02]}
        | {"tickformat": ".0%", "dtick": 0.25, "gridcolor": LINE, "zeroline": False},
    )
    return figure.add_hline(0.5, line_dash="dot", line_color="#5b6270", line_width=1, opacity=1)
