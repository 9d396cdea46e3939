"""Which listing a page is about."""

from django.http import HttpRequest
from django.urls import reverse

from studies.models import Phase


def is_of_pilot(request: HttpRequest, phase: Phase) -> bool:
    """`?pilot` or `?main` says. Without either, it is the pilot while one runs."""
    if "main" in request.GET:
        return False
    return "pilot" in request.GET or phase.state == Phase.State.PILOT


def address(route: str, phase: Phase, pilot: bool) -> str:
    path = reverse(f"console:{route}", args=[phase.study.slug, phase.kind])
    return f"{path}?{'pilot' if pilot else 'main'}"
