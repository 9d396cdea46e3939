"""Bringing videos of another game into a study, or else paths."""

from collections import Counter
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from analysis import tables
from console.access import study_view
from console.running import paths
from jobs.models import Job
from replays.clips import REENCODE
from replays.models import Clip
from replays.uploads import UploadError, videos
from studies.models import Study
from studies.pool.uploads.files import Picked
from studies.pool.uploads.importing import ImportCounts, import_clips
from studies.pool.uploads.removing import remove
from studies.pool.uploads.stored import kind_held, uploads_of, uploads_with_members

MAX_IMPORT_BYTES = 2_000_000_000


@study_view
def uploads(request: HttpRequest, study: Study) -> HttpResponse:
    # The manifest or the table is one of a request's files.
    limits = {
        "files": settings.DATA_UPLOAD_MAX_NUMBER_FILES - 1,
        "total_mb": MAX_IMPORT_BYTES // 10**6,
    }
    if _is_of_paths(study):
        return paths.page(request, study, limits)
    rows = _rows(study)
    kept = [row for row in rows if not row["dropped"]]
    sources = study.design.pool.sources if study.design.pool else []
    context = {
        "study": study,
        "rows": rows,
        "counts": {name: sum(row["source"] == name for row in kept) for name in sources},
        "working": any(not row["ready"] and not row["error"] for row in kept),
        "opened": study.opened_phases,
        "limits": limits | {"file_mb": videos.MAX_BYTES // 10**6},
    }
    return render(request, "console/uploads.html", context)


def _is_of_paths(study: Study) -> bool:
    """What it holds comes first, so that this can be removed after the design has changed."""
    pool = study.design.pool
    return (kind_held(study) or (pool and pool.uploaded_as)) == "paths"


def _rows(study: Study) -> list[dict[str, Any]]:
    jobs = {job.key: job for job in Job.objects.filter(group=study.group, kind=REENCODE)}
    everyone = uploads_with_members(study)
    by_clip = {upload.clip_id: upload for upload, _ in everyone}
    sharing = Counter(member.clip_id for _, member in everyone)
    traced = set(uploads_of(study).exclude(clip__run__path=b"").values_list("pk", flat=True))
    unmade = Clip.objects.without_video().filter(memberships__clip_set__study=study)
    pending = set(unmade.values_list("pk", flat=True))
    rows = []
    for upload, member in sorted(everyone, key=lambda each: each[0].name):
        shown = by_clip[member.clip_id or upload.clip_id]
        job = jobs.get(str(shown.clip_id))
        rows.append(
            {
                "upload": upload,
                "source": member.source,
                "player": member.player,
                "level": member.run.level.name,
                "original": upload.clip.original,
                "traced": upload.pk in traced,
                "repeat_of": None if shown is upload else shown.name,
                "is_repeated": sharing[upload.clip_id] > 1,
                "dropped": member.clip_set.dropped_because,
                "ready": shown.clip_id not in pending,
                "progress": job.progress if job else 0,
                "error": job.error if job else "",
            }
        )
    return rows


@require_POST
@study_view
def add(request: HttpRequest, study: Study) -> HttpResponse:
    """Answers the page's script, so that a refusal leaves the files picked."""
    try:
        outcome = paths.add(request, study) if _is_of_paths(study) else _add(request, study)
    except (UploadError, tables.TableError) as error:
        return JsonResponse({"problems": str(error).splitlines()}, status=422)
    messages.success(request, str(outcome))
    for note in outcome.notes:
        messages.warning(request, note)
    return JsonResponse({"problems": []})


def _add(request: HttpRequest, study: Study) -> ImportCounts:
    if not (manifest := request.FILES.get("manifest")):
        raise UploadError("Please pick a manifest.")
    content, files = manifest.read(tables.MAX_BYTES + 1), Picked(request.FILES.getlist("files"))
    return import_clips(study, content, str(manifest.name), files)


@require_POST
@study_view
def remove_upload(request: HttpRequest, study: Study, upload_id: UUID) -> HttpResponse:
    if _is_of_paths(study):
        return paths.remove(request, study, upload_id)
    upload = get_object_or_404(uploads_of(study), pk=upload_id)
    try:
        notes = remove(study, upload)
    except UploadError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, " ".join([f"{upload.name} was removed.", *notes]))
    return redirect("console:uploads", study.slug)
