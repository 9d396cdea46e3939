"""A phase's outside questionnaires: their ways back, and which of their rows are to go."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from console.access import study_view
from console.running.recruiting import LOOPBACK
from studies.design.survey import Survey
from studies.design.translations import names_of
from studies.models import Phase, Study
from studies.surveys.codes import code_of, return_path
from studies.surveys.matching import match
from studies.surveys.tallies import Tally, current_tallies


@study_view
def surveys(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    phase = get_object_or_404(study.phases, kind=kind)
    context = {
        "study": study,
        "phase": phase,
        "surveys": [_card(request, phase, each) for each in current_tallies(phase, timezone.now())],
        "withdrawals": phase.withdrawals.count(),
        "is_local": urlsplit(request.build_absolute_uri()).hostname in LOOPBACK,
    }
    return render(request, "console/surveys.html", context)


def _card(request: HttpRequest, phase: Phase, tally: Tally) -> dict[str, Any]:
    step = tally.step
    is_asked = request.POST.get("step") == step.name
    return {
        "step": step,
        "tally": tally,
        "examples": _examples(step, phase.study.design.languages),
        "way_back": request.build_absolute_uri(return_path(phase, step)),
        "code": code_of(phase, step),
        "matching": match(phase, step.name, request.POST.get("keys", "")) if is_asked else None,
    }


def _examples(step: Survey, offered: Iterable[str]) -> list[tuple[list[str], str]]:
    """A link for each address in use, with the languages that lead to it."""
    by_address: dict[str, list[str]] = {}
    for language in offered:
        by_address.setdefault(step.address_in(language), []).append(language)
    return [
        (names_of(languages), step.link("KEY", "CONDITION", languages[0]))
        for languages in by_address.values()
    ]
