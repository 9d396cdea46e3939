"""A study's texts, with a box for each of its other languages."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from console.access import study_view
from studies.design.parsing import StudyError
from studies.languages.editing import TranslationsForm
from studies.languages.wording import texts_of
from studies.media.checks import new_problems
from studies.models import Study, Version
from studies.versions import store_design

# Django takes at most 1,000 fields in a form.
TEXTS_A_PAGE = 200


@study_view
@transaction.atomic
def translations(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        study.lock()
    latest = study.versions.latest("number")
    page = Paginator(texts_of(latest.design), TEXTS_A_PAGE).get_page(request.GET.get("page"))
    form = TranslationsForm(latest.design, list(page), request.POST or None)
    overtaken = form.is_bound and request.POST.get("version") != str(latest.number)
    homeless: list[str] = []
    if overtaken:
        edits = _edits(study, latest, request.POST)
        stored = {name: field.initial for name, field in form.fields.items()}
        form = TranslationsForm(latest.design, list(page), stored | edits)
        homeless = [typed for name, typed in edits.items() if name not in stored]
        # If all that was typed is there already, the form was sent twice.
        overtaken = bool(homeless) or form.has_changed()
    if not overtaken and form.is_valid():
        try:
            store_design(form.translated())
        except StudyError as error:
            messages.error(request, f"Nothing was saved. {error}")
        else:
            messages.success(request, "The translations are saved.")
            for problem in new_problems(study):
                messages.warning(request, problem)
            return redirect(request.get_full_path())
    context = {
        "study": study,
        "version": latest,
        "page": page,
        "form": form,
        "overtaken": overtaken,
        "homeless": homeless,
    }
    return render(request, "console/translations.html", context, status=409 if overtaken else 200)


def _edits(study: Study, latest: Version, given: QueryDict) -> dict[str, str]:
    """What was typed over the version that the editor had before them."""
    number = given.get("version", "")
    seen = next((each for each in study.versions.all() if str(each.number) == number), latest)
    return TranslationsForm(seen.design, texts_of(seen.design), given).edits()
