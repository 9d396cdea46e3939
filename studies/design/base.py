"""What all parts of the schema share."""

from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, ValidationInfo

from replays.schema import Part

Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$", max_length=50)]
Line = Annotated[str, Field(min_length=1, max_length=500)]
# The researchers' own words for the report, as plain text.
Statement = Annotated[str, Field(min_length=1, max_length=5_000)]
Markdown = Annotated[str, Field(min_length=1, max_length=20_000)]


def _web_address(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.username:
        raise ValueError("expected an address that starts with https://")
    return text


Address = Annotated[str, Field(max_length=500), AfterValidator(_web_address)]


class BaseStep(Part):
    # Names the step in the data. By default its type.
    id: Name | None = None
    type: str
    # The conditions that get this step. By default all.
    only: list[Name] = []

    @property
    def name(self) -> str:
        return self.id or self.type

    def is_for(self, condition: str) -> bool:
        return not self.only or condition in self.only


def is_new(info: ValidationInfo) -> bool:
    """A stored design is taken as it is, and so opens even if one of its agents is gone."""
    return info.context is not None


def listed(value: Any) -> Any:
    """Lets a single keyword stand for a list of one."""
    values = value if isinstance(value, list) else [value]
    return [each.lower() if isinstance(each, str) else each for each in values]
