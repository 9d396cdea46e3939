"""The versions of an agent, across the studies that share this one's players."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from console.access import hides_results, log_look, study_view
from studies.findings.agent_versions.caveats import caveats
from studies.findings.agent_versions.choosing import (
    agents_of,
    followed_by_default,
    judged_family,
    versions_by_agent,
)
from studies.findings.agent_versions.comparing import panels
from studies.findings.cached_results import ask
from studies.findings.judgments import JUDGMENTS
from studies.findings.peeking import is_under_way
from studies.models import Study
from studies.teams.roles import may_reach, role_in


@study_view
def agent_versions(request: HttpRequest, study: Study) -> HttpResponse:
    """Each study is shown, hidden and logged as its own results page would be."""
    family = judged_family(study)
    studies = [each for each in family if may_reach(role_in(each, request.user), "results")]
    agents = versions_by_agent(studies)
    chosen = request.GET.getlist("source")
    if not (chosen or "follow" in request.GET):
        chosen = followed_by_default(study, studies)
    sources = [source for versions in agents.values() for source in versions if source in chosen]

    states = [_state(request, each) for each in studies if {*agents_of(each)} & {*sources}]
    results = {each["study"]: each["result"].content for each in states if each.get("made")}
    shown = panels(results, sources)
    drawn = {row["study"] for panel in shown for row in panel["rows"]}
    context = {
        "study": study,
        "is_alone": len(studies) < 2,
        "agents": list(agents.items()),
        "sources": sources,
        "states": [state | {"is_drawn": state["study"] in drawn} for state in states],
        "panels": shown,
        "caveats": caveats({each: results[each] for each in results if each in drawn}, sources),
    }
    return render(request, "console/agent_versions.html", context)


def _state(request: HttpRequest, study: Study) -> dict[str, Any]:
    if hides_results(request, study):
        return {"study": study, "is_hidden": True}
    log_look(request, study, "results")
    result = ask(study, JUDGMENTS)
    return {"study": study, "result": result, "made": result.made, "is_early": is_under_way(study)}
