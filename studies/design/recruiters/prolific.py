from collections.abc import Iterator
from typing import ClassVar

from django.utils.translation import gettext_lazy as _

from studies.design.recruiters.base import Address, Codes, Recruiter, Unused
from studies.design.steps import Questionnaire

SUBMISSIONS = "https://app.prolific.com/submissions"
IN_LINK = ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")


class Prolific(Recruiter):
    redirect: Unused[Address | None] = None
    redirect_screened_out: Unused[Address | None] = None
    redirect_unfinished: Unused[Address | None] = None
    codes: Codes = Codes()

    label = "Prolific"
    id_parameter = "PROLIFIC_PID"
    session_parameter = "SESSION_ID"
    listing_parameter = "STUDY_ID"
    query: ClassVar[str] = "?" + "&".join(f"{name}={{{{%{name}%}}}}" for name in IN_LINK)
    home: ClassVar[str] = SUBMISSIONS
    replaces_dropouts = True
    button = _("Return to Prolific")
    must_return = _(
        "Please return your submission on Prolific. That does not count against you, "
        "and it frees your place."
    )
    may_return = _(
        "If you cannot do that, please return your submission on Prolific. "
        "That does not count against you."
    )

    def normalised(self, name: str) -> str:
        """Its ids are hexadecimal."""
        return name.lower()

    def way_back(self, outcome: str, name: str = "", code: str = "") -> str:
        given = self.code_for(outcome)
        return f"{SUBMISSIONS}/complete?cc={given}" if given else SUBMISSIONS

    def problems(self) -> Iterator[str]:
        if not self.codes.completed:
            yield (
                "Prolific's code for a completed study is missing. Make the draft on Prolific "
                "from here, which generates every code, or enter your own in the design."
            )
        for outcome, code in self.codes:
            if code and outcome != "completed" and code == self.codes.completed:
                ending = outcome.replace("_", " ")
                yield f"The code for {ending} is the one for completing, and would claim pay."

    def doubts(self, questionnaires: list[Questionnaire]) -> Iterator[str]:
        ends = endings(questionnaires) if self.codes.completed else []
        if uncoded := ", ".join(end.replace("_", " ") for end in ends if not self.code_for(end)):
            advice = "These people are asked to return their submission by hand."
            yield f"There is no code for: {uncoded}. {advice}"
        for step in _comprehension_checks(questionnaires):
            if step.tries == 1:
                yield f"Prolific asks for two tries at comprehension. “{step.name}” gives one."


def endings(questionnaires: list[Questionnaire]) -> list[str]:
    """The ways in which someone may leave without finishing. Each should have a code."""
    screens = any(question.screens for step in questionnaires for question in step.questions)
    ends = ["no_consent", "incompatible_device", "no_place"] + ["screened_out"] * screens
    return ends + ["failed_comprehension"] * bool(_comprehension_checks(questionnaires))


def _comprehension_checks(questionnaires: list[Questionnaire]) -> list[Questionnaire]:
    return [s for s in questionnaires if any(q.type == "comprehension" for q in s.questions)]
