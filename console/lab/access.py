"""Which saved agents a researcher may see and use."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, URLResolver

from lab import store
from replays.games.registry import DEFAULT
from studies.models import AgentVersion, Membership, Role, Study
from studies.teams.roles import studies_of

View = Callable[..., HttpResponseBase]
Route = URLPattern | URLResolver


def has_lab(study: Study) -> bool:
    """Its tools play, train on and measure our own game alone."""
    game = study.design.installed_game
    return bool(game and game.name == DEFAULT)


def open_to(user: User | AnonymousUser) -> QuerySet[AgentVersion]:
    """The shared ones, and those of the studies whose data they may analyse."""
    if user.is_superuser:
        return AgentVersion.objects.all()
    teams = Membership.objects.filter(user=user.pk or 0).exclude(role=Role.CODER)
    return AgentVersion.objects.filter(Q(shared=True) | Q(study__in=teams.values("study")))


def usable_by(user: User | AnonymousUser, study: Study | None) -> QuerySet[AgentVersion]:
    """Also those that a teammate has put into the study's pool."""
    return open_to(user) | AgentVersion.in_pool(study) if study else open_to(user)


def with_own_agents(routes: Iterable[Route]) -> list[Route]:
    """The same routes, where the registry knows only the saved agents that the user may use."""
    return [
        URLPattern(route.pattern, _scoped(route.callback), route.default_args, route.name)
        if isinstance(route, URLPattern)
        else URLResolver(route.pattern, with_own_agents(route.url_patterns))
        for route in routes
    ]


def _scoped(view: View) -> View:
    @wraps(view)
    def scoped(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        study = studies_of(request.user).filter(slug=arguments.get("slug", "")).first()
        with store.offering(usable_by(request.user, study)):
            return view(request, **arguments)

    return scoped
