"""Rows by the hundred thousand, without building a model for each."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model
from django.db.models.expressions import RawSQL

BATCH = 2000
"""Rows in an `IN` list, or in a transaction that writes little for each."""

T = TypeVar("T")


def batches(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def among(values: Sequence[object]) -> RawSQL:
    """One batch for an `__in` lookup, with none of the work that the ORM does for each value. Never an empty one."""
    return RawSQL(", ".join(["%s"] * len(values)), values)


def insert(model: type[Model], columns: str, rows: Sequence[tuple[Any, ...]]) -> None:
    """`columns` is separated by spaces. A row that would break a unique constraint is left out."""
    names = [connection.ops.quote_name(column) for column in columns.split()]
    statement = f"INSERT INTO {model._meta.db_table} ({', '.join(names)}) VALUES {{}} ON CONFLICT DO NOTHING"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            from psycopg2.extras import execute_values

            execute_values(cursor.cursor, statement.format("%s"), rows, page_size=BATCH)
        else:
            cursor.executemany(statement.format(f"({', '.join(['%s'] * len(names))})"), rows)


def delete(model: type[Model], column: str, values: Sequence[object]) -> None:
    """One batch, with none of the work that the ORM does for each value."""
    if values:
        with connection.cursor() as cursor:
            marks = ", ".join(["%s"] * len(values))
            cursor.execute(f"DELETE FROM {model._meta.db_table} WHERE {column} IN ({marks})", list(values))  # type: ignore[arg-type]
