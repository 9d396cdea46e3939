"""The monitor's pages."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from console.access import log_look, study_view
from console.monitor.panels import panels
from replays.games.registry import game_named
from replays.runs import for_browser
from studies.models import Round, Study


@require_safe
@study_view
def monitor(request: HttpRequest, study: Study) -> HttpResponse:
    context = {"study": study, "panels": panels(study, timezone.now())}
    return render(request, "console/monitor.html", context)


@require_safe
@study_view
def run(request: HttpRequest, study: Study, run_id: UUID) -> HttpResponse:
    round = get_object_or_404(Round, run=run_id, participant__phase__study=study)
    log_look(request, study, str(round.participant))
    adapter = game_named(round.run.game)
    game = (adapter.replays_in_browser or adapter.stage) and for_browser(round.run)
    context = {"study": study, "round": round, "participant": round.participant, "game": game}
    return render(request, "console/monitor_run.html", context)
