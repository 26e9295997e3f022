"""NELL_HOME and the database, created and migrated on first use."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection

MIGRATION_LOCK = int.from_bytes(b"nell")


def prepare() -> None:
    settings.NELL_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not _migrated():
        with _alone():
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def _alone() -> Iterator[None]:
    """Of the processes that start at once, one migrates, and the others then find nothing to do."""
    if connection.vendor == "sqlite":
        from filelock import FileLock

        with FileLock(settings.NELL_HOME / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def _migrated() -> bool:
    """Compare file names with the table of applied migrations: Django's own check imports every one of them."""
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return False  # Even connecting must wait for the lock, since two processes cannot both switch on WAL.
    shipped = {
        (app.label, path.stem) for app in apps.get_app_configs() for path in Path(app.path).glob("migrations/0*.py")
    }
    with connection.cursor() as cursor:
        try:
            cursor.execute("SELECT app, name FROM django_migrations")
        except DatabaseError:
            return False
        return shipped <= set(cursor.fetchall())
