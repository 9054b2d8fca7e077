"""Records into tables by COPY, which is quick, and keeps the times that the ORM would set to now."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models
from psycopg import sql
from psycopg.types.json import Jsonb

T = TypeVar("T")


def batches(things: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    remaining = iter(things)
    while batch := list(islice(remaining, size)):
        yield batch


def insert(model: type[models.Model], records: list[dict[str, Any]], **shared: Any) -> None:
    """`shared` holds values for every record, if the model has such fields."""
    if not records:
        return
    fields = [f for f in model._meta.concrete_fields if not isinstance(f, models.AutoField) or f.name in records[0]]
    names = sql.SQL(", ").join(sql.Identifier(field.column) for field in fields)
    statement = sql.SQL("COPY {} ({}) FROM STDIN").format(sql.Identifier(model._meta.db_table), names)
    with connection.wrap_database_errors, connection.cursor() as cursor, cursor.cursor.copy(statement) as copy:
        for record in records:
            copy.write_row([_cell(field, record if field.name in record else shared) for field in fields])


def _cell(field: "models.Field[Any, Any]", values: Mapping[str, Any]) -> Any:
    value = values[field.name] if field.name in values else field.get_default()
    return Jsonb(value) if isinstance(field, models.JSONField) and value is not None else value


def next_ids(model: type[models.Model], count: int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)",
            [model._meta.db_table, count],
        )
        return sorted(pk for (pk,) in cursor.fetchall())
