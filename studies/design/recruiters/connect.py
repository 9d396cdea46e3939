"""CloudResearch Connect, which adds its parameters to the link and takes people back by address."""

import re
from collections.abc import Iterator
from typing import ClassVar
from urllib.parse import urlsplit

from django.utils.translation import gettext_lazy as _

from studies.design.base import Address
from studies.design.recruiters.base import Recruiter, Unused
from studies.design.steps import Questionnaire

HOST = "connect.cloudresearch.com"
CODE_IN_ADDRESS = re.compile(r"/project/([A-Za-z0-9]{1,40})/complete")


class Connect(Recruiter):
    redirect_unfinished: Unused[Address | None] = None

    label = "CloudResearch Connect"
    id_parameter = "participantId"
    session_parameter = "assignmentId"
    query: ClassVar[str] = ""
    home: ClassVar[str] = f"https://{HOST}/participant/dashboard"
    replaces_dropouts = True
    button = _("Return to Connect")
    must_return = _("Please return this project on Connect. That frees your place.")
    may_return = _("If you cannot do that, please return this project on Connect.")

    @property
    def pays_screen_outs(self) -> bool:
        return bool(self.redirect_screened_out)

    def code_for(self, outcome: str) -> str:
        """So that the last page shows Connect's own code, and not one that it would refuse."""
        found = CODE_IN_ADDRESS.search(self._exit_for(outcome) or "")
        return found[1] if found else ""

    def way_back(self, outcome: str, name: str = "", code: str = "") -> str | None:
        return super().way_back(outcome, name, code) if self._exit_for(outcome) else self.home

    def _exit_for(self, outcome: str) -> str | None:
        return {"completed": self.redirect, "screened_out": self.redirect_screened_out}.get(outcome)

    def problems(self) -> Iterator[str]:
        if not self.redirect:
            yield "Connect's redirect URL for a completed project is missing."
        elif _plain(self.redirect) == _plain(self.redirect_screened_out or ""):
            yield "The address for a screen-out is the one for completing, and would claim pay."

    def doubts(self, questionnaires: list[Questionnaire]) -> Iterator[str]:
        yield from super().doubts(questionnaires)
        screens = any(question.screens for step in questionnaires for question in step.questions)
        if screens and not self.redirect_screened_out:
            yield (
                "Those who are screened out have no exit, so they are asked to return the project "
                "unpaid. Connect expects them to get a partial payment, by a redirect of their own."
            )
        exits = filter(None, (self.redirect, self.redirect_screened_out))
        if others := sorted({str(urlsplit(address).hostname) for address in exits} - {HOST}):
            yield f"A return address leads to {' and '.join(others)}, and not to {HOST}."


def _plain(address: str) -> str:
    return address.lower().partition("://")[2].rstrip("/")
