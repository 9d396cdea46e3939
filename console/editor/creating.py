"""A new study: from a template, from a file, or as a copy."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.text import slugify

from console.access import researcher, study_view
from console.editor import games
from console.editor.files import FORMATS, onward, report
from studies.builds import copy_builds
from studies.design.parsing import StudyError, parse_design
from studies.design.schema import Design
from studies.media.bundles import Bundle, bring_along, bundle_in
from studies.media.incoming import Incoming
from studies.media.texts import names_in
from studies.models import MediaFile, Role, Study
from studies.pool.reuse.naming import without_the_withdrawn
from studies.versions import OVERTAKEN, store_design

TEMPLATES = {
    "starter": ("A short first study", "Three minutes for players, three for judges."),
    "first-study": ("Rating single clips", "A question, two houses, and six clips to rate."),
    "paired-turing-test": ("Paired Turing test", "Judges choose the person in each pair."),
    "ranking": ("Ranking agents", "Four agents and the humans, by ratings and in pairs."),
    "hidden-partner": ("A hidden partner", "People play with a person or an agent, and guess."),
    "think-aloud": ("Thinking aloud", "Judges speak as they watch; players comment."),
    "evaluation-challenge": ("Comparing scores", "People and agents play. Nobody judges."),
    "agents-alone": ("Agents alone", "Nobody plays. Judges compare agents in pairs."),
    "past-the-guards": ("A stealth game", "People sneak past guards, and judges rate clips."),
    "squad": ("A squad", "People defend a shelter beside agents, and judges rate clips."),
    "uploaded-videos": ("Videos of your own game", "Judges rate clips that you upload."),
    "paths": ("Paths from your own game", "Judges rate clips drawn from logged positions."),
}
TAKEN = "Another study has this slug. Choose another."
SAME_SURVEY = (
    "An outside questionnaire still leads back to the other study. Copy it in your survey tool, "
    "enter the copy's address here, and give it this study's return address or code."
)
NOT_COPIED = (
    "Completion codes and return addresses were not copied, since they claim pay for the other "
    "study. Enter this one's own, also in any text of yours that quotes them."
)


class NamingForm(forms.Form):
    title = forms.CharField(max_length=500, help_text="Participants see it on every page.")
    slug = forms.RegexField(
        r"^[A-Za-z0-9][A-Za-z0-9_-]*$",
        max_length=50,
        strip=True,
        required=False,
        help_text="The name in links, which cannot be changed. Empty takes it from the title.",
        error_messages={"invalid": "Use only letters, digits, - and _."},
    )

    def clean_slug(self) -> str:
        title = self.cleaned_data.get("title", "")
        slug: str = self.cleaned_data["slug"].lower() or slugify(title)[:50]
        if title and not slug:
            raise forms.ValidationError("Give a slug in Latin letters or digits.")
        if Study.objects.filter(slug=slug).exists():
            raise forms.ValidationError(TAKEN)
        return slug


def templates() -> dict[str, tuple[str, str]]:
    return games.starters() | TEMPLATES


class NewStudyForm(NamingForm):
    template = forms.ChoiceField(choices=lambda: [(n, n) for n in templates()], required=False)
    file = forms.FileField(
        label="Or import a study file",
        required=False,
        help_text=f"{FORMATS} It replaces the template.",
    )


@login_required
def new(request: HttpRequest) -> HttpResponse:
    form = NewStudyForm(request.POST or None, request.FILES or None)
    chosen = request.POST.get("template") or "starter"
    if form.is_valid():
        given = form.cleaned_data
        try:
            if chosen not in TEMPLATES and not given["file"]:
                started = games.started(chosen, given["slug"], given["title"])
                return onward(request, _found(request, started))
            bundle = _bundle_of(given["file"], chosen)
            design = parse_design(bundle.study_file, slug=given["slug"], title=given["title"])
            with Incoming(None) as incoming:
                design, refusals = bring_along(design, bundle, incoming, wait=False)
                return onward(request, _found(request, design, incoming.files), refusals)
        except StudyError as error:
            report(form, error)
    context: dict[str, Any] = {"form": form, "templates": templates(), "chosen": chosen}
    return render(request, "console/editor/new.html", context)


@study_view
def duplicate(request: HttpRequest, study: Study) -> HttpResponse:
    form = NamingForm(request.POST or None, initial={"title": f"{study.title} (copy)"})
    if form.is_valid():
        design = for_another_study(study.design).model_copy(update=form.cleaned_data)
        try:
            copy = found_with_media_of(study, request, design)
        except StudyError as error:
            form.add_error(*(("slug", TAKEN) if str(error) == OVERTAKEN else (None, str(error))))
        else:
            copy_builds(study, copy)
            if any(phase.claims_pay for phase in study.design.phases.values()):
                messages.warning(request, NOT_COPIED)
            if any(phase.surveys for phase in study.design.phases.values()):
                messages.warning(request, SAME_SURVEY)
            return onward(request, copy)
    return render(request, "console/editor/duplicate.html", {"study": study, "form": form})


def for_another_study(design: Design) -> Design:
    phases = {kind: phase.for_another_study() for kind, phase in design.phases.items()}
    pool = design.pool and without_the_withdrawn(design.pool)
    paper = design.paper and design.paper.for_another_study()
    return design.model_copy(update={**phases, "pool": pool, "paper": paper})


def found_with_media_of(study: Study, request: HttpRequest, design: Design) -> Study:
    with Incoming(None) as incoming:
        for file in study.media.filter(name__in=names_in(design)):
            incoming.copy(file)
        return _found(request, design, incoming.files)


def template_file(name: str) -> Path:
    folder = Path(__file__).parent if name == "starter" else settings.ASSETS / "examples"
    return Path(folder) / f"{name}.yaml"


def _bundle_of(upload: Any, template: str) -> Bundle:
    return bundle_in(upload.file) if upload else Bundle(template_file(template).read_bytes())


@transaction.atomic
def _found(request: HttpRequest, design: Design, media: Sequence[MediaFile] = ()) -> Study:
    study = store_design(design, after=0, media=media, by=researcher(request))
    study.team.create(user=researcher(request), role=Role.OWNER)
    return study
