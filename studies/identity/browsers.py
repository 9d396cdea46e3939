"""Recognising a browser by a random cookie. The server stores nothing of it until consent."""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from hashlib import sha256

from django.db.models import Q
from django.http import HttpRequest, HttpResponseBase

from studies.models import Participant, Study, Wait

# Begins the cookie of someone who said that the last participant here was someone else.
SHARED = "shared."


def cookie_name(slug: str) -> str:
    """One for each study, so that starting a demo again cannot cost a place in a real one."""
    return f"lookalike-{slug}"


def browser_in(slug: str, cookies: Mapping[str, str]) -> str | None:
    secret = cookies.get(cookie_name(slug))
    return _hashed(secret) if secret else None


def is_theirs(participant: Participant, cookies: Mapping[str, str]) -> bool:
    browser = browser_in(participant.study.slug, cookies)
    return browser in (participant.browser, participant.second_browser)


def is_shared(slug: str, cookies: Mapping[str, str]) -> bool:
    return cookies.get(cookie_name(slug), "").startswith(SHARED)


def give_cookie(
    study: Study, request: HttpRequest, response: HttpResponseBase, *, shared: bool = False
) -> str:
    """Gives the browser a new identity, and returns it."""
    if earlier := browser_in(study.slug, request.COOKIES):
        # A page of the earlier one may still be waiting, and would be drawn with the new one.
        theirs = Q(participant__browser=earlier) | Q(participant__second_browser=earlier)
        if (waits := Wait.objects.filter(theirs)).exists():
            waits.delete()
    secret = SHARED * shared + secrets.token_urlsafe(32)
    response.set_cookie(
        cookie_name(study.slug),
        secret,
        max_age=timedelta(days=180),
        httponly=True,
        samesite="Lax",
        secure=request.is_secure(),
    )
    return _hashed(secret)


def _hashed(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()
