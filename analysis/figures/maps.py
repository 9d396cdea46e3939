"""Grids drawn over a picture of their level, which is given as a data URI."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from analysis.figures.style import LAYOUT
from analysis.heatmaps import Grid, Size
from analysis.suspicion import REACH

_INK = LAYOUT["font"]["color"]
_LEGEND_PIXELS, _LINE_PIXELS = 56, 18
_LONGEST_NAME = 34
# A share of the scale's end, and the opacity there.
_RAMP = ((0, 0), (0.2, 0.5), (1, 1))


def ceiling_of(grids: Iterable[Grid]) -> float:
    """The end of a scale that all of them share. The few hottest squares lie beyond it."""
    values = np.abs(np.concatenate([grid[grid != 0] for grid in grids]))
    return float(np.quantile(values, 0.97)) if len(values) else 1.0


def aspect_of(size: Size, of_a_difference: bool = False) -> str:
    """For CSS, with room for the legend. A tall level is not allowed to fill the screen."""
    legend = 0.19 if of_a_difference else 0.11
    return f"{size[0]} / {min(size[1], size[0]) + size[0] * legend:.2f}"


def captioned(figure: go.Figure, title: str, *about: str) -> str:
    """As JSON, with the lines that head a download of it. A page has its own text for them."""
    return str(figure.update_layout(meta={"title": title, "about": about}).to_json())


def heatmap(grid: Grid, picture: str, colour: str, ceiling: float, unit: str) -> go.Figure:
    scale = [(at, _tint(colour, opacity)) for at, opacity in _RAMP]
    return _over_level(grid, picture, unit, zmin=0, zmax=ceiling, colorscale=scale)


def difference(
    grid: Grid,
    picture: str,
    colours: tuple[str, str],
    names: tuple[str, str],
    ceiling: float,
    unit: str,
) -> go.Figure:
    """Above 0 in the colour of the first name, and below it in that of the second."""
    above = [(0.5 + at / 2, _tint(colours[0], opacity)) for at, opacity in _RAMP]
    below = [(0.5 - at / 2, _tint(colours[1], opacity)) for at, opacity in reversed(_RAMP)]
    scale = {"zmin": -ceiling, "zmax": ceiling, "colorscale": below + above}
    # A line for each name, so that neither runs out of a narrow figure.
    first, second = (escape(_shortened(name)) for name in names)
    legend = f"{escape(unit)}<br>← more of {second}<br>more of {first} →"
    figure = _over_level(grid, picture, unit, **scale).update_traces(colorbar_title_text=legend)
    return figure.update_layout(margin_b=_LEGEND_PIXELS + 2 * _LINE_PIXELS)


def suspicion(ratio: Grid, picture: str, places: Sequence[tuple[int, int]]) -> go.Figure:
    """With the hot places framed and numbered. Its colours are no source's."""
    scale = [(0, _tint("#B45AE0", 0)), (0.4, _tint("#9A3CCB", 0.55)), (1, _tint("#4B0A78", 0.9))]
    most = max(float(ratio.max()), 2)
    unit = "times the marks expected"
    figure = _over_level(ratio, picture, unit, zmin=1, zmax=most, colorscale=scale)
    for number, (x, y) in enumerate(places, 1):
        frame = {"x0": x - REACH, "y0": y - REACH, "x1": x + REACH + 1, "y1": y + REACH + 1}
        figure.add_shape(type="rect", **frame, line={"color": _INK, "width": 1})
        figure.add_annotation(
            x=max(x - REACH, 0),
            y=max(y - REACH, 0),
            text=str(number),
            xanchor="left",
            yanchor="top",
            showarrow=False,
            bgcolor=_INK,
            font={"color": "#fff"},
        )
    return figure


def _over_level(grid: Grid, picture: str, unit: str, **colouring: Any) -> go.Figure:
    height, width = grid.shape
    unit = escape(unit)
    legend = {"orientation": "h", "y": 0, "yanchor": "top", "thickness": 9, "len": 0.7, "ypad": 4}
    layer = go.Heatmap(
        z=grid.round(4).tolist(),
        x0=0.5,
        y0=0.5,
        zsmooth="best",
        colorbar=legend | {"outlinewidth": 0, "title": {"text": unit, "side": "bottom"}},
        hovertemplate=f"%{{z:.2~r}} {unit}<extra></extra>",
        **colouring,
    )
    underlay = {"source": picture, "xref": "x", "yref": "y", "x": 0, "y": 0, "layer": "below"}
    axis = {"visible": False, "fixedrange": True, "constrain": "domain"}
    return go.Figure(layer).update_layout(
        **LAYOUT,
        margin={"l": 0, "r": 0, "t": 0, "b": _LEGEND_PIXELS},
        images=[{**underlay, "sizex": width, "sizey": height, "sizing": "stretch", "opacity": 0.4}],
        xaxis=axis | {"range": [0, width]},
        yaxis=axis | {"range": [height, 0], "scaleanchor": "x"},
    )


def _shortened(name: str) -> str:
    """In the middle, as the names of an agent's variants differ at their ends."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def _tint(colour: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*hex_to_rgb(colour), opacity)
