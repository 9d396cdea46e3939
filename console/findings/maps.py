"""Where the sources went."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from console.access import results_view
from replays.layers import EVENTS, OF_A_KIND, PAUSES, PRESENCE
from studies.findings.cached_results import ask
from studies.findings.heatmaps import HEATMAPS
from studies.models import Study

LAYERS = (PRESENCE, PAUSES, *EVENTS)
MOST_SECONDS = 86_400


class MapForm(forms.Form):
    level = forms.SlugField(required=False, max_length=16)

    def options(self) -> dict[str, Any]:
        """The valid choices that were made, so that the same map is always asked for alike."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


class HeatmapForm(MapForm):
    layer = forms.RegexField(
        f"^({'|'.join(LAYERS)}|.+{OF_A_KIND})$",
        required=False,
        max_length=200,
        strip=False,
        error_messages={"invalid": "There is no such layer."},
    )
    skill = forms.BooleanField(required=False)
    start = forms.IntegerField(
        label="From second", required=False, min_value=0, max_value=MOST_SECONDS
    )
    end = forms.IntegerField(label="To second", required=False, min_value=1, max_value=MOST_SECONDS)

    def clean_end(self) -> int | None:
        end: int | None = self.cleaned_data["end"]
        if end and end <= (self.cleaned_data.get("start") or 0):
            raise forms.ValidationError("The stretch must end after it starts.")
        return end


@results_view
def maps(request: HttpRequest, study: Study) -> HttpResponse:
    form = HeatmapForm(request.GET)
    result = ask(study, HEATMAPS, **form.options())
    context = {"study": study, "form": form, "result": result}
    return render(request, "console/maps.html", context)
