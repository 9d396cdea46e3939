"""A table as lines of JSON, with values that are exact and mean the same to every database."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.db import connection, connections
from django.db.models import Expression, Field, FileField, Model, TextField, Value
from django.db.models.functions import Cast

ROWS_AT_ONCE = 200
# By table and column. A backup has them empty: even encrypted, they must not leave the site.
SECRETS = {("studies_prolificaccount", "sealed_token")}


def fields_of(model: type[Model]) -> dict[str, Field[Any, Any]]:
    return {str(field.column): field for field in model._meta.concrete_fields}


def dump(model: type[Model]) -> Iterator[bytes]:
    wanted = [_stored_as(model, field) for field in fields_of(model).values()]
    for row in model._base_manager.order_by().values_list(*wanted).iterator(ROWS_AT_ONCE):
        yield json.dumps(row, default=_as_text, separators=(",", ":")).encode() + b"\n"


def load(model: type[Model], columns: list[str], lines: Iterable[bytes]) -> None:
    """In plain SQL, so that no default, signal or automatic date changes a value."""
    database, quote = connections["default"], connection.ops.quote_name
    fields = [fields_of(model)[column] for column in columns]
    insert = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) "
        f"VALUES ({', '.join(['%s'] * len(columns))})"
    )
    rows = (
        [
            value if _is_text(field) else field.get_db_prep_save(field.to_python(value), database)
            for field, value in zip(fields, json.loads(line), strict=True)
        ]
        for line in lines
    )
    with database.cursor() as cursor:
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            cursor.executemany(insert, batch)


def files_named_by(models: Iterable[type[Model]]) -> set[str]:
    return {
        name
        for model in models
        for field in model._meta.concrete_fields
        if isinstance(field, FileField)
        for name in model._base_manager.values_list(field.name, flat=True).iterator()
        if name
    }


def last_id(model: type[Model]) -> int | None:
    if not (field := model._meta.auto_field):
        return None
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            sequence = "pg_get_serial_sequence(%s, %s)"
            cursor.execute(f"SELECT pg_sequence_last_value({sequence})", [table, field.column])
        return cursor.fetchone()[0] or None


def count_on_from(model: type[Model], last: int) -> None:
    """Jobs name rows by id, so not even a deleted row's id may be given out again."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        else:
            sequence = "pg_get_serial_sequence(%s, %s)"
            cursor.execute(f"SELECT setval({sequence}, %s)", [table, model._meta.pk.column, last])


def _stored_as(model: type[Model], field: Field[Any, Any]) -> Expression | str:
    if (model._meta.db_table, field.column) in SECRETS:
        return Value("")
    return Cast(field.attname, TextField()) if _is_text(field) else field.attname


def _is_text(field: Field[Any, Any]) -> bool:
    """JSON is stored as text, and is copied without being parsed."""
    return field.get_internal_type() == "TextField"


def _as_text(value: object) -> str:
    """In the form that the value's field reads with `to_python`."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
