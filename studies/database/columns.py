"""Reading the rows that a cursor gives."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, TextField, Value
from django.db.models.functions import Cast, Replace

M = TypeVar("M", bound=Model)


class Columns(Generic[M]):
    """A model's part of a SELECT, and of its rows. A field that is left out is deferred."""

    def __init__(self, model: type[M], alias: str, without: tuple[str, ...] = ()) -> None:
        self._model = model
        self._fields = [field for field in model._meta.fields if field.name not in without]
        self._names = [field.attname for field in self._fields]
        self.sql = ", ".join(f'{alias}."{field.column}"' for field in self._fields)

    def take(self, row: Iterator[Any]) -> M:
        return self._model.from_db(DEFAULT_DB_ALIAS, self._names, [*map(_read, self._fields, row)])


def as_text(field: str) -> Replace:
    """An id, spelt alike by both databases. Thousands of UUID objects are slow to make and hash."""
    return Replace(Cast(field, TextField()), Value("-"), output_field=TextField())


def _read(field: Any, stored: Any) -> Any:
    if hasattr(field, "from_db_value"):
        return field.from_db_value(stored, None, connections[DEFAULT_DB_ALIAS])
    value = field.to_python(stored)
    # SQLite keeps no time zone.
    return value.replace(tzinfo=value.tzinfo or UTC) if isinstance(value, datetime) else value
