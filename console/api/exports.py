"""Downloading the current data package, and the exports that were built in the console."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.http import Http404, HttpRequest, HttpResponseBase
from django.urls import reverse
from ninja import Query, Router, Schema
from pydantic import Field

from console.api.access import Pilot, unhidden_study_for, with_the_token
from console.api.polling import MadeSince, Pending, latest, pending
from console.api.problems import Refusal, problems
from console.findings.downloads import find_export, send_export
from jobs.models import Job
from studies.export.building import OPTIONS, PACKAGE, exports_of
from studies.findings.cached_results import Result
from studies.models import Study

router = Router(tags=["Exports"])

ForSharing = Annotated[bool, Query(description="Only those who agreed to open sharing.")]
BEFORE_A_FILE = {202: Pending} | problems("forbidden", "hidden", "not-found", "failed", "invalid")


class Export(Schema):
    id: int
    kind: Literal["package", "report"]
    state: Literal["ready", "building", "failed"]
    made_at: datetime | None
    size: int | None = Field(description="In bytes.")
    with_clips: bool
    with_audio: bool
    for_sharing: bool
    url: str = Field(description="Where to download it.")


def _a_file(*kinds: str) -> dict[str, Any]:
    content = {kind: {"schema": {"type": "string", "format": "binary"}} for kind in kinds}
    return {"responses": {200: {"description": "The file.", "content": content}}}


@router.get(
    "/studies/{slug}/package",
    response=BEFORE_A_FILE,
    openapi_extra=_a_file("application/zip"),
    url_name="package",
)
def download_package(
    request: HttpRequest,
    slug: str,
    pilot: Pilot = False,
    for_sharing: ForSharing = False,
    made_since: MadeSince = None,
) -> HttpResponseBase:
    """The data as they are now, without clips or audio. The download is logged."""
    study = unhidden_study_for(request, slug, "download", pilot)
    # A slip in `for_sharing` must not give everyone's data to a script that publishes it.
    if unknown := request.GET.keys() - {"pilot", "for_sharing", "made_since"}:
        raise Refusal("invalid", f"There is no parameter {min(unknown)[:40]}.")
    while not (package := latest(study, PACKAGE, made_since, for_sharing=for_sharing)).job:
        try:
            return send_export(request, study, package.row, with_the_token(request))
        except Http404:
            # The storage has lost it, so another is built.
            package.row.delete()
    return pending(request, package.job)


@router.get(
    "/studies/{slug}/exports",
    response={200: list[Export]} | problems("forbidden", "hidden", "not-found", "invalid"),
    url_name="exports",
)
def list_exports(request: HttpRequest, slug: str, pilot: Pilot = False) -> list[dict[str, Any]]:
    """The packages and reports that were built in the console, newest first."""
    study = unhidden_study_for(request, slug, "exports", pilot)
    return [_described(request, study, export) for export in exports_of(study)]


@router.get(
    "/studies/{slug}/exports/{export_id}",
    response=BEFORE_A_FILE,
    openapi_extra=_a_file("application/zip", "text/html"),
    url_name="download",
)
def download_export(
    request: HttpRequest, slug: str, export_id: int, pilot: Pilot = False
) -> HttpResponseBase:
    """One export of the list, as it was built. The download is logged."""
    study = unhidden_study_for(request, slug, "download", pilot)
    export = find_export(study, export_id)
    if export.job and not export.made:
        return pending(request, export.job, can_age=False)
    return send_export(request, study, export.row, with_the_token(request))


def _described(request: HttpRequest, study: Study, export: Result) -> dict[str, Any]:
    row, failed = export.row, export.job and export.job.state == Job.State.FAILED
    path = reverse("api:download", args=[study.slug, row.pk])
    return {name: row.options.get(name, False) for name in OPTIONS} | {
        "id": row.pk,
        "kind": "report" if row.options.get("report") else "package",
        "state": "ready" if export.made else "failed" if failed else "building",
        "made_at": row.made_at,
        "size": row.content["size"] if export.made else None,
        "url": request.build_absolute_uri(path + "?pilot=true" * study.viewed_as_pilot),
    }
