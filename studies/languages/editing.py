"""The form in which a study's texts are translated."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from django import forms

from studies.design.fields import Prose
from studies.design.schema import Design
from studies.design.translations import field_of, names_of
from studies.languages.ready import ready_wording
from studies.languages.wording import own_wording

MAX_WORDING = 20_000


class TranslationsForm(forms.Form):
    """A box is named after its text, so it means the same in every version of the study."""

    def __init__(
        self, design: Design, texts: list[str], languages: Sequence[str], data: Any = None
    ) -> None:
        super().__init__(data)
        self.design, self.texts, self.languages = design, texts, languages
        for language, name in zip(languages, names_of(languages), strict=True):
            own, ready = own_wording(design, language), ready_wording(language)
            for text in texts:
                rows = min(12, 1 + text.count("\n") + len(text) // 50)
                attrs = {"rows": rows, "lang": language, "placeholder": ready.get(text, "")}
                self.fields[box_name(text, language)] = Prose(
                    label=name,
                    initial=own.get(text, ""),
                    required=False,
                    max_length=MAX_WORDING,
                    widget=forms.Textarea(attrs),
                )

    def rows(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (text, [self[box_name(text, each)] for each in self.languages]) for text in self.texts
        ]

    def edits(self) -> dict[str, str]:
        return {name: self.data[name] for name in self.changed_data if name in self.data}

    def translated(self) -> Design:
        """Entries with no box stay, such as that of a text which has since been reworded."""
        entries = {each.text: each.model_dump() for each in self.design.translations}
        edits = self.edits()
        for text in self.texts:
            for language in self.languages:
                if (name := box_name(text, language)) in edits:
                    entry = entries.setdefault(text, {"text": text})
                    entry[field_of(language)] = self.cleaned_data[name] or None
        kept = [entry for entry in entries.values() if sum(map(bool, entry.values())) > 1]
        return Design.model_validate(self.design.model_dump(mode="json") | {"translations": kept})


def box_name(text: str, language: str) -> str:
    return f"{language}-{sha256(text.encode()).hexdigest()[:16]}"
