"""What a classifier makes of the paths in the pool's clips."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from console.access import results_view
from studies.findings.automatic_judge import AUTOMATIC_JUDGE
from studies.findings.cached_results import ask
from studies.models import Member, Study


@results_view
def automatic_judge(request: HttpRequest, study: Study) -> HttpResponse:
    sources = Member.objects.filter(clip_set__study=study).values_list("source", flat=True)
    agent = request.GET.get("agent")
    options = {"agent": agent} if agent in sources.distinct() else {}
    context = {"study": study, "result": ask(study, AUTOMATIC_JUDGE, **options)}
    return render(request, "console/automatic_judge.html", context)
