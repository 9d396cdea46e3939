"""The pages that belong to no study."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe
from django.views.i18n import JavaScriptCatalog

from replays.games.registry import games
from replays.language import in_their_language
from studies.models import Study


@in_their_language
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "home.html", {"demos": Study.objects.filter(demo=True).order_by("pk")})


@cache_control(public=True, max_age=3600)
def catalogue(request: HttpRequest, language: str) -> HttpResponseBase:
    """The words of the scripts. The language is in the address, so any cache may keep them."""
    if language not in dict(settings.LANGUAGES):
        raise Http404
    with translation.override(language):
        return JavaScriptCatalog.as_view(packages=["lookalike"])(request)


@require_safe
@never_cache
def game_script(request: HttpRequest, game: str) -> HttpResponse:
    """The browser module of an added game, which is not among the static files."""
    if game not in games() or not (script := games()[game].script).is_file():
        raise Http404
    return HttpResponse(script.read_bytes(), "text/javascript")


@in_their_language
def cookies_needed(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "cookies_needed.html", status=403)
