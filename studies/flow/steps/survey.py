from typing import Any

from django import forms
from django.urls import reverse
from django.utils.translation import gettext as _

from studies.design.survey import Survey
from studies.flow.page import Page
from studies.languages.choice import page_language
from studies.models.surveys import Handover
from studies.surveys.codes import is_code_of
from studies.surveys.handovers import has_opened, take_back


class ReturnForm(forms.Form):
    code = forms.CharField(required=False, max_length=100)
    skip = forms.BooleanField(required=False)


class SurveyPage(Page[Survey]):
    """Takes a typed code, or lets someone go on without. `studies.flow.surveys` has the links."""

    def context(self) -> dict[str, Any]:
        phase = self.participant.phase
        return {
            "link": reverse("survey", args=[phase.study.slug, phase.kind, self.step.name]),
            "site": self.step.site_in(page_language()),
            "has_opened": has_opened(self.participant, self.step),
        }

    def form(self, data: Any = None) -> forms.Form:
        return ReturnForm(data)

    def save(self, form: forms.Form) -> bool:
        participant, skips = self.participant, form.cleaned_data["skip"]
        # A script must not put made-up rows among the researchers' answers, so it never goes.
        if not (has_opened(participant, self.step) or (skips and participant.simulated)):
            form.add_error(None, _("Please open the questionnaire first."))
        elif not (skips or is_code_of(participant.phase, self.step, form.cleaned_data["code"])):
            form.add_error("code", _("That is not the code from the end of the questionnaire."))
        else:
            outcome = Handover.Outcome.SKIPPED if skips else Handover.Outcome.CODE
            take_back(participant, self.step, outcome, self.now)
        return not form.errors
