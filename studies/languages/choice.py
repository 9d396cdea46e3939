"""Before consent the browser holds the choice of language. From then on it is fixed."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import get_language, get_supported_language_variant
from django.utils.translation.trans_real import parse_accept_lang_header

from studies.design.translations import code_of
from studies.models import Participant, Study

FACTOR = "language"
PARAMETER = "lang"
COOKIE = "lookalike.language."
ENGLISH_ALONE = ["en"]


def page_language() -> str:
    return get_language() or "en"


def language_asked(request: HttpRequest, study: Study) -> str:
    offered = study.design.languages
    wishes = _wishes(request, request.COOKIES.get(_cookie_name(study)))
    return next((wish for wish in wishes if wish in offered), offered[0])


def language_of_stranger(request: HttpRequest) -> str:
    """For someone of whom nothing is stored, or no longer."""
    switched_to = [code for name, code in request.COOKIES.items() if name.startswith(COOKIE)]
    return next(_wishes(request, *switched_to), "en")


def remember_switch(request: HttpRequest, study: Study, response: HttpResponseBase) -> None:
    if PARAMETER in request.GET and len(study.design.languages) > 1:
        response.set_cookie(
            _cookie_name(study),
            language_asked(request, study),
            max_age=timedelta(days=180),
            httponly=True,
            samesite="Lax",
            secure=request.is_secure(),
        )


def record_language(participant: Participant, language: str) -> None:
    if participant.version.design.languages != ENGLISH_ALONE:
        participant.allocations.get_or_create(factor=FACTOR, defaults={"group": language})


def language_of(participant: Participant) -> str:
    offered = participant.version.design.languages
    recorded = len(offered) > 1 and participant.allocations.filter(factor=FACTOR).first()
    return recorded.group if recorded else offered[0]


def _wishes(request: HttpRequest, *switched_to: str | None) -> Iterator[str]:
    # The form comes first: it says in which language the consent was read.
    chosen = [request.POST.get(PARAMETER), request.GET.get(PARAMETER), *switched_to]
    preferred = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    for code in filter(None, chosen + [code for code, weight in preferred if weight]):
        with suppress(LookupError):
            yield get_supported_language_variant(code_of(code))


def _cookie_name(study: Study) -> str:
    return COOKIE + study.slug
