"""Errors that say that a server or a disk is away, and nothing about the work."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError

# By name, because the client of S3 is an extra.
CLIENTS = ("boto3", "botocore", "s3transfer")
# S3 answers these with a status that blames the request, but the same one may succeed later.
PASSING_CODES = (
    *("RequestTimeout", "RequestTimeTooSkewed", "ExpiredToken", "IncompleteBody"),
    *("OperationAborted", "ConditionalRequestConflict", "SlowDown", "Throttling"),
)
WRONG_SETTINGS = ("ParamValidationError", "PartialCredentialsError", "NoRegionError")
# A few seconds' worth.
BRIEFLY = 3


class LastingError(Exception):
    """Waiting helps only if this was a race with another process."""


def is_outage(error: BaseException | None) -> bool:
    return isinstance(error, OSError | OperationalError | InterfaceError) or _is_of_s3(error)


@contextmanager
def despite_failure(warning: str) -> Iterator[None]:
    """For work that must not stop what follows it. An outage would stop that too."""
    try:
        yield
    except Exception as error:
        if is_outage(error):
            raise
        logging.getLogger(__name__).warning(warning, exc_info=True)


def retries_for(error: BaseException, most: int) -> int:
    """How often to try again after it. A refusal lasts until someone changes the settings."""
    name = type(error).__name__
    if not is_outage(error) or (_is_of_s3(error) and (name in WRONG_SETTINGS or _refused(error))):
        return 0
    # Credentials may come from a service, which can fail for a moment.
    return BRIEFLY if isinstance(error, LastingError) or name == "NoCredentialsError" else most


def _is_of_s3(error: BaseException | None) -> bool:
    return type(error).__module__.partition(".")[0] in CLIENTS


def _refused(error: BaseException) -> bool:
    if not isinstance(response := getattr(error, "response", None), dict):
        return False
    status = response.get("ResponseMetadata", {}).get("HTTPStatusCode", 500)
    if status in (408, 429) or response.get("Error", {}).get("Code") in PASSING_CODES:
        return False
    return bool(300 <= status < 500 or status == 501)
