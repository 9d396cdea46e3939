"""Sending an export, from the console or the API."""

from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from console.access import researcher
from replays.streaming import Chunks
from studies.export.building import exports_of
from studies.findings.cached_results import Result
from studies.models import Derived, LogEntry, Study


def find_export(study: Study, export_id: int) -> Result:
    for each in exports_of(study):
        if each.row.pk == export_id:
            return each
    raise Http404


def send_export(
    request: HttpRequest, study: Study, export: Derived, how: str = ""
) -> HttpResponseBase:
    """The download is logged, with `how` after the file's name."""
    if not export.file:
        raise Http404
    options = export.options
    marks = "-pilot" * study.viewed_as_pilot + "-open" * options.get("for_sharing", False)
    ending, kind = ("html", "text/html") if options.get("report") else ("zip", "application/zip")
    at = options.get("at") or f"{export.made_at:%Y-%m-%d-%H%M%S}"
    name = f"{study.slug}{marks}-{at}.{ending}"
    content = Chunks(export.file, 0, export.content["size"])
    study.log.create(user=researcher(request), action=LogEntry.Action.EXPORTED, detail=name + how)
    headers = {
        "Content-Disposition": content_disposition_header(True, name),
        "Content-Length": export.content["size"],
    }
    return StreamingHttpResponse(content, content_type=kind, headers=headers)
