"""How well a model learned."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from analysis.figures.style import LINE, PALETTE, chart

_PREDICTORS = {"model": "The model", "reference": "reference's rule", "simple": "A simple rule"}


def figures(report: Mapping[str, Any]) -> dict[str, go.Figure]:
    """Of a training's report, by title."""
    drawn = {}
    if tested := {about: found for about, found in report["held_out"].items() if found}:
        drawn["Held-out choices predicted"] = _shares(
            {
                label: {f"Choice of {about}": found[key] for about, found in tested.items()}
                for key, label in _PREDICTORS.items()
            }
        )
    if reward := report.get("reward"):
        drawn["Learning from reward"] = _curve(reward["curve"], reward["runs"], "Mean full score")
    if gail := report.get("gail"):
        curve = _curve(gail["curve"], gail["runs"], "Discriminator's AUC")
        drawn["Adversarial imitation"] = curve.update_yaxes(range=[0, 1])
    return drawn


def completion(counts: Mapping[str, Mapping[str, int]], runs: int) -> go.Figure:
    """`counts` are by agent and then by level, each out of `runs`."""
    return _shares(
        {name: {level: n / runs for level, n in its.items()} for name, its in counts.items()}
    )


def _curve(scores: Sequence[float], runs: int, label: str) -> go.Figure:
    played = [runs * (step + 1) / len(scores) for step in range(len(scores))]
    line = go.Scatter(x=played, y=scores, mode="lines+markers", line_color=PALETTE[0])
    return chart(
        line,
        height=300,
        xaxis={"title": {"text": "Runs"}, "gridcolor": LINE, "rangemode": "tozero"},
        yaxis={"title": {"text": label}, "gridcolor": LINE},
    )


def _shares(series: Mapping[str, Mapping[str, float]]) -> go.Figure:
    bars = [
        go.Bar(
            x=list(shares),
            y=list(shares.values()),
            name=name,
            marker_color=colour,
            texttemplate="%{y:.0%}",
            hoverinfo="skip",
        )
        for (name, shares), colour in zip(series.items(), PALETTE, strict=False)
    ]
    return chart(bars, height=300, yaxis={"range": [0, 1], "tickformat": ".0%", "gridcolor": LINE})
