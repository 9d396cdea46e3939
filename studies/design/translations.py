"""A study's own texts in its other languages."""

from collections.abc import Iterable
from operator import not_
from typing import Annotated, Any, Literal

from django.conf import settings
from pydantic import Field

from replays.schema import Part
from studies.design.base import Markdown, listed

Language = Literal["en", "de", "es", "fr", "it", "pl", "pt-br", "ru", "ja", "ko", "zh-hans"]

# Not stored while empty, so that a design from before these languages keeps its hash.
Later = Annotated[Markdown | None, Field(exclude_if=not_)]


class Translation(Part):
    # As it stands elsewhere in the design.
    text: Markdown
    en: Markdown | None = None
    de: Markdown | None = None
    es: Markdown | None = None
    zh_hans: Markdown | None = None
    fr: Later = None
    it: Later = None
    pl: Later = None
    pt_br: Later = None
    ru: Later = None
    ja: Later = None
    ko: Later = None

    def wording(self, language: str) -> str | None:
        wording: str | None = getattr(self, field_of(language))
        return wording


def code_of(typed: str) -> str:
    """`pt-BR` and `pt_BR` are both `pt-br`."""
    return typed.strip().lower().replace("_", "-")


def codes(typed: Any) -> list[Any]:
    return [code_of(each) if isinstance(each, str) else each for each in listed(typed)]


def names_of(languages: Iterable[str]) -> list[str]:
    """In English, for researchers."""
    return [dict(settings.LANGUAGES)[code] for code in languages]


def field_of(language: str) -> str:
    return language.replace("-", "_")
