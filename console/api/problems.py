"""Every way in which a request can fail, each as a status and a line of JSON."""

import logging
from typing import Literal

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI, Schema
from ninja.errors import AuthenticationError, Throttled, ValidationError
from pydantic import Field

from console.api.throttling import REQUESTS_A_MINUTE
from jobs.outages import is_outage
from studies.models import Study

logger = logging.getLogger(__name__)

Code = Literal[
    "unauthorized",
    "forbidden",
    "hidden",
    "not-found",
    "failed",
    "invalid",
    "too-many-requests",
    "unavailable",
]
STATUS: dict[Code, int] = {
    "unauthorized": 401,
    "forbidden": 403,
    "hidden": 403,
    "not-found": 404,
    "failed": 409,
    "invalid": 422,
    "too-many-requests": 429,
    "unavailable": 503,
}


class Problem(Schema):
    code: Code = Field(description="For a program to test.")
    detail: str = Field(description="For a person to read. Its wording may change.")


class Refusal(Exception):
    def __init__(self, code: Code, detail: str) -> None:
        self.code, self.detail = code, detail


def problems(*codes: Code) -> dict[int, type[Problem]]:
    """For the description of an operation: these, and those that any request can meet."""
    always: tuple[Code, ...] = ("unauthorized", "too-many-requests", "unavailable")
    return dict.fromkeys(sorted(STATUS[code] for code in (*always, *codes)), Problem)


def problem(code: Code, detail: str, headers: dict[str, str] | None = None) -> HttpResponse:
    return JsonResponse({"code": code, "detail": detail}, status=STATUS[code], headers=headers)


def explain_failures(api: NinjaAPI) -> None:
    # Ninja has a handler for each of the others, which would come before that for any exception.
    for kind in Exception, Http404, AuthenticationError, Throttled, ValidationError:
        api.add_exception_handler(kind, _explained)


def _explained(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    match error:
        case Refusal():
            return problem(error.code, error.detail)
        case AuthenticationError():
            # The same whether a token is missing, wrong or revoked.
            return problem("unauthorized", "Unauthorized", {"WWW-Authenticate": "Bearer"})
        case Throttled():
            limit = f"Your tokens may make {REQUESTS_A_MINUTE} requests a minute together."
            return problem("too-many-requests", limit)
        case ValidationError():
            faults = (f"{each['loc'][-1]}: {each['msg']}." for each in error.errors)
            return problem("invalid", " ".join(faults))
        case Http404() | Study.DoesNotExist():
            return problem("not-found", "It does not exist, or you are not on its study's team.")
        case Exception() if is_outage(error):
            logger.error("The API could not answer: %s", error)
            return problem("unavailable", "The database or storage is away.", {"Retry-After": "2"})
    raise error
