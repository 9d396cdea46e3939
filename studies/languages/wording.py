"""A study's texts are swapped only as they are shown, so what is stored never depends on it."""

import re

from django import forms

from studies.design.fields import WithEnds
from studies.design.schema import Design
from studies.languages.ready import ready_wording, texts_in

# Kana and Chinese characters, which are written without spaces.
UNSPACED_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]{2}")


def words_in(text: str) -> int:
    """Roughly: two characters of Chinese or Japanese count as one."""
    return len(UNSPACED_WORD.sub(" word ", text).split())


def texts_of(design: Design) -> list[str]:
    """Each once, in the order in which they are met. A bare number needs no translation."""
    parts = [design.title, design.consent.text]
    for phase in design.phases.values():
        content = phase.model_dump()
        parts += texts_in([content["steps"], content.get("rating")])
    return [text for text in dict.fromkeys(parts) if any(map(str.isalpha, text))]


def own_wording(design: Design, language: str) -> dict[str, str]:
    return {each.text: said for each in design.translations if (said := each.wording(language))}


def wording_of(design: Design, language: str) -> dict[str, str]:
    return ready_wording(language) | own_wording(design, language)


def untranslated(design: Design) -> dict[str, list[str]]:
    """For each language that lacks any."""
    texts, lacking = texts_of(design), dict[str, list[str]]()
    for language in design.languages[1:]:
        wording = wording_of(design, language)
        if missing := [text for text in texts if text not in wording]:
            lacking[language] = missing
    return lacking


def reword(form: forms.Form, wording: dict[str, str]) -> None:
    """Changes the labels, and never the values that are sent."""

    def said(text: object) -> str:
        return wording.get(str(text), str(text))

    for name, field in form.fields.items():
        widget = field.widget
        if field.label:
            form[name].label = said(field.label)
        if "data-heading" in widget.attrs:
            widget.attrs["data-heading"] = said(widget.attrs["data-heading"])
        if isinstance(widget, WithEnds):
            widget.ends = {end: said(text) for end, text in widget.ends.items()}
        if isinstance(widget, forms.RadioSelect):
            widget.choices = [(value, said(label)) for value, label in widget.choices]
