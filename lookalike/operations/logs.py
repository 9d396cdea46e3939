"""Log lines that say what failed and where in the code, but nothing about anyone."""

import logging
import traceback
from copy import copy
from typing import Any

from django.http import HttpRequest
from django.views.debug import SafeExceptionReporterFilter

from jobs.outages import is_outage


class Impersonal(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = copy(record)
        record.exc_text = None
        if request := getattr(record, "request", None):
            # A path can hold the key to someone's data, so the route stands in for it.
            match = getattr(request, "resolver_match", None)
            record.msg = "HTTP %s at %s"
            record.args = (
                getattr(record, "status_code", "?"),
                match.route if match else "no route",
            )
        elif record.exc_info and record.name.startswith("celery"):
            # Celery puts the exception's text into the message itself.
            record.msg, record.args = "Celery met an error", ()
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        """An exception's text often quotes a value. That of an outage names only a server."""
        error = ei[1]
        if is_outage(error):
            return f"{type(error).__name__}: {error}"
        frames = "".join(traceback.format_tb(ei[2]))
        return f"Traceback (most recent call last):\n{frames}{type(error).__name__}"


class AlwaysDiscreet(SafeExceptionReporterFilter):
    """Django's own filter shows what a view has marked as sensitive on its debug page."""

    def is_active(self, request: HttpRequest | None) -> bool:
        return True
