"""A design as a study file: out of the console, and into it."""

from collections.abc import Iterable

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from console.access import researcher, study_view
from console.editor.outline import version_in
from console.editor.places import content_of
from console.editor.saving import warn_of_lost_translations
from studies.design.interval import naming_interval
from studies.design.parsing import StudyError, as_yaml, parse_design
from studies.design.stored import changes_nothing
from studies.media.bundles import bring_along, bundle_in
from studies.media.checks import problems_of
from studies.media.incoming import Incoming
from studies.models import Phase, Study
from studies.versions import store_design

FORMATS = "YAML, or a ZIP that also holds its pictures and videos."


class ImportForm(forms.Form):
    file = forms.FileField(label="Study file", help_text=f"{FORMATS} This study keeps its slug.")


@study_view
def export(request: HttpRequest, study: Study) -> HttpResponse:
    text = as_yaml(naming_interval(content_of(study.design)))
    response = HttpResponse(text, content_type="application/yaml; charset=utf-8")
    response["Content-Disposition"] = str(content_disposition_header(True, f"{study.slug}.yaml"))
    return response


@study_view
def import_version(request: HttpRequest, study: Study) -> HttpResponse:
    form = ImportForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            bundle = bundle_in(form.cleaned_data["file"].file)
            design = parse_design(bundle.study_file, slug=study.slug)
            with Incoming(study) as incoming:
                # People who come meanwhile must not get a text without its video.
                is_live = study.phases.exclude(state=Phase.State.DRAFT).exists()
                design, refusals = bring_along(design, bundle, incoming, wait=is_live)
                # The same file again is no clash.
                is_same = changes_nothing(design, study.design)
                after = study.version.number if is_same else version_in(request)
                stored = store_design(design, after, incoming.files, researcher(request))
        except StudyError as error:
            report(form, error)
        else:
            messages.success(request, f"The design is now {stored.version}.")
            warn_of_lost_translations(request, study)
            return onward(request, stored, refusals)
    return render(request, "console/editor/import.html", {"study": study, "form": form})


def onward(request: HttpRequest, study: Study, refusals: Iterable[str] = ()) -> HttpResponse:
    """To the design, or first to its pictures and videos if something is amiss with them."""
    for refusal in refusals:
        messages.warning(request, refusal)
    return redirect("console:media" if problems_of(study) else "console:design", study.slug)


def report(form: forms.Form, error: StudyError) -> None:
    for line in str(error).splitlines():
        form.add_error("file", line)
