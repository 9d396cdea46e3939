from functools import cached_property
from typing import Any

from django import forms
from django.urls import reverse
from django.utils.translation import gettext as _

from replays.models import HUMAN
from studies.design.judging import Rating
from studies.flow.page import Page
from studies.flow.queries import Ahead, note_shown, trial_ahead, trial_sequence
from studies.judging.assignment import assign_trials
from studies.judging.form import TrialForm
from studies.judging.replacement import fill, give_up
from studies.judging.trials.base import TrialType
from studies.models import Choice, Judgment, Trial
from studies.notes.typed import typed_notes


class JudgePage(Page[TrialType]):
    # None while there are no clips to judge yet.
    trial: Trial | None = None

    def prepare(self) -> bool:
        judge, step = self.participant, self.step
        while True:
            vars(self).pop("_sequence", None)
            # A page that is shown needs the sequence anyway, and a newcomer's is empty.
            may_have_trials = self.answering or self._sequence
            ahead = (
                trial_ahead(judge, step.name, len(self._clip_names)) if may_have_trials else None
            )
            if (vacancy := self._vacancy_before(ahead.trial if ahead else None)) is not None:
                fill(judge, step, vacancy, self.now)
            elif ahead and self._can_show(ahead):
                return True
            elif ahead:
                give_up(ahead.trial, self.now)
            elif self._sequence:
                return False
            elif not (assigned := assign_trials(judge, step, self.now)):
                return assigned is None

    def _vacancy_before(self, trial: Trial | None) -> int | None:
        if trial and trial.shown_at:
            return None
        due = next((number for number, is_left, _has_answer in self._sequence if not is_left), None)
        return None if trial and trial.number == due else due

    def _can_show(self, ahead: Ahead) -> bool:
        trial, showings, following = ahead
        trial.judge = self.participant
        # An answer still counts if the file was lost after it had been watched.
        watched = self.answering and trial.shown_at
        if trial.awaits_an_answer and any(s.dropped or (s.lost and not watched) for s in showings):
            return False
        self.trial, self.showings, self.following = trial, showings, following
        if not trial.shown_at:
            note_shown(trial, self.now)
        return True

    @cached_property
    def _sequence(self) -> list[tuple[int, bool, bool]]:
        return trial_sequence(self.participant, self.step.name)

    @property
    def _numbers(self) -> list[int]:
        """Trials that were given up leave a gap."""
        return [
            number for number, is_left, has_answer in self._sequence if has_answer or not is_left
        ]

    @cached_property
    def _clip_names(self) -> list[str]:
        return self.step.clip_names

    @property
    def template(self) -> str:
        if not self.trial:
            return "participant/steps/waiting.html"
        return "participant/trials/feedback.html" if self.trial.answered_at else self.step.template

    @property
    def part(self) -> str:
        """By id, as a trial whose clip is withdrawn is replaced under the same number."""
        return f"{self.trial.pk}/{bool(self.trial.answered_at):d}" if self.trial else ""

    @property
    def share_done(self) -> float:
        return self._numbers.index(self.trial.number) / len(self._numbers) if self.trial else 0

    def context(self) -> dict[str, Any]:
        """Plain values only, so that no template can reach a source."""
        if not (trial := self.trial):
            return {}
        showings = self.showings
        context = {
            "number": self._numbers.index(trial.number) + 1,
            "count": len(self._numbers),
            "clips": [
                {
                    "id": showing.pk,
                    "side": showing.side,
                    "name": self._clip_names[showing.side],
                    "seconds": showing.member.video.seconds,
                    "notes": typed_notes(showing) if trial.shown_at != self.now else [],
                    "notes_url": reverse("notes", args=[showing.pk]),
                }
                for showing in showings
            ],
            "whom_to_judge": self.participant.version.design.whom_to_judge,
            "next_clips": self.following,
            "speaks": self.step.think_aloud == "spoken" and self.participant.allows_audio,
        }
        # Only a practice trial with feedback stays on show after its answer.
        if trial.answered_at:
            were_human = [showing.member.source == HUMAN for showing in showings]
            context["were_human"] = were_human
            context["simulated"] = any(showing.member.clip_set.simulated for showing in showings)
            context["said"] = self._said(trial)
        return context

    def _said(self, trial: Trial) -> list[str]:
        """The judge's answer as the form worded it: ratings, the clip chosen, or an order."""
        names = self._clip_names
        if self.step.gives() == "orders":
            ordered = sorted(self.showings, key=lambda showing: showing.answer["place"])
            return [names[showing.side] for showing in ordered]
        rated = Judgment.objects.filter(showing__trial=trial).order_by("showing__side")
        chosen = Choice.objects.filter(trial=trial).values_list("showing__side", flat=True)
        labels = [self._rating.labels[judgment.rating - 1] for judgment in rated]
        return labels + [_("I cannot tell") if side is None else names[side] for side in chosen]

    @property
    def _rating(self) -> Rating:
        judging = self.participant.version.design.judge
        assert judging
        return judging.rating

    def form(self, data: Any = None) -> forms.Form:
        if not self.trial or self.trial.answered_at:
            return forms.Form(data)
        return TrialForm(self.showings, self.step, self._rating, self.now, data)

    def save(self, form: forms.Form) -> bool:
        if isinstance(form, TrialForm):
            form.save()
        elif self.trial:
            self.trial.left_at = self.now
            self.trial.save(update_fields=["left_at"])
        return False
