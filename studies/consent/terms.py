"""What a consent page says. A participant's version and language give it back exactly."""

from typing import NamedTuple

from studies.design.schema import Design
from studies.languages.choice import language_of
from studies.languages.wording import wording_of
from studies.models import Participant


class Terms(NamedTuple):
    text: str
    # The study's first, where the text lacks the translation that was asked for.
    language: str
    minimum_age: int
    asks_for_audio: bool
    asks_to_share: bool
    asks_to_reuse: bool
    has_partners: bool
    # Those of the phase's outside questionnaires.
    survey_sites: list[str]
    retention_days: int | None
    minutes: int | None
    ethics: str | None


def terms_of(design: Design, kind: str, language: str) -> Terms:
    consent, phase = design.consent, design.phases[kind]
    translated = wording_of(design, language).get(consent.text)
    return Terms(
        text=translated or consent.text,
        language=language if translated else design.languages[0],
        minimum_age=consent.minimum_age,
        asks_for_audio=phase.records_speech,
        asks_to_share=consent.ask_to_share,
        asks_to_reuse=consent.ask_to_reuse and kind == "play",
        has_partners=bool(phase.live),
        survey_sites=sorted({step.site_in(language) for step in phase.surveys}),
        retention_days=consent.retention_days,
        minutes=phase.minutes,
        ethics=design.ethics,
    )


def agreed_by(participant: Participant) -> Terms:
    return terms_of(participant.version.design, participant.phase.kind, language_of(participant))
