"""Many queries that all see the database as it was at one moment, while others go on writing."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from kb.models import State


@contextmanager
def frozen() -> Iterator[State]:
    """For reading alone. It takes no lock, so it can last as long as a download does."""
    State.get()  # The first call creates the row.
    if connection.in_atomic_block:
        yield State.get()
    elif connection.vendor == "sqlite":
        # Django would begin with IMMEDIATE, which holds up every writer.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield State.get()
        finally:
            connection.rollback()
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            cursor.execute("SET LOCAL cursor_tuple_fraction = 1")  # Every cursor is read to its end.
            yield State.get()
