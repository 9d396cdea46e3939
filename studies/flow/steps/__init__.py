"""One module and one template for each type of step."""

from typing import Any

from studies.flow.page import Page
from studies.flow.steps.commentary import CommentaryPage
from studies.flow.steps.debrief import DebriefPage
from studies.flow.steps.judge import JudgePage
from studies.flow.steps.live import LivePage
from studies.flow.steps.microphone import MicrophonePage
from studies.flow.steps.play import PlayPage
from studies.flow.steps.questionnaire import QuestionnairePage
from studies.flow.steps.survey import SurveyPage
from studies.flow.steps.tutorial import TutorialPage

PAGES: dict[str, type[Page[Any]]] = {
    "instructions": Page,
    "questionnaire": QuestionnairePage,
    "survey": SurveyPage,
    "tutorial": TutorialPage,
    "microphone": MicrophonePage,
    "play": PlayPage,
    "live": LivePage,
    "commentary": CommentaryPage,
    "judge": JudgePage,
    "debrief": DebriefPage,
}
