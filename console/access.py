"""Who may see a study in the console."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any, Concatenate

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from studies.findings.peeking import hidden_during, is_under_way
from studies.models import LogEntry, Study
from studies.teams.roles import may_reach, role_in, studies_of

ONE_LOOK = timedelta(minutes=30)


def researcher(request: HttpRequest) -> User:
    """Who is logged in, in a view that requires it."""
    assert isinstance(request.user, User)
    return request.user


def study_view(
    view: Callable[Concatenate[HttpRequest, Study, ...], HttpResponseBase],
) -> Callable[..., HttpResponseBase]:
    """Turns the slug in a URL into a study, if the researcher's role there reaches this route."""

    @never_cache
    @login_required
    @wraps(view)
    def checked(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
        study = get_object_or_404(studies_of(request.user), slug=slug)
        route = request.resolver_match.url_name if request.resolver_match else None
        if not may_reach(role_in(study, request.user), route):
            return render(request, "console/forbidden.html", {"study": study}, status=403)
        return view(request, study, **arguments)

    return checked


def results_view(
    view: Callable[Concatenate[HttpRequest, Study, ...], HttpResponseBase],
) -> Callable[..., HttpResponseBase]:
    """A `study_view` that tells how the sources were judged. With `?pilot`, it gets the pilot."""

    @study_view
    @wraps(view)
    def checked(request: HttpRequest, study: Study, **arguments: Any) -> HttpResponseBase:
        study = study.as_pilot() if "pilot" in request.GET else study
        if hides_results(request, study):
            return render(
                request,
                "console/hidden.html",
                {"study": study, "during": hidden_during(study.design)},
            )
        log_look(request, study, "results")
        return view(request, study, **arguments)

    return checked


def hides_results(request: HttpRequest, study: Study) -> bool:
    """While ratings are being given, unless this researcher has just chosen to look."""
    return is_under_way(study) and not _has_just(LogEntry.Action.LOOKED_EARLY, request, study)


def log_look(request: HttpRequest, study: Study, at: str) -> None:
    """Once for each sitting, so that reloads do not bury the rest of the log."""
    if not _has_just(LogEntry.Action.VIEWED, request, study, detail=at):
        study.log.create(user=researcher(request), action=LogEntry.Action.VIEWED, detail=at)


def _has_just(action: str, request: HttpRequest, study: Study, **fields: str) -> bool:
    entries = study.log.filter(action=action, user=researcher(request), **fields)
    now = timezone.now()
    # After the clock has stepped back, there are entries from the future.
    return entries.filter(at__range=(now - ONE_LOOK, now)).exists()
