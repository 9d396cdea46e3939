"""A design as the database holds it."""

from typing import Any

from studies.design.interval import with_interval
from studies.design.schema import Design


def as_stored(design: Design, latest: Design | None) -> dict[str, Any]:
    """The content that it would get as the version after `latest`."""
    return with_interval(design, latest).model_dump(mode="json", exclude_none=True)


def changes_nothing(design: Design, latest: Design) -> bool:
    return as_stored(design, latest) == latest.model_dump(mode="json", exclude_none=True)
