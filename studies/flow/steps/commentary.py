from typing import Any

from django import forms
from django.urls import reverse

from replays.models import Run
from replays.runs import for_browser
from studies.design.fields import PageData
from studies.design.steps import Commentary
from studies.flow.page import Page
from studies.models import Round
from studies.notes.typed import keep_notes, read_notes, typed_notes

# With either, a replay would not show the whole of what the player saw.
NOT_WHOLE = {Run.Flag.RELOADED, Run.Flag.UNVERIFIED}


class CommentaryForm(forms.Form):
    notes0 = PageData(read_notes, "[]")


class CommentaryPage(Page[Commentary]):
    def prepare(self) -> bool:
        scored = self.participant.rounds.filter(purpose=Round.Purpose.SCORED, run__match_seat=None)
        for round in scored.exclude(run__state=Run.State.OPEN).select_related("run").reverse():
            if NOT_WHOLE.isdisjoint(round.run.flags):
                self.round = round
                return True
        return False

    @property
    def part(self) -> str:
        return str(self.round.run_id)

    def context(self) -> dict[str, Any]:
        run = self.round.run
        return {
            "run_id": run.pk,
            "game": for_browser(run) | {"keys": run.keys},
            "clip": {
                "side": 0,
                "notes": typed_notes(self.round),
                "notes_url": reverse("run-notes", args=[run.pk]),
            },
            "speaks": self.step.think_aloud == "spoken" and self.participant.allows_audio,
        }

    def form(self, data: Any = None) -> forms.Form:
        return CommentaryForm(data)

    def save(self, form: forms.Form) -> bool:
        keep_notes(self.round, form.cleaned_data["notes0"])
        return True
