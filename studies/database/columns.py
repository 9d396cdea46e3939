"""Reading the rows that a cursor gives."""

from collections.abc import Callable, Iterator
from datetime import UTC
from itertools import islice
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import (
    Aggregate,
    CharField,
    DateTimeField,
    IntegerField,
    Model,
    TextField,
    Value,
)
from django.db.models.functions import Cast, Replace

M = TypeVar("M", bound=Model)


class Columns(Generic[M]):
    """A model's part of a SELECT, and of its rows. A field that is left out is deferred."""

    def __init__(self, model: type[M], alias: str, without: tuple[str, ...] = ()) -> None:
        self._model = model
        fields = [field for field in model._meta.fields if field.name not in without]
        self._names = [field.attname for field in fields]
        self._readers = [(at, read) for at, each in enumerate(fields) if (read := _reader(each))]
        self.sql = ", ".join(f'{alias}."{field.column}"' for field in fields)

    def take(self, row: Iterator[Any]) -> M:
        values = list(islice(row, len(self._names)))
        for at, read in self._readers:
            values[at] = read(values[at])
        return self._model.from_db(DEFAULT_DB_ALIAS, self._names, values)


class Joined(Aggregate):
    """A group's values as one text, with commas and in any order. Thousands of rows are slower."""

    function = "STRING_AGG"
    template = "%(function)s(CAST(%(expressions)s AS text), ',')"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="GROUP_CONCAT", **context)


def as_text(field: str) -> Replace:
    """An id, spelt alike by both databases. Thousands of UUID objects are slow to make and hash."""
    return Replace(Cast(field, TextField()), Value("-"), output_field=TextField())


def _reader(field: Any) -> Callable[[Any], Any] | None:
    """None where both databases give the value as it is."""
    if hasattr(field, "from_db_value"):
        return lambda stored: field.from_db_value(stored, None, connections[DEFAULT_DB_ALIAS])
    if isinstance(field, DateTimeField):
        # SQLite keeps no time zone.
        return lambda time: time and time.replace(tzinfo=time.tzinfo or UTC)
    return None if isinstance(field, CharField | TextField | IntegerField) else field.to_python
