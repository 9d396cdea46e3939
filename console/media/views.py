from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from console.access import study_view
from console.editor.outline import version_in
from jobs.models import Job
from replays.storage.models import LostFile
from replays.streaming import download_response
from replays.uploads import UploadError
from replays.uploads.videos import MAX_BYTES as MAX_VIDEO_BYTES
from studies.design.parsing import StudyError
from studies.errors import NotAllowed
from studies.media import pictures, videos
from studies.media.bundles import uploaded_as, write_bundle
from studies.media.checks import problems_of
from studies.media.incoming import Incoming
from studies.media.library import CONVERT, keep, names_of_all_versions, remove
from studies.media.markdown import element, to_paste
from studies.media.texts import naming, texts_of
from studies.models import Study
from studies.versions import store_design


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Picture or video",
        widget=forms.FileInput({"data-max-mb": MAX_VIDEO_BYTES // 10**6}),
        help_text=f"A picture of up to {pictures.MAX_BYTES // 10**6} MB, or a video of up to "
        f"{videos.MAX_SECONDS // 60} minutes and {MAX_VIDEO_BYTES // 10**6} MB. Participants get "
        "a copy without its name, place, date or camera. A video keeps its sound.",
    )
    description = forms.CharField(
        max_length=500,
        help_text="What it shows, for those who cannot see it. Do not say who is playing.",
    )


@study_view
def library(request: HttpRequest, study: Study) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        upload, description = form.cleaned_data["file"], form.cleaned_data["description"]
        try:
            with Incoming(study) as incoming:
                file = incoming.add(upload.file, upload.name, description, wait=False)
                keep(study, incoming.files)
        except (UploadError, StudyError) as error:
            form.add_error("file", str(error))
        else:
            then = "Paste its Markdown into a text." if file.name else "It is being converted."
            messages.success(request, f"{file} was added. {then}")
            return redirect("console:media", study.slug)
    context = {
        "study": study,
        "form": form,
        "rows": _rows(study),
        "problems": problems_of(study),
        "awaited": sorted(uploaded_as(study, study.design)),
    }
    return render(request, "console/media/library.html", context)


def _rows(study: Study) -> list[dict[str, Any]]:
    jobs = {job.key: job for job in Job.objects.filter(group=study.group, kind=CONVERT)}
    lost = set(LostFile.objects.values_list("name", flat=True))
    texts, stored = list(texts_of(study.design)), names_of_all_versions(study)
    return [
        {
            "file": file,
            "job": jobs.get(str(file.pk)),
            "is_lost": file.file.name in lost,
            "element": file.name and element(file, file.description or "Without a description"),
            "markdown": to_paste(file),
            "places": [each.place for each in texts if file.name and file.name in each.markdown],
            "stays": file.name in stored,
        }
        for file in study.media.all()
    ]


@require_POST
@study_view
def remove_file(request: HttpRequest, study: Study, media_id: UUID) -> HttpResponse:
    try:
        remove(file := get_object_or_404(study.media, pk=media_id))
    except NotAllowed as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"{file} was removed.")
    return redirect("console:media", study.slug)


@require_POST
@study_view
def use_uploads(request: HttpRequest, study: Study) -> HttpResponse:
    """Where a text names a file as its owner called it, as one from a study file does."""
    try:
        if names := uploaded_as(study, study.design):
            store_design(naming(study.design, names), version_in(request))
            messages.success(request, f"The design is now {study.versions.latest('number')}.")
    except StudyError as error:
        messages.error(request, str(error))
    return redirect("console:media", study.slug)


@require_safe
@study_view
def download(request: HttpRequest, study: Study) -> HttpResponseBase:
    with ExitStack() as undo:
        write_bundle(study, archive := undo.enter_context(TemporaryFile()))
        undo.pop_all()
    return download_response(archive, f"{study.slug}.zip", "application/zip")
