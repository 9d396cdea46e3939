"""A phase's page for Prolific."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from console.access import study_view
from console.prolific.access import is_of_pilot
from studies.models import Study


@study_view
def page(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    phase = get_object_or_404(study.phases, kind=kind)
    pilot = is_of_pilot(request, phase)
    listing = phase.listings.filter(pilot=pilot).first()
    context = {"study": study, "phase": phase, "pilot": pilot, "listing": listing}
    return render(request, "console/prolific/page.html", context)
