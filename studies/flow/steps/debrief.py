from typing import Any

from django import forms
from django.utils.crypto import get_random_string

from studies.design.steps import Debrief
from studies.flow.page import Page
from studies.judging.quality import assess
from studies.judging.tally import right_answers
from studies.live.rating import right_about_partners
from studies.models.surveys import CODE_CHARACTERS
from studies.recruiting.leaving import outcome_of, send_off


class DebriefPage(Page[Debrief]):
    """Reached only once every earlier step is committed, so a code always has its data."""

    def prepare(self) -> bool:
        participant = self.participant
        if not participant.finished_at:
            design = participant.phase_design
            shared = design.recruiter.code_for(outcome_of(participant)) or design.completion_code
            participant.completion_code = shared or get_random_string(8, CODE_CHARACTERS)
            participant.finished_at = self.now
            assess(participant)
        self.way_back = send_off(participant)
        return True

    def context(self) -> dict[str, Any]:
        context: dict[str, Any] = {"way_back": self.way_back}
        if self.step.show_results:
            context["tally"] = right_answers(self.participant)
            context["partners"] = right_about_partners(self.participant)
        return context

    def save(self, form: forms.Form) -> bool:
        return False
