"""The clips of all sources of one set, side by side: put them in order, or rate each."""

from string import ascii_uppercase
from typing import Any, Literal

import pandas as pd
from django import forms
from django.utils.translation import gettext as _
from pydantic import Field

from studies.design.fields import scale_field
from studies.design.judging import MOST_CLIPS, TRIAL_TYPES, Evidence
from studies.judging.trials.base import About, OwnTable, TrialType
from studies.models import Choice, Showing


def _rows(about: About) -> pd.DataFrame:
    kinds = [name for name, kind in TRIAL_TYPES.items() if issubclass(kind, Lineup)]
    placed = Showing.objects.filter(trial__kind__in=kinds).exclude(answer={})
    table = about(placed, via="", answer="answer", reason="trial__choice__reason")
    return table.assign(place=[answer["place"] for answer in table.pop("answer")])


class Lineup(TrialType):
    clips = "all"
    breaks = (*(f"rating{side}" for side in range(1, MOST_CLIPS)), "check")
    table = OwnTable(
        "orders",
        "clip of a lineup that was put in order",
        {
            "place": ("integer", "The clip's place, from 1 for the most human-like."),
            "reason": ("string", "The judge's own words on why, about the whole order."),
        },
        after="ratings",
        rows=_rows,
    )

    asks_for: Literal["order", "ratings"] = Field(
        "order",
        title="The lineup asks for",
        description="An order gives a ranking, and ratings give the verdict too.",
    )

    def gives(self) -> Evidence:
        return "orders" if self.asks_for == "order" else "ratings"

    def in_methods(self) -> str:
        verb = "ordered by human-likeness" if self.asks_for == "order" else "rated"
        return f"{verb} the clips of one set shown side by side"

    def ask_among(self, count: int) -> dict[str, forms.Field]:
        if self.asks_for != "order":
            return {}
        between = [_("Second"), _("Third"), _("Fourth"), _("Fifth")][: count - 2]
        labels = [_("Most like a human"), *between, _("Least like a human")]
        return {
            f"place{place}": scale_field(
                ascii_uppercase[:count], label=label, widget=forms.RadioSelect({"class": "letters"})
            )
            for place, label in enumerate(labels, 1)
        }

    def ask(self) -> dict[str, forms.Field]:
        return self.ask_why() if self.asks_for == "order" else {}

    def check_answers(self, form: forms.Form) -> None:
        sides = _in_order(form.cleaned_data)
        if len(set(sides)) < len(sides):
            form.add_error(None, _("Please give each clip one place."))

    def keep(self, showings: list[Showing], given: dict[str, Any]) -> None:
        if ordered := [showings[side] for side in _in_order(given)]:
            for place, showing in enumerate(ordered, 1):
                showing.answer = {"place": place}
            Choice.objects.create(trial=ordered[0].trial, showing=ordered[0], **self.why(given))


def _in_order(given: dict[str, Any]) -> list[int]:
    """The clips' sides, the most human-like first."""
    names = (f"place{place}" for place in range(1, MOST_CLIPS + 1))
    return [given[name] - 1 for name in names if name in given]
