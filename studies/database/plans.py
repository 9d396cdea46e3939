"""PostgreSQL takes longer to plan a page's joins than to run them, so it is asked to keep plans."""

from typing import Any
from weakref import WeakKeyDictionary

from django.db import DEFAULT_DB_ALIAS, connections

# For each connection, the name of each statement that it has planned.
_planned: WeakKeyDictionary[object, dict[str, str]] = WeakKeyDictionary()


def rows_of(sql: str, *values: Any) -> list[Any]:
    """Runs a SELECT that is often repeated, and has `%s` for each value."""
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            planned = _planned.setdefault(connection.connection, {})
            if sql not in planned:
                name, numbered = f"page_{len(planned)}", (f"${at + 1}" for at in range(len(values)))
                cursor.execute(f"PREPARE {name} AS {sql % tuple(numbered)}")
                planned[sql] = name
            sql = f"EXECUTE {planned[sql]}({', '.join(['%s'] * len(values))})"
        cursor.execute(sql, values)
        return list(cursor.fetchall())
