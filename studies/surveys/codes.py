"""The code that a questionnaire gives out at its end, in a return address or for typing."""

import unicodedata
from datetime import UTC
from hashlib import sha256

from django.urls import reverse
from django.utils.crypto import constant_time_compare

from studies.design.survey import Survey
from studies.models import Phase
from studies.models.surveys import CODE_CHARACTERS

LENGTH = 6


def code_of(phase: Phase, step: Survey) -> str:
    """It is pasted into another site, so it outlasts amendments, a restore and a new secret key."""
    created = phase.study.created_at.astimezone(UTC)
    digest = sha256(f"{created:%Y%m%d%H%M%S%f} {phase.kind} {step.name}".encode()).digest()
    return "".join(CODE_CHARACTERS[byte % len(CODE_CHARACTERS)] for byte in digest[:LENGTH])


def is_code_of(phase: Phase, step: Survey, given: str) -> bool:
    """In any letter case or width, and with any spaces or punctuation."""
    plain = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", given))).upper()
    return constant_time_compare(plain, code_of(phase, step))


def return_path(phase: Phase, step: Survey) -> str:
    return reverse("survey-return", args=[phase.study.slug, phase.kind, code_of(phase, step)])
