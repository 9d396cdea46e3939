"""What a study found."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from console.access import researcher, results_view, study_view
from replays.models import Clip
from replays.streaming import video_response
from studies.coding.readings import coders_of
from studies.findings.cached_results import ask, ask_together
from studies.findings.judgments import JUDGMENTS
from studies.findings.peeking import log_look
from studies.findings.play import PLAY
from studies.findings.report import outline
from studies.findings.review import REVIEW, SPLIT, split_keys
from studies.findings.themes import THEMES
from studies.models import Study
from studies.teams.roles import may_reach, role_in


@results_view
def results(request: HttpRequest, study: Study) -> HttpResponse:
    """The answer is computed by itself, so that it need not wait for the rest."""
    wanted: dict[str, dict[str, str]] = {JUDGMENTS: {}, REVIEW: {}}
    if (by := request.GET.get("by", "")) and by in split_keys(study):
        wanted[SPLIT] = {"by": by}
    judgments, review, *chosen = asked = ask_together(study, wanted)
    context = {"study": study, "result": next((each for each in asked if each.job), judgments)}
    if judgments.made:
        context |= outline(
            study,
            judgments.content,
            review.content,
            in_console=True,
            playable=True,
            may_edit=may_reach(role_in(study, request.user), "design-part"),
            by=by if chosen else "",
            chosen=chosen[0] if chosen else None,
        )
    return render(request, "console/results.html", context)


@results_view
def scores(request: HttpRequest, study: Study) -> HttpResponse:
    """How well the players and the agents played."""
    return render(request, "console/scores.html", {"study": study, "result": ask(study, PLAY)})


@results_view
def themes(request: HttpRequest, study: Study) -> HttpResponse:
    """What the coders found in the notes, by source."""
    context = {"study": study, "result": ask(study, THEMES), "coders": coders_of(study)}
    return render(request, "console/themes.html", context)


@require_POST
@study_view
def look_early(request: HttpRequest, study: Study) -> HttpResponse:
    wanted = request.POST.get("next", "")
    log_look(study, researcher(request), "the console")
    if url_has_allowed_host_and_scheme(wanted, allowed_hosts=None) and wanted.startswith("/"):
        return redirect(wanted)
    return redirect("console:results", study.slug)


@study_view
def video(request: HttpRequest, study: Study, clip_id: UUID) -> HttpResponseBase:
    clips = Clip.objects.filter(memberships__clip_set__study=study).exclude(file="").distinct()
    return video_response(request, get_object_or_404(clips, pk=clip_id))
