"""What an owner chooses for a draft, and what is proposed to them."""

import re
from html import escape, unescape

from django.utils.html import strip_tags
from pydantic import BaseModel

from studies.design.phases import PhaseDesign
from studies.design.playing import Playing
from studies.media.markdown import as_html
from studies.models import Study

DEVICES = {"desktop": "Computer", "tablet": "Tablet", "mobile": "Phone"}
END_OF_A_BLOCK = re.compile(r"</(?:p|li|h\d)>|<br\s*/?>", re.IGNORECASE)
WORDS_TO_PROPOSE = 15


class Choices(BaseModel):
    """Money is in cents."""

    project: str
    title: str
    description: str
    minutes: int
    reward: int
    # Unless the quota says.
    places: int
    devices: list[str]
    # Whether players and judges are to be different people.
    roles_apart: bool = True
    # Prolific's ids of more studies whose participants are not invited.
    keep_out: list[str] = []
    # Without a reward, those who are screened out are asked to return their submission.
    screen_out_reward: int | None = None
    screen_out_slots: int | None = None


def proposed_description(study: Study) -> str:
    """The opening of the consent text, so it tells nothing that participants may not know."""
    taken: list[str] = []
    for paragraph in as_text(as_html(study.design.consent.text, None)).split("\n\n"):
        if len(" ".join(taken).split()) < WORDS_TO_PROPOSE and study.mask(paragraph) == paragraph:
            taken.append(paragraph)
    return "\n\n".join(taken)


def proposed_devices(design: PhaseDesign) -> list[str]:
    """Prolific cannot ask for a keyboard, and a run by touch is easy to tell from an agent's."""
    plays = any(isinstance(step, Playing) for step in design.steps)
    return ["desktop"] if plays else list(DEVICES)


def peripherals(design: PhaseDesign) -> list[str]:
    return ["microphone"] if design.records_speech else []


def as_paragraphs(text: str) -> str:
    """Prolific takes a description as HTML."""
    return "".join(f"<p>{escape(each)}</p>" for each in _paragraphs(text))


def as_text(html: str) -> str:
    return "\n\n".join(_paragraphs(unescape(strip_tags(END_OF_A_BLOCK.sub("\n\n", html)))))


def _paragraphs(text: str) -> list[str]:
    return [" ".join(each.split()) for each in re.split(r"\n\s*\n", text) if each.strip()]
