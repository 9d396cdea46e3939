"""The agents that were saved under names of their own, and how to use them."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from agents import registry
from agents.builtin.guided import ContextGuided
from agents.builtin.guided.model import Model
from agents.saved import SavedAgent
from console.access import study_view
from console.lab.access import has_lab, usable_by
from console.lab.experiments import attachment, lab_page, without_lab
from replays.games.scavenge.agent_facts import story_of
from studies.models import AgentVersion, Study


@require_safe
@study_view
def saved_agents(request: HttpRequest, study: Study) -> HttpResponse:
    if not has_lab(study):
        return without_lab(request, study)
    rows = usable_by(request.user, study).select_related("study").order_by("-created_at")
    pooled = set(AgentVersion.in_pool(study).values_list("pk", flat=True))
    context = {"rows": rows.defer("document"), "pooled": pooled}
    return render(request, "console/lab/agents.html", context | lab_page(study, ""))


@require_safe
@study_view
def saved_agent(request: HttpRequest, study: Study, agent_id: int) -> HttpResponse:
    row = _find(request, study, agent_id)
    agent = SavedAgent.loads(row.document)
    context = {"row": row, "agent": agent, "story": story_of(agent), **_workings(agent)}
    context["experiment"] = row.experiments.filter(study=study).defer("state", "result").first()
    return render(request, "console/lab/agent.html", context | lab_page(study, ""))


@require_safe
@study_view
def download(request: HttpRequest, study: Study, agent_id: int) -> HttpResponse:
    row = _find(request, study, agent_id)
    return attachment(request, study, f"{row}.json", row.document.encode())


def _find(request: HttpRequest, study: Study, agent_id: int) -> AgentVersion:
    return get_object_or_404(usable_by(request.user, study), pk=agent_id)


def _workings(agent: SavedAgent) -> dict[str, Any]:
    if fault := registry.fault_of(agent):
        return {"fault": fault}
    if agent.base == ContextGuided.versioned_name() and agent.model:
        return {"weights": Model.from_data(agent.model).weights}
    return {}
