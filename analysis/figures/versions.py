"""An agent's versions, each against the humans of its own study."""

import plotly.graph_objects as go

from analysis.figures.ratings import differences
from analysis.summary import Summary


def version_differences(rows: Summary, unit: str, most: float) -> go.Figure:
    """As `differences`, but each row brings its own `margin` and `colour`."""
    figure = differences(rows, 0, {name: row["colour"] for name, row in rows.items()}, unit, most)
    for index, row in enumerate(rows.values()):
        edges = {"x0": -row["margin"], "x1": row["margin"], "y0": index - 0.5, "y1": index + 0.5}
        figure.add_shape(type="rect", fillcolor="#dff3ea", line_width=0, layer="below", **edges)
    return figure
