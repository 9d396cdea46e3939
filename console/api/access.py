"""Whose request it is, and what they may read. The rules are those of the console's pages."""

from typing import Annotated

from django.core.validators import slug_re
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja import Query
from ninja.security import HttpBearer

from console.api.problems import Refusal
from studies.findings.peeking import hidden_during, is_under_way
from studies.models import Study, Token
from studies.teams.roles import may_reach, role_in, studies_of
from studies.teams.tokens import use_token

Pilot = Annotated[bool, Query(description="The pilot's data instead, which are never hidden.")]

HIDDEN = (
    "Results and exports are hidden until {} closes. The API never looks early: only the "
    "console can, and the report then says so."
)


class BearerToken(HttpBearer):
    openapi_description = "A token from the console's page API tokens."

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        if found := use_token(token.strip(), timezone.now()):
            # In place of whoever a cookie may name.
            request.user = found.owner
        return found


def with_the_token(request: HttpRequest) -> str:
    """Ends an entry of a study's log."""
    return f", with the token “{request.auth.name}”"  # type: ignore[attr-defined]


def own_study(request: HttpRequest, slug: str) -> Study:
    # PostgreSQL cannot even be asked about a NUL.
    if not slug_re.search(slug):
        raise Http404
    return get_object_or_404(studies_of(request.user), slug=slug)


def study_for(request: HttpRequest, slug: str, page: str) -> Study:
    """If the role of the token's owner reaches the console's route of that name."""
    study = own_study(request, slug)
    if not may_reach(role := role_in(study, request.user), page):
        raise Refusal("forbidden", f"Your role in this study, {role}, does not reach this.")
    return study


def unhidden_study_for(request: HttpRequest, slug: str, page: str, pilot: bool) -> Study:
    """An early look in the console opens nothing here, or a script would keep on looking."""
    study = study_for(request, slug, page)
    study = study.as_pilot() if pilot else study
    if is_under_way(study):
        raise Refusal("hidden", HIDDEN.format(hidden_during(study.design)))
    return study
