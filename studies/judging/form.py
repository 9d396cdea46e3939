"""What all types of trial ask and store."""

from datetime import datetime
from typing import Any, Literal

from django import forms
from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, Field

from studies.design.fields import PageData, scale_field
from studies.design.judging import Rating
from studies.judging.trials.base import TrialType
from studies.models import CheckResult, Judgment, Showing
from studies.notes.typed import keep_notes, read_notes

# A page unlocks just before the last frame.
WATCH_TOLERANCE_SECONDS = 1
# A smaller difference between two clocks is not taken for a step.
CLOCK_TOLERANCE_SECONDS = 1
MAX_PLAYBACK_EVENTS = 500


class Playback(BaseModel):
    """What a judge's browser reports of how a clip was watched."""

    model_config = ConfigDict(allow_inf_nan=False)

    # The share of the clip that was played at least once.
    watched: float | None = Field(None, ge=0, le=1)
    # What happened, the clip's time, and the seconds since the page opened.
    events: list[tuple[Literal["play", "pause", "seek", "stall", "end"], float, float]] = Field(
        [], max_length=MAX_PLAYBACK_EVENTS
    )


def attention_check(number: int | str) -> forms.Field:
    label = _("To show that you are reading, please choose %(number)s here.")
    return scale_field("12345", label=label % {"number": number})


class TrialForm(forms.Form):
    """A field about one clip ends its name with the clip's side, such as `rating0`."""

    # By the browser's steady clock.
    seconds_open = forms.FloatField(required=False, min_value=0, widget=forms.HiddenInput)

    def __init__(
        self, showings: list[Showing], step: TrialType, rating: Rating, now: datetime, data: Any
    ) -> None:
        super().__init__(data)
        self.trial = trial = showings[0].trial
        self.showings, self.step, self.now = showings, step, now
        self.rated = showings if step.gives() == "ratings" else []
        for showing, name in zip(self.rated, step.clip_names, strict=False):
            field = scale_field(rating.labels, label=rating.text)
            if name:
                field.widget.attrs["data-heading"] = name
            self.fields |= {f"rating{showing.side}": field, **step.ask_why(showing.side)}
        self.fields |= step.ask_among(len(showings)) | step.ask()
        if trial.instructed:
            self.fields["check"] = attention_check(trial.instructed)
        for showing in self.showings:
            self.fields[f"notes{showing.side}"] = PageData(read_notes, "[]")
            self.fields[f"playback{showing.side}"] = PageData(Playback.model_validate_json, "{}")

    @property
    def seconds_to_watch(self) -> float:
        lengths = [showing.member.video.seconds for showing in self.showings]
        return max(lengths) if self.step.layout == "side-by-side" else sum(lengths)

    def sections(self) -> list[list[tuple[forms.BoundField, Any]]]:
        sections: list[list[tuple[forms.BoundField, Any]]] = [[]]
        for field in self.visible_fields():
            if field.name in self.step.breaks:
                sections.append([])
            sections[-1].append((field, field.errors))
        return sections

    def clean(self) -> None:
        self.step.check_answers(self)
        if self.is_early:
            raise forms.ValidationError(_("Please watch to the end before you answer."))

    @property
    def is_early(self) -> bool:
        """An answer from before its trial was shown tells of the clock, and not of the judge."""
        needed = self.seconds_to_watch - WATCH_TOLERANCE_SECONDS
        return self.is_bound and -CLOCK_TOLERANCE_SECONDS <= self._seconds_shown < needed

    def save(self) -> None:
        answers, trial = self.cleaned_data, self.trial
        for showing in self.rated:
            rating, why = answers[f"rating{showing.side}"], self.step.why(answers, showing.side)
            Judgment.objects.create(showing=showing, rating=rating, **why)
        self.step.keep(self.showings, answers)
        for showing in self.showings:
            keep_notes(showing, answers[f"notes{showing.side}"])
            playback = answers[f"playback{showing.side}"]
            showing.watched, showing.playback = playback.watched, playback.events
            showing.save(update_fields=["watched", "playback", "answer"])
        if trial.instructed:
            trial.judge.checks.create(
                kind=CheckResult.Kind.ATTENTION,
                step=trial.step,
                name=f"trial {trial.number}",
                passed=answers["check"] == trial.instructed,
            )
        trial.answered_at, trial.seconds_to_answer = self.now, self._seconds_to_answer
        trial.left_at = None if self.step.feedback else self.now
        trial.save(update_fields=["answered_at", "seconds_to_answer", "left_at"])

    @property
    def _seconds_shown(self) -> float:
        return (self.now - (self.trial.shown_at or self.now)).total_seconds()

    @property
    def _seconds_to_answer(self) -> float | None:
        """Unknown if the clock has stepped back, as the page was then open for longer."""
        at_least = self.cleaned_data["seconds_open"] or 0
        if self._seconds_shown + CLOCK_TOLERANCE_SECONDS < at_least:
            return None
        return self._seconds_shown - self.seconds_to_watch
