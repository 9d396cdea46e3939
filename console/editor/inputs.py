"""A form field for each kind of field in the schema."""

import json
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from django import forms
from pydantic.fields import FieldInfo

from console.editor.words import FILL_IN, MARKDOWN, REPORTED, is_setting, keyword, words_for
from replays.schema import Part
from studies.design.fields import Prose, TypedNumber
from studies.design.judging import TRIAL_TYPES

MAX_ROWS = 100


class Lines(Prose):
    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).split("\n") if line.strip()]


class AsJSON(forms.JSONField):
    """For a game's setting that no plainer box can hold."""

    default_error_messages = {"invalid": 'Write this as JSON, such as [1, 2] or {"size": 9}.'}
    # An empty list or dictionary is a value.
    empty_values = [None, ""]

    def __init__(self, value: Any) -> None:
        long = len(json.dumps(value)) > 40
        widget = forms.Textarea({"rows": 4}) if long else forms.TextInput
        super().__init__(initial=value, widget=widget, help_text="As JSON.")


class Ticks(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def clean(self, value: Any) -> list[str]:
        """Those that stay keep their order."""
        ticked = super().clean(value)
        return [each for each in dict.fromkeys([*self.initial, *ticked]) if each in ticked]


class RowsInput(forms.Widget):
    """A list of small parts, and an empty row for one more. A row left empty is dropped."""

    template_name = "console/editor/rows.html"
    use_fieldset = True

    def __init__(self, part: type[Part]) -> None:
        super().__init__()
        self.part = part

    def label_of(self, name: str) -> str:
        return words_for(self.part, name).label

    def _row(self, prefix: str, values: dict[str, Any], data: Any = None) -> forms.Form:
        row = forms.Form(data, prefix=prefix, use_required_attribute=False)
        row.fields = {
            name: field_for(self.part, name, values.get(name)) for name in self.part.model_fields
        }
        return row

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        values: list[dict[str, Any]] = [*value, {}]
        rows = [self._row(f"{name}-{at}", each) for at, each in enumerate(values)]
        return {"rows": rows, "disabled": attrs.get("disabled")}

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[dict[str, Any]]:
        sent = {key.rpartition("-")[0] for key in data}
        prefixes = (f"{name}-{at}" for at in range(MAX_ROWS))
        rows = (self._row(prefix, {}, data) for prefix in prefixes if prefix in sent)
        typed = (
            {key: field.to_python(row[key].data) for key, field in row.fields.items()}
            for row in rows
        )
        return [
            {key: value for key, value in row.items() if value != ""}
            for row in typed
            if any(row.values())
        ]


def bare(annotation: Any) -> Any:
    """Without its constraints, and without `| None`."""
    if get_origin(annotation) in (Annotated, Union, UnionType):
        return bare(next(each for each in get_args(annotation) if each is not NoneType))
    return annotation


def is_part(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Part)


def field_for(part: type[Part], name: str, value: Any) -> forms.Field:
    """The schema does the checking, so the field only reads what was typed."""
    info, words = part.model_fields[name], words_for(part, name)
    is_trial = name == "trial" and not is_setting(part, name)
    kind = Literal[tuple(sorted(TRIAL_TYPES))] if is_trial else bare(info.annotation)
    if isinstance(kind, type) and issubclass(kind, Enum):
        kind = Literal[tuple(each.value for each in kind)]
    long = MARKDOWN in words.help or REPORTED in words.help or "as text" in words.label
    field = _field(kind, info, value, long)
    field.label = words.label
    field.help_text = f"{words.help} {field.help_text}".strip()
    # A tick that must be given may still be a no.
    field.required = info.is_required() and kind is not bool
    field.error_messages["required"] = FILL_IN.capitalize()
    return field


def _field(kind: Any, info: FieldInfo, value: Any, long: bool) -> forms.Field:
    if kind is bool and info.default is None:
        choices = [("", "The default"), (True, "Yes"), (False, "No")]
        return forms.NullBooleanField(initial=value, widget=forms.Select(choices=choices))
    if kind is bool:
        return forms.BooleanField(initial=value)
    if kind is int:
        return forms.IntegerField(initial=value, widget=forms.TextInput({"inputmode": "numeric"}))
    if kind is float:
        return TypedNumber(initial=value, widget=forms.TextInput({"inputmode": "decimal"}))
    if get_origin(kind) is Literal:
        unset = [("", "The default")] if info.default is None else []
        values = {str(each): each for each in get_args(kind)}
        return forms.TypedChoiceField(
            initial=value, choices=unset + _choices(kind), coerce=lambda x: values.get(str(x))
        )
    if get_origin(kind) is list and (field := _list_field(bare(get_args(kind)[0]), value or [])):
        return field
    if not isinstance(value, str | None) or (get_origin(kind) or kind) in (list, tuple, set, dict):
        return AsJSON(value)
    if long or "\n" in (value or ""):
        return Prose(initial=value, widget=forms.Textarea({"rows": 6}))
    return Prose(initial=value)


def _list_field(kind: Any, values: list[Any]) -> forms.Field | None:
    if is_part(kind):
        return forms.Field(initial=values, widget=RowsInput(kind))
    if get_origin(kind) is Literal and all(isinstance(each, str) for each in get_args(kind)):
        return Ticks(initial=values, choices=_choices(kind))
    if kind not in (str, int, float):
        return None
    widget = forms.Textarea({"rows": max(2, len(values) + 1), "class": "lines"})
    return Lines(initial="\n".join(map(str, values)), widget=widget, help_text="One a line.")


def _choices(literal: Any) -> list[tuple[str, str]]:
    return [(str(each), keyword(str(each))) for each in get_args(literal)]
