"""Serving a picture or video."""

from django.db.models import Exists, OuterRef, Q
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from replays.streaming import file_response
from studies.media.names import TYPES
from studies.media.texts import names_in, versions_in_use
from studies.models import MediaFile, Participant, Phase, Study
from studies.teams.roles import may_reach, role_in


@require_safe
def serve(request: HttpRequest, slug: str, file_name: str) -> HttpResponseBase:
    """Needs no cookie, as neither the consent nor a participant's own page does."""
    study = get_object_or_404(Study, slug=slug)
    file = get_object_or_404(study.media, name=file_name)
    if not (_is_on_show(file) or may_reach(role_in(study, request.user), "media")):
        raise Http404
    response = file_response(request, file.file, file.size, TYPES[file_name.partition(".")[2]])
    response["Cache-Control"] = "private, max-age=86400, immutable"
    response["Cross-Origin-Resource-Policy"] = "same-origin"
    return response


def _is_on_show(file: MediaFile) -> bool:
    """In a phase that is past its draft, or that has gone back to it after a pilot."""
    has_people = Exists(Participant.objects.filter(phase=OuterRef("pk")))
    phases = file.study.phases.filter(~Q(state=Phase.State.DRAFT) | has_people)
    kinds = set(phases.values_list("kind", flat=True))
    return bool(kinds) and any(
        file.name in names_in(version.design, kinds) for version in versions_in_use(file.study)
    )
