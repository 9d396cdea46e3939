"""A study that begins with an outside questionnaire, and trips to it."""

from studies.surveys.codes import code_of, return_path
from tests.support.studies import make_study

ADDRESS = "https://survey.example/form/SV_1"
FIRST = "    - type: questionnaire"


def surveying(*changes, address=ADDRESS, more="", **options):
    step = f'    - {{type: survey, address: "{address}", {more}}}\n'
    return make_study((FIRST, step + FIRST), *changes, **options)


def leave(visitor):
    """Presses the link, and gives the redirect."""
    return visitor.client.get(visitor.soup.select_one("#survey")["href"])


def code_for(visitor, at=0):
    return code_of(visitor.phase, visitor.phase.design.surveys[at])


def return_address(visitor, at=0):
    return return_path(visitor.phase, visitor.phase.design.surveys[at])


def come_back(visitor, at=0):
    visitor.url = return_address(visitor, at)
    return visitor.reload()
