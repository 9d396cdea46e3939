"""The form fields that questions are made of."""

import re
from collections.abc import Callable, Sequence
from math import ceil
from typing import Any, cast
from unicodedata import normalize

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

MAX_TEXT = 5_000


class WithEnds(forms.Widget):
    def __init__(self, left: str, right: str) -> None:
        super().__init__()
        self.ends = {"left": left, "right": right}

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | self.ends


class SliderInput(WithEnds, forms.NumberInput):
    """A number box that a script turns into a slider with no starting value to anchor on."""

    template_name = "participant/widgets/slider.html"


class PointsInput(WithEnds, forms.RadioSelect):
    template_name = "participant/widgets/differential.html"


class Prose(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A browser counts a line break as one character, but sends two."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


class PageData(forms.CharField):
    """JSON that the page's script fills in."""

    widget = forms.HiddenInput

    def __init__(self, read: Callable[[str], Any], default: str) -> None:
        super().__init__(required=False)
        self.read, self.default = read, default

    def clean(self, value: Any) -> Any:
        try:
            return self.read(super().clean(value) or self.default)
        except ValueError:
            raise forms.ValidationError(_("This could not be read. Please reload.")) from None


def _plain(limit: float | None) -> float | None:
    """A message should say 120, not 120.0."""
    return int(limit) if limit is not None and limit % 1 == 0 else limit


class TypedNumber(forms.FloatField):
    """A browser's own number box silently turns 2,5 into 25."""

    widget = forms.TextInput(attrs={"inputmode": "decimal", "class": "short"})

    def __init__(
        self, min_value: float | None = None, max_value: float | None = None, **options: Any
    ) -> None:
        super().__init__(min_value=_plain(min_value), max_value=_plain(max_value), **options)

    def to_python(self, value: Any) -> Any:
        # An input method types full-width digits, points and commas.
        text = normalize("NFKC", str(value or "")).strip()
        if re.fullmatch(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}", text):
            raise forms.ValidationError(_("Please write this without the comma, or with a point."))
        return super().to_python(text.replace(",", "."))

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        limits = {"data-min": self.min_value, "data-max": self.max_value}
        return {name: value for name, value in limits.items() if value is not None}


def too_young(age: int) -> str:
    return ngettext(
        "You must be at least %(age)s year old to take part.",
        "You must be at least %(age)s years old to take part.",
        age,
    ) % {"age": age}


class Age(TypedNumber):
    """In whole years, of someone who has said that they are at least `min_value`."""

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value is not None and value < self.min_value:
            raise forms.ValidationError(too_young(ceil(cast(float, self.min_value))))
        if value is not None and not value.is_integer():
            raise forms.ValidationError(forms.IntegerField.default_error_messages["invalid"])


def scale_field(labels: Sequence[object], **options: Any) -> forms.Field:
    """Answered with the number of a label, from 1."""
    options.setdefault("widget", forms.RadioSelect(attrs={"class": "scale"}))
    return forms.TypedChoiceField(
        choices=list(enumerate(labels, 1)),
        coerce=int,
        empty_value=None,
        **options,
    )


def choice_field(values: list[str], multiple: bool = False, **options: Any) -> forms.Field:
    choices = [(value, value) for value in values]
    if multiple:
        widget = forms.CheckboxSelectMultiple
        return forms.MultipleChoiceField(
            choices=choices, widget=widget, help_text=_("Tick all that apply."), **options
        )
    return forms.ChoiceField(choices=choices, widget=forms.RadioSelect, **options)


def text_field(**options: Any) -> forms.Field:
    return Prose(max_length=MAX_TEXT, widget=forms.Textarea({"rows": 2}), **options)
