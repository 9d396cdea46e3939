"""A step that hands a participant over to a questionnaire on another site."""

import re
from typing import Annotated, Literal, Self, get_args
from urllib.parse import quote, urlsplit

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from replays.schema import Part, require_distinct
from studies.design.base import Address, BaseStep, Line, Markdown, is_new
from studies.design.translations import Language, code_of

# All that the other site can be told.
BLANKS = ("{key}", "{condition}", "{language}")


def _with_known_blanks(address: str) -> str:
    # A browser escapes braces when an address is copied from its bar.
    address = re.sub(
        r"(?i)(?:\{|%7B)(key|condition|language)(?:\}|%7D)",
        lambda found: f"{{{found[1].lower()}}}",
        address,
    )
    if re.search(r"[\s\\\x00-\x1f]", address):
        raise ValueError("expected an address without spaces or backslashes")
    parts = urlsplit(address)
    if not re.fullmatch(r"([\w.-]+|\[[0-9a-fA-F:]+\])(:\d+)?", parts.netloc):
        raise ValueError("expected a plain site name after https://")
    if unknown := [each for each in re.findall(r"\{[^&]*?\}+", address) if each not in BLANKS]:
        raise ValueError(f"only {', '.join(BLANKS)} can be filled in, not {unknown[0][:40]}")
    if "{key}" not in address and re.search(r"(^|&)key=", parts.query):
        raise ValueError("expected {key} where the participant's key is to go")
    return address


SurveyAddress = Annotated[Address, AfterValidator(_with_known_blanks)]


class TranslatedSurvey(Part):
    language: str
    address: SurveyAddress

    @field_validator("language")
    @classmethod
    def _known(cls, language: str, info: ValidationInfo) -> str:
        if (language := code_of(language)) not in get_args(Language) and is_new(info):
            raise ValueError(f"expected one of {', '.join(get_args(Language))}")
        return language


class Survey(BaseStep):
    type: Literal["survey"]
    address: SurveyAddress
    returns_by: Literal["redirect", "code"] = "redirect"
    # Their place is held for this long, on top of the usual wait.
    minutes: int = Field(10, ge=1, le=240)
    title: Line | None = None
    text: Markdown | None = None
    # For the languages that have a questionnaire of their own.
    addresses: list[TranslatedSurvey] = Field([], max_length=50)

    @model_validator(mode="after")
    def _one_address_a_language(self) -> Self:
        require_distinct((each.language for each in self.addresses), "language")
        return self

    @property
    def all_addresses(self) -> list[str]:
        return [self.address, *(each.address for each in self.addresses)]

    def address_in(self, language: str) -> str:
        own = (each.address for each in self.addresses if each.language == language)
        return next(own, self.address)

    def site_in(self, language: str) -> str:
        return site_of(self.address_in(language))

    def link(self, key: str, condition: str, language: str) -> str:
        """An address that does not say where the key goes gets it as `key`."""
        address = self.address_in(language)
        if "{key}" not in address:
            parts = urlsplit(address)
            address = parts._replace(query=f"{parts.query}&key={{key}}".lstrip("&")).geturl()
        for blank, value in zip(BLANKS, (key, condition, language), strict=True):
            address = address.replace(blank, quote(value, ""))
        return address


def site_of(address: str) -> str:
    return urlsplit(address).netloc.lower()
