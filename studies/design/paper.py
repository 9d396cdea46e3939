"""What only the researchers can tell a paper's reader. Participants see none of it."""

import re
from typing import Annotated, Any, Self
from urllib.parse import quote, urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from replays.schema import Part, require_distinct
from studies.design.base import Line, Statement


def _link(text: str) -> str:
    if doi := re.fullmatch(r"(?i:doi:\s*|(?:dx\.)?doi\.org/)?(10\.\d{4,9}/\S+)", text):
        return f"https://doi.org/{quote(doi[1], safe='/():;%')}"
    if re.fullmatch(r"(?i:https?)://[^\s<>\"]+", text) and urlsplit(text).hostname:
        return text
    raise ValueError("expected a web address that begins with https://, or a DOI")


Link = Annotated[str, Field(max_length=500), AfterValidator(_link)]


class AgentDescription(Part):
    name: Line = Field(title="Agent")
    description: Statement = Field(title="What it is, and what it was trained on")


def _by_name(given: Any) -> Any:
    if isinstance(given, dict):
        return [{"name": name, "description": text} for name, text in given.items()]
    return given or None


class Paper(Part):
    data_link: Link | None = None
    code_link: Link | None = None
    preregistration_link: Link | None = None
    limitations: Statement | None = None
    # Funding, and competing interests.
    disclosures: Statement | None = None
    agents: Annotated[
        Annotated[list[AgentDescription], Field(max_length=100)] | None, BeforeValidator(_by_name)
    ] = None

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        require_distinct((each.name.lower() for each in self.agents or []), "agent")
        return self

    def for_another_study(self) -> Self | None:
        """An agent stays what it is. All else was said of this study."""
        return type(self)(agents=self.agents) if self.agents else None


ForThePaper = Annotated[
    Paper | None, AfterValidator(lambda paper: None if paper == Paper() else paper)
]
