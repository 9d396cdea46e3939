"""What someone is asked about their partner, and how often they were right."""

from datetime import datetime
from typing import Any

from django import forms

from replays.models import HUMAN
from studies.design.fields import scale_field
from studies.design.live import Live
from studies.design.reasons import ask_why, why
from studies.models import Participant, PartnerRating, Seat


class PartnerForm(forms.Form):
    def __init__(self, step: Live, data: Any = None) -> None:
        super().__init__(data)
        self._step = step
        self.fields["rating"] = scale_field(step.rating.labels, label=step.rating.text)
        self.fields |= ask_why(step)

    def save(self, seat: Seat, now: datetime) -> None:
        given = self.cleaned_data
        answers = why(self._step, given)
        PartnerRating.objects.create(seat=seat, rating=given["rating"], answered_at=now, **answers)


def right_about_partners(participant: Participant) -> dict[str, int] | None:
    """A rating in the middle of the scale is neither right nor wrong."""
    if not (step := participant.phase_design.live):
        return None
    middle = (len(step.rating.labels) + 1) / 2
    rated = PartnerRating.objects.filter(seat__participant=participant)
    if participant.study.demo:
        # Of the others they were told.
        rated = rated.filter(seat__match__randomised=True)
    right = [
        (rating > middle) == (source == HUMAN)
        for rating, source in rated.values_list("rating", "seat__partner_source")
        if rating != middle
    ]
    return {"right": sum(right), "of": len(right)} if right else None
