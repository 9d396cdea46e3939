"""Where a browser sends the pieces of a film. It may do so long after it has left their page."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from replays.games.registry import game_named
from studies.identity.browsers import is_theirs
from studies.models import Round
from studies.playing.films import MAX_PIECE_BYTES, Label, NotWanted, OverLimit, keep_piece


@require_POST
def film_piece(request: HttpRequest, run_id: UUID) -> HttpResponse:
    round = get_object_or_404(Round.objects.select_related("participant__phase", "run"), run=run_id)
    if not is_theirs(round.participant, request.COOKIES):
        raise Http404
    try:
        label = Label.model_validate_json(request.POST["label"])
        pictures = request.FILES.getlist("film")[0].read(MAX_PIECE_BYTES + 1)
    except (ValidationError, LookupError):
        return _refuse(422, "This piece of film could not be read.")
    try:
        if not game_named(round.run.game).is_filmed(round.run):
            raise NotWanted
        keep_piece(round, label, pictures)
    except OverLimit as error:
        return _refuse(413, str(error))
    except NotWanted:
        return _refuse(410, "This round takes no film.")
    return HttpResponse(status=204)


def _refuse(status: int, message: str) -> HttpResponse:
    return HttpResponse(message, "text/plain", status=status)
