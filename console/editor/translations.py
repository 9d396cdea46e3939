"""A study's texts, with a box for each of its other languages."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from console.access import study_view
from studies.design.parsing import StudyError
from studies.design.schema import Design
from studies.design.translations import names_of
from studies.languages.editing import TranslationsForm
from studies.languages.wording import texts_of, untranslated
from studies.media.checks import new_problems
from studies.models import Study, Version
from studies.versions import store_design

# Django takes at most 1,000 fields in a form.
BOXES_A_PAGE = 600


@study_view
@transaction.atomic
def translations(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        study.lock()
    latest = study.versions.latest("number")
    others = latest.design.languages[1:]
    shown = [each for each in others if each == request.GET.get("language")] or others
    pages = Paginator(texts_of(latest.design), BOXES_A_PAGE // max(len(shown), 3))
    page = pages.get_page(request.GET.get("page"))
    form = TranslationsForm(latest.design, list(page), shown, request.POST or None)
    overtaken = form.is_bound and request.POST.get("version") != str(latest.number)
    homeless: list[str] = []
    if overtaken:
        edits = _edits(study, latest, request.POST)
        stored = {name: field.initial for name, field in form.fields.items()}
        form = TranslationsForm(latest.design, list(page), shown, stored | edits)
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
        "tabs": _tabs(latest.design),
        "only": "" if shown[1:] else "".join(shown),
        "form": form,
        "overtaken": overtaken,
        "homeless": homeless,
    }
    return render(request, "console/translations.html", context, status=409 if overtaken else 200)


def _tabs(design: Design) -> list[tuple[str, str, int]]:
    """Each other language, with its name and how many texts it lacks."""
    others, lacking = design.languages[1:], untranslated(design)
    named = zip(others, names_of(others), strict=True)
    return [(code, name, len(lacking.get(code, []))) for code, name in named]


def _edits(study: Study, latest: Version, given: QueryDict) -> dict[str, str]:
    """What was typed over the version that the editor had before them."""
    number = given.get("version", "")
    seen = next((each for each in study.versions.all() if str(each.number) == number), latest)
    design = seen.design
    return TranslationsForm(design, texts_of(design), design.languages[1:], given).edits()
