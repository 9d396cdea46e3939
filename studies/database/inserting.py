"""Storing rows while a crowd waits. The ORM takes longer to write an INSERT than to run it."""

from collections.abc import Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model


def insert(row: Model) -> None:
    """For a row that is not used afterwards, as it does not learn its id."""
    insert_like(row, [{}])


def insert_like(like: Model, rows: Sequence[dict[str, Any]]) -> None:
    """Each row gives the same fields, and the rest are as in `like`. No signal is sent."""
    if not rows:
        return
    connection, fields = connections[DEFAULT_DB_ALIAS], like._meta.fields
    own = [field for field in fields if field.attname in rows[0]]
    # An empty field is left to the database, which makes it NULL or the next id.
    same = {
        field: field.get_db_prep_save(value, connection)
        for field in fields
        if field.attname not in rows[0] and (value := field.pre_save(like, add=True)) is not None
    }
    values = []
    for row in rows:
        values += [field.get_db_prep_save(row[field.attname], connection) for field in own]
        values += same.values()
    columns = [f'"{field.column}"' for field in (*own, *same)]
    marks = ", ".join([f"({', '.join(['%s'] * len(columns))})"] * len(rows))
    with connection.cursor() as cursor:
        table = f"{like._meta.db_table} ({', '.join(columns)})"
        cursor.execute(f"INSERT INTO {table} VALUES {marks}", values)
