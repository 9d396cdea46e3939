"""The lab's tools, and the experiments made with them."""

import json
from collections.abc import Iterable
from uuid import UUID

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from agents import registry
from agents.spec import LAYERS
from console.access import researcher, study_view
from console.lab.access import has_lab
from lab import experiments
from lab.tools import PAGES, TOOLS
from lab.tools.compare import CompareConditions, agents_by_challenge
from lab.tools.tune import Tune
from scavenge.rule_bounds import RULE_BOUNDS
from scavenge.rules import TUNABLE, TUNABLE_RAIDERS
from studies.models import Experiment, LogEntry, Study

A_PAGE = 20
_CHANGES = {"stop": experiments.stop, "resume": experiments.resume, "delete": experiments.delete}


@study_view
def tool(request: HttpRequest, study: Study, page: str) -> HttpResponse:
    if page not in PAGES:
        raise Http404
    if not has_lab(study):
        return without_lab(request, study)
    forms = [
        kind(study, request.POST if request.POST.get("tool") == name else None)
        for name, kind in TOOLS.items()
        if kind.page == page
    ]
    for form in forms:
        if form.is_valid():
            started = experiments.start(study, form.name, form.cleaned_data, researcher(request))
            return redirect("console:experiment", study.slug, started.pk)
    own = study.experiments.filter(tool__in=[form.name for form in forms]).defer("state")
    listed = Paginator(own, A_PAGE).get_page(request.GET.get("page"))
    takes_rules = page == CompareConditions.page or any("rules" in form.fields for form in forms)
    context = {
        "forms": forms,
        "page": listed,
        "rows": [(each, experiments.name_of(each), job) for each, job in _with_jobs(study, listed)],
        "players": agents_by_challenge() if page == CompareConditions.page else None,
        "parameters": _parameters(page) if page in (Tune.page, CompareConditions.page) else None,
        "rules": RULE_BOUNDS if takes_rules else None,
    }
    return render(request, "console/lab/tool.html", context | lab_page(study, page))


@require_safe
@study_view
def experiment(request: HttpRequest, study: Study, experiment_id: UUID) -> HttpResponse:
    found = get_object_or_404(study.experiments, pk=experiment_id)
    kind = TOOLS[found.tool]
    context = {
        "experiment": found,
        "job": _with_jobs(study, [found])[0][1],
        "title": kind.title,
        "name": experiments.name_of(found),
        "asked": kind.asked(found),
        "results": kind.template,
    }
    if found.result and kind is CompareConditions:
        context |= CompareConditions.shown_on(found.result["found"], request.GET.get("level", ""))
    elif found.result:
        context |= kind.shown(found.result["found"])
    if kind is Tune and found.state:
        context["candidates"] = len(json.loads(found.state)["trials"])
    return render(request, "console/lab/experiment.html", context | lab_page(study, kind.page))


@require_POST
@study_view
def change(request: HttpRequest, study: Study, experiment_id: UUID) -> HttpResponse:
    found = get_object_or_404(study.experiments, pk=experiment_id)
    act = _CHANGES.get(request.POST.get("action", ""))
    if act is experiments.resume and not has_lab(study):
        return without_lab(request, study)
    if act:
        act(found, researcher(request))
    if act is experiments.delete:
        return redirect("console:lab-tool", study.slug, TOOLS[found.tool].page)
    return redirect("console:experiment", study.slug, experiment_id)


@require_safe
@study_view
def download(request: HttpRequest, study: Study, experiment_id: UUID) -> HttpResponse:
    found = get_object_or_404(study.experiments.exclude(file=""), pk=experiment_id)
    name = (
        slugify(experiments.name_of(found).replace("+", " "))[:100] + TOOLS[found.tool].file_ending
    )
    with found.file.open("rb") as file:
        return attachment(request, study, name, file.read())


def attachment(request: HttpRequest, study: Study, name: str, content: bytes) -> HttpResponse:
    study.log.create(user=researcher(request), action=LogEntry.Action.EXPORTED, detail=name)
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type="application/octet-stream", headers=headers)


def without_lab(request: HttpRequest, study: Study) -> HttpResponse:
    """What was made before the study's game was changed can still be read and deleted."""
    earlier = [(each, experiments.name_of(each)) for each in study.experiments.defer("state")]
    return render(request, "console/lab/another_game.html", {"study": study, "earlier": earlier})


def lab_page(study: Study, here: str) -> dict[str, object]:
    return {"study": study, "pages": PAGES, "here": here}


def _with_jobs(study: Study, listed: Iterable[Experiment]) -> list[tuple[Experiment, object]]:
    jobs = {job.key: job for job in experiments.jobs_of(study).exclude(state="done")}
    return [(each, None if each.finished_at else jobs.get(str(each.pk))) for each in listed]


def _parameters(page: str) -> dict[str, dict[str, tuple[float, float]]]:
    """Those of the agents with their bounds, and for a search also the rules that it can vary."""
    declared = {info.name: info.parameters for info in registry.infos()}
    declared |= {f"any with {layer}": its for layer, its in LAYERS.items()}
    bounds = {
        owner: {name: (each.low, each.high) for name, each in its.items()}
        for owner, its in declared.items()
    }
    if page != Tune.page:
        return bounds
    return bounds | {
        "the guards of sneak": {**TUNABLE},
        "the raiders of defend": {**TUNABLE_RAIDERS},
    }
