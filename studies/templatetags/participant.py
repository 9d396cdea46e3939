"""Filters for the participants' pages."""

from hashlib import sha256
from string import ascii_uppercase
from typing import Any
from uuid import UUID

from django import template
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString

from studies.design.schema import Design
from studies.languages.choice import page_language
from studies.languages.wording import wording_of
from studies.media.markdown import as_html
from studies.models import Study

register = template.Library()


@register.filter
def input_tag(widget: dict[str, Any]) -> SafeString:
    """Of a widget or an option, as Django's own templates write it, which is far slower."""
    value = {} if widget["value"] is None else {"value": str(widget["value"])}
    attributes = {"type": widget["type"], "name": widget["name"], **value, **widget["attrs"]}
    written = (
        name if given is True else f'{name}="{conditional_escape(given)}"'
        for name, given in attributes.items()
        if given is not False
    )
    return SafeString(f"<input {' '.join(written)}>")


@register.filter
def markdown(text: str, study: Study | None = None) -> SafeString:
    """With no raw HTML, and no pictures or videos but those of the study."""
    return as_html(text, study)


@register.filter
def worded(text: str, design: Design) -> str:
    """One of the study's texts, in the page's language."""
    return wording_of(design, page_language()).get(text, text)


@register.filter
def storage_owner(secret: UUID) -> str:
    """The name under which a browser keeps a participant's unsent work.

    It comes from their private link, which is all that the page after an erasure knows of them.
    """
    return sha256(f"storage {secret}".encode()).hexdigest()


@register.filter
def letter(side: int) -> str:
    """Of a clip, for a sentence that must decline the word "clip"."""
    return ascii_uppercase[side]
