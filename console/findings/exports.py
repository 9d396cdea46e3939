"""Building, downloading and deleting a study's data packages and reports."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from console.access import results_view
from console.findings.downloads import find_export, send_export
from studies.export.building import EXPORT, OPTIONS, exports_of
from studies.findings.cached_results import ask
from studies.models import Study


@results_view
def exports(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method != "POST":
        return render(
            request, "console/exports.html", {"study": study, "exports": exports_of(study)}
        )
    wanted = ["report"] if "report" in request.POST else OPTIONS
    options = {name: name in request.POST for name in wanted}
    # The time keeps it apart from earlier exports, and makes one of a double click.
    ask(study, EXPORT, at=f"{timezone.now():%Y-%m-%d-%H%M%S}", **options)
    return _back(study)


@results_view
def download(request: HttpRequest, study: Study, export_id: int) -> HttpResponseBase:
    return send_export(request, study, find_export(study, export_id).row)


@require_POST
@results_view
def delete(request: HttpRequest, study: Study, export_id: int) -> HttpResponse:
    export = find_export(study, export_id)
    export.row.delete()
    if export.job:
        export.job.delete()
    return _back(study)


def _back(study: Study) -> HttpResponse:
    page = reverse("console:exports", args=[study.slug])
    return redirect(page + "?pilot" * study.viewed_as_pilot)
