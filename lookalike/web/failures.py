"""Telling a passing outage, something that has gone, and a refused value from a fault of ours."""

import logging

from django.db import DataError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.views.defaults import page_not_found, server_error

from jobs.outages import is_outage
from replays.language import in_their_language
from replays.storage.base import FileLost
from studies.models import Study

logger = logging.getLogger(__name__)


class ExplainFailures(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        # Our pages send nothing else, and Django would decode with any codec that is named.
        if request.encoding:
            request.encoding = "utf-8"

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, DataError):
            # Such as a NUL character, which PostgreSQL cannot even be asked about.
            return HttpResponseBadRequest(
                "A value in this request cannot be stored.\n", "text/plain"
            )
        if isinstance(error, Study.DoesNotExist):
            # It was deleted while this request waited for its lock.
            return in_their_language(page_not_found)(request, Http404())
        if isinstance(error, FileLost):
            reason = "This file is missing from the site's storage, or damaged.\n"
            return HttpResponse(reason, "text/plain", status=404)
        if not is_outage(error):
            return None
        logger.error("A page could not be served: %s", error)
        if request.path.startswith(reverse("console:studies")):
            # Without the request, so that nothing asks the database who is logged in.
            context = {"was_a_form": request.method == "POST"}
            response = HttpResponse(render_to_string("console/unavailable.html", context))
        else:
            response = in_their_language(server_error)(request)
        response.status_code, response["Retry-After"] = 503, "2"
        return response
