from uuid import UUID

from django.db.models import Max, Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from jobs.queue import enqueue
from replays.clips import CHECK_VIDEO
from replays.streaming import video_response
from studies.identity.browsers import is_theirs
from studies.models import Member, Showing
from studies.notes.views import take_notes


@require_safe
def video(request: HttpRequest, showing_id: UUID) -> HttpResponseBase:
    showing = _own_showing(request, showing_id)
    member = showing.member
    # How well a clip compresses depends on who played, so the clips of a trial's sets all go out at
    # one size. An uploaded video may be a set by itself, and then the whole pool's do.
    alike = Q(clip_set__in=showing.trial.showings.order_by().values("member__clip_set"))
    if not (member.clip_set.round_id or member.clip_set.setup):
        alike = Q(clip_set__study=member.clip_set.study_id)
    largest = Member.objects.filter(alike).aggregate(size=Max("clip__size"))["size"]
    return video_response(request, member.video, as_large_as=largest)


@require_POST
def notes(request: HttpRequest, showing_id: UUID) -> HttpResponse:
    return take_notes(request, _own_showing(request, showing_id))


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


def _own_showing(request: HttpRequest, showing_id: UUID) -> Showing:
    showings = Showing.objects.select_related("trial__judge__phase__study", "member__clip")
    showing = get_object_or_404(showings, pk=showing_id)
    trial = showing.trial
    # The next trial's clips may be fetched early, but none beyond it.
    begun = trial.judge.trials.filter(step=trial.step, number__gte=trial.number - 1)
    if not (is_theirs(trial.judge, request.COOKIES) and begun.exclude(shown_at=None).exists()):
        raise Http404
    return showing
