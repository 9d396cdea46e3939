"""How large a live test must be."""

from typing import Any

from django import forms

from analysis.live.drawing import Room
from analysis.live.simulation import Setting
from studies.design.live import Live
from studies.findings.cached_results import ask
from studies.findings.live.planning import LIVE_POWER, assumed
from studies.models import Study


def _number(label: str, initial: float, most: float, help_text: str = "") -> forms.FloatField:
    return forms.FloatField(
        label=label, initial=initial, min_value=0, max_value=most, help_text=help_text
    )


class LivePowerForm(forms.Form):
    goal = forms.CharField(widget=forms.HiddenInput, initial="live")
    difference = forms.FloatField(
        label="True difference",
        initial=0,
        help_text="The agent's mean rating minus the human partners'. Negative if less human.",
    )
    arrivals = forms.FloatField(
        label="New people in a minute",
        initial=Room.arrivals,
        min_value=0.001,
        max_value=1000,
        help_text="The fewer there are, the more rounds have nobody to draw.",
    )
    group = forms.IntegerField(
        label="People in a group",
        initial=Room.group,
        min_value=1,
        max_value=1000,
        help_text="Who come at one moment: 1, or the size of a class.",
    )
    spoiling = _number(
        "Chance of spoiling a match", Setting.spoiling, 0.9, "For one person, by leaving or by lag."
    )
    quitting = _number("Share who quit after a round", Room.quitting, 0.9)
    judge_sd = _number("SD of raters", 0.8, 5)
    clip_sd = _number("SD of matches", 0.5, 5)
    judge_by_source_sd = _number("SD of a rater's view of a kind", 0.3, 5)
    player_sd = _number("SD of human partners", 0.3, 5)


def live_power(study: Study, step: Live, given: Any) -> dict[str, Any]:
    """What `console/live_power.html` takes."""
    form = LivePowerForm(given if "arrivals" in given else None)
    result = ask(study, LIVE_POWER, **form.cleaned_data) if form.is_valid() else None
    return {"form": form, "result": result, "assumed": assumed(step)}
