"""Queries whose SQL the ORM writes only once, as that takes far longer than running it.

    @Prepared
    def _named(phase: Blank, name: Blank) -> QuerySet[Recruit]:
        return Recruit.objects.filter(phase=phase, name=name)

    recruit = _named.first(phase, "P-17")

The function gets an SQL expression for each positional argument, so it can only put them into
filters. Keyword arguments reach it as they are, and each combination of them has its own SQL.

Not for findings: a stamp repeats their queries elsewhere, and a plan belongs to one connection.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, Generic, NamedTuple

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BigIntegerField, Expression, Model, QuerySet, Value

from studies.database.columns import Columns, M
from studies.database.plans import rows_of

# What a query's function gets for an argument.
Blank = Any

# A parameter in the ORM's SQL. That of a blank is followed by the number of its argument.
_PARAMETER = re.compile(r"%%|%s(?:/\*(?P<blank>\d+)\*/)?")


class _Blank(Expression):
    def __init__(self, number: int, value: Any) -> None:
        super().__init__(BigIntegerField() if type(value) is int else Value(value).output_field)
        self.number, self.value = number, value

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        sql = f"%s/*{self.number}*/"
        if connection.vendor == "postgresql":
            # A plan is made before there is a value to tell the type.
            sql += f"::{self.output_field.db_type(connection)}"
        return sql, [self.output_field.get_db_prep_value(self.value, connection)]


class _Statement(NamedTuple):
    sql: str
    # One for each `%s`: a blank, or a constant of the query.
    parameters: list[Any]
    columns: Columns[Any]

    def run(self, values: Sequence[Any]) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        filled = (
            each.output_field.get_db_prep_value(values[each.number], connection)
            if isinstance(each, _Blank)
            else each
            for each in self.parameters
        )
        return rows_of(self.sql, *filled)


class Prepared(Generic[M]):
    """Only the SQL is kept: each call asks the database. An argument cannot be None."""

    def __init__(self, write: Callable[..., QuerySet[M, Any]]) -> None:
        self._write = write
        self._statements: dict[Hashable, _Statement] = {}

    def rows(self, *arguments: Any, **variant: Hashable) -> list[Any]:
        """As the database gives them, so only text and integers are alike in both databases."""
        return self._ask(arguments, variant)[1]

    def all(self, *arguments: Any, **variant: Hashable) -> Iterator[M]:
        """For a query of all of a model's fields."""
        statement, rows = self._ask(arguments, variant)
        return map(statement.columns.take, map(iter, rows))

    def first(self, *arguments: Any, **variant: Hashable) -> M | None:
        return next(self.all(*arguments, **variant), None)

    def _ask(
        self, arguments: Sequence[Any], variant: dict[str, Hashable]
    ) -> tuple[_Statement, list[Any]]:
        values = [each.pk if isinstance(each, Model) else each for each in arguments]
        key = len(values), *variant.items()
        if statement := self._statements.get(key):
            return statement, statement.run(values)
        blanks = [_Blank(*each) for each in enumerate(values)]
        self._statements[key], rows = _first_run(self._write(*blanks, **variant), blanks)
        return self._statements[key], rows


def _first_run(query: QuerySet[Any, Any], blanks: list[_Blank]) -> tuple[_Statement, list[Any]]:
    """Notes the SQL on its way to the database, and takes the rows before the ORM does."""
    noted = []

    def note(execute: Any, sql: str, parameters: Any, many: bool, context: Any) -> None:
        execute(sql, parameters, many, context)
        noted.append((sql, parameters, list(context["cursor"].fetchall())))

    with connections[DEFAULT_DB_ALIAS].execute_wrapper(note):
        list(query)
    [(sql, parameters, rows)] = noted
    columns = Columns(query.model, query.model._meta.db_table)
    return _Statement(*_with_blanks(sql, iter(parameters), blanks), columns), rows


def _with_blanks(sql: str, given: Iterator[Any], blanks: list[_Blank]) -> tuple[str, list[Any]]:
    connection, parameters = connections[DEFAULT_DB_ALIAS], []

    def rewrite(match: re.Match[str]) -> str:
        if match[0] == "%%":
            return "%%"
        value, number = next(given), match["blank"]
        if not number and connection.vendor == "postgresql":
            # A constant is written out, so that the plan can make use of its type and value.
            with connection.cursor() as cursor:
                return str(cursor.mogrify("%s", [value])).replace("%", "%%")
        parameters.append(blanks[int(number)] if number else value)
        return "%s"

    return _PARAMETER.sub(rewrite, sql), parameters
