from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from jobs.queue import enqueue
from replays.clips import CHECK_VIDEO
from replays.streaming import video_response
from studies.identity.browsers import is_theirs
from studies.judging.videos import may_watch, video_for
from studies.models import Showing
from studies.notes.views import take_notes


@require_safe
def video(request: HttpRequest, showing_id: UUID) -> HttpResponseBase:
    if not (found := video_for(showing_id, request.COOKIES)):
        raise Http404
    return video_response(request, found.clip, found.as_large_as)


@require_POST
def notes(request: HttpRequest, showing_id: UUID) -> HttpResponse:
    if not may_watch(showing_id, request.COOKIES):
        raise Http404
    showings = Showing.objects.select_related("trial__judge__phase__study", "member__clip")
    return take_notes(request, get_object_or_404(showings, pk=showing_id))


@require_POST
def unplayable(request: HttpRequest, showing_id: UUID) -> HttpResponse:
    """A browser cannot decode a clip. A worker checks, so nobody can skip one by saying so."""
    shown = Showing.objects.exclude(trial__shown_at=None)
    showing = get_object_or_404(shown.select_related("trial__judge", "member"), pk=showing_id)
    judge = showing.trial.judge
    if not is_theirs(judge, request.COOKIES):
        raise Http404
    enqueue(CHECK_VIDEO, showing.member.clip_id, judge.study.group)
    return HttpResponse(status=204)
