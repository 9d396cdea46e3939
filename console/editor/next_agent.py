"""A new study that tests another agent on this one's players."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import capfirst
from pydantic import ValidationError

from console.access import researcher, study_view
from console.editor.creating import (
    NOT_COPIED,
    SAME_SURVEY,
    TAKEN,
    NamingForm,
    for_another_study,
    found_with_media_of,
)
from console.editor.inputs import Lines
from console.editor.parts import NEW_SECTIONS
from console.editor.places import Content, content_of
from console.editor.saving import completed
from studies.design.parsing import StudyError, expectation
from studies.design.pool import NO_CONTROL
from studies.design.schema import Design
from studies.design.starter import first_window, shortest_round
from studies.models import Participant, Study
from studies.pool.origins import family_of
from studies.pool.reuse.naming import owned_studies
from studies.teams.roles import studies_of
from studies.versions import OVERTAKEN

CHECK_THE_TEXTS = "Its texts were copied too. Under Design, see that they still fit."


class NextAgentForm(NamingForm):
    agents = Lines(
        label="Agents to test",
        help_text="One a line. +hands gives human timing, +errors mistakes.",
        widget=forms.Textarea({"rows": 2, "class": "lines"}),
    )
    keep = forms.MultipleChoiceField(
        label="Show these again beside them",
        help_text="Only agents that the same judges see can be compared directly.",
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    new_judges = forms.BooleanField(
        label="Turn away everyone who has played or judged these runs", initial=True, required=False
    )
    field_order = ["agents", "keep", "title", "slug", "new_judges"]

    def __init__(self, study: Study, data: Any) -> None:
        super().__init__(data, initial={"title": study.title, "slug": _free_slug(study.slug)})
        pool, keep = study.design.pool, self.fields["keep"]
        assert isinstance(keep, forms.MultipleChoiceField)
        if others := [name for name in pool.all_agents if name != pool.control] if pool else []:
            keep.choices = [(name, name) for name in others]
        else:
            del self.fields["keep"]


@study_view
def next_agent(request: HttpRequest, study: Study) -> HttpResponse:
    pool, template = study.design.pool, "console/editor/next_agent.html"
    slugs = pool.reuse if pool and pool.reuse else [study.slug]
    try:
        origins = owned_studies(slugs, researcher(request))
    except StudyError as error:
        obstacle = capfirst(str(error).removeprefix("pool.reuse: "))
        return render(request, template, {"study": study, "obstacle": obstacle})
    form = NextAgentForm(study, request.POST or None)
    if form.is_valid() and (later := _found(request, study, slugs, form)):
        messages.success(request, f"The new study is a draft. {CHECK_THE_TEXTS}")
        if study.design.judge and study.design.judge.claims_pay:
            messages.warning(request, NOT_COPIED)
        if study.design.judge and study.design.judge.surveys:
            messages.warning(request, SAME_SURVEY)
        return redirect("console:pool", later.slug)
    players = Participant.objects.filter(phase__study__in=origins, phase__kind="play").counted()
    context = {
        "study": study,
        "form": form,
        "fields": [(each, study.design.game.agents() * (each.name == "agents")) for each in form],
        "players": players.count(),
        "asked": players.exclude(allows_reuse=None).count(),
        "agreed": players.filter(allows_reuse=True).count(),
    }
    return render(request, template, context)


def _found(request: HttpRequest, study: Study, slugs: list[str], form: forms.Form) -> Study | None:
    mine = set(studies_of(request.user))
    related = [each.slug for each in family_of(study) if each in mine]
    try:
        design = _design(study, slugs, related, form.cleaned_data)
        return found_with_media_of(study, request, design)
    except ValidationError as error:
        for each in error.errors():
            form.add_error("agents", capfirst(expectation(each).removeprefix("agents: ")))
    except StudyError as error:
        form.add_error(*(("slug", TAKEN) if str(error) == OVERTAKEN else (None, str(error))))
    return None


def _design(study: Study, slugs: list[str], related: list[str], given: dict[str, Any]) -> Design:
    design = for_another_study(study.design)
    content = content_of(design) | {"slug": given["slug"], "title": given["title"]}
    content.pop("play", None)
    content["consent"].pop("ask_to_reuse", None)
    pool = content.get("pool") or _first_pool(design)
    kept = [*given.get("keep", []), pool["control"]]
    agents = [name for name in pool.get("agents", []) if name in kept]
    content["pool"] = pool | {
        "reuse": slugs,
        "play": [step.model_dump(mode="json", exclude_none=True) for step in design.played_alone],
        "agents": [*given["agents"], *agents],
        "recorded": [name for name in pool.get("recorded", []) if name in kept],
    }
    judge = content["judge"] = content.get("judge") or dict(NEW_SECTIONS["judge"])
    # These name the agents that it had.
    judge["steps"] = [{k: v for k, v in step.items() if k != "sources"} for step in judge["steps"]]
    for name in (
        "hypothesis",
        "quota_reason",
        "primary_comparison",
        "primary_evidence",
        "interval",
    ):
        judge.pop(name, None)
    if given["new_judges"]:
        judge["not_after"] = list(dict.fromkeys([*judge.get("not_after", []), *related]))
    return completed(content)


def _first_pool(design: Design) -> Content:
    control = "random" if "random" in design.game.agents() else NO_CONTROL
    return {"control": control} | first_window(shortest_round(design.played_alone))


def _free_slug(slug: str) -> str:
    stem, _, last = slug.rpartition("-")
    stem = (stem if stem and last.isdecimal() else slug)[:45]
    taken = set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    return next(name for n in range(2, len(taken) + 3) if (name := f"{stem}-{n}") not in taken)
