"""Putting a backup in place of an install, all at once or not at all.

The tables are made as they were when the backup was, filled, and then migrated like any others. That is one
transaction, so a damaged backup leaves the install as it was.
"""

import re
import shutil
import zlib
from collections.abc import Callable
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import msgspec
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import DateTimeField, Field, JSONField, Model

from kb import bulk
from kb.backups.layout import CORPUS, FORMAT_VERSION, MANIFEST, Manifest, stored_fields, table_entry
from kb.jobs import leases
from kb.models import Job, Predicate, Source, Term
from kb.store import corpus_store
from learners.corpus import store
from learners.errors import InputError

_DAMAGE = (BadZipFile, zlib.error, EOFError, msgspec.DecodeError, DataError, IntegrityError)


def restore(path: Path, *, replace: bool = False) -> Manifest:
    try:
        with ZipFile(path) as archive:
            manifest = _manifest(archive, path)
            _check_vacant(replace)
            _swap(archive, manifest, _checked_files(archive))
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged, or is not a backup of NELL ({error}). Nothing was changed.") from error
    return manifest


def _manifest(archive: ZipFile, path: Path) -> Manifest:
    if MANIFEST not in archive.namelist():
        raise BadZipFile("it has no manifest")
    newer = f"A newer NELL made {path}"
    version = msgspec.json.decode(archive.read(MANIFEST), type=dict).get("format")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(f"{newer}: it has format {version}, and this one reads up to {FORMAT_VERSION}. Upgrade NELL.")
    manifest = msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
    if manifest.corpus_format > store.FORMAT_VERSION:
        raise InputError(
            f"{newer}: its corpus has format {manifest.corpus_format}, "
            f"and this one reads up to {store.FORMAT_VERSION}. Upgrade NELL."
        )
    if unknown := sorted(set(manifest.migrations) - MigrationExecutor(connection).loader.graph.nodes.keys()):
        raise InputError(f"{newer}: this one lacks the migration {'.'.join(unknown[0])}. Upgrade NELL.")
    return manifest


def _check_vacant(replace: bool) -> None:
    if not replace and any(model._default_manager.exists() for model in (User, Predicate, Source, Term)):
        raise InputError(
            f"The install in {settings.NELL_HOME} is not empty. Choose another NELL_HOME (and DATABASE_URL), "
            "or add --replace to erase this one."
        )
    leases.release_abandoned()
    if Job.objects.filter(status=Job.Status.RUNNING).exists():
        raise InputError("NELL is working on this install. Stop `nell serve`, `nell learn` and the workers first.")


def _checked_files(archive: ZipFile) -> list[str]:
    """The store's files, each read to its end, which tests its checksum before any is replaced."""
    entries = [each for each in archive.infolist() if each.filename.startswith(CORPUS) and not each.is_dir()]
    names = [each.filename.removeprefix(CORPUS) for each in entries]
    for name in names:
        if not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)*", name):
            raise BadZipFile(f"it has a file named {name}")
        with archive.open(CORPUS + name) as entry:
            while entry.read(1 << 20):
                pass
    return names


def _swap(archive: ZipFile, manifest: Manifest, names: list[str]) -> None:
    """A shard's name derives from its content, so the new files can stand beside the old until the rows are in."""
    files = corpus_store().files
    # SQLite can alter tables only with its foreign keys off, which it cannot switch inside a transaction.
    with (
        connection.constraint_checks_disabled() if connection.vendor == "sqlite" else nullcontext(),
        transaction.atomic(),
    ):
        _load_tables(archive, manifest)
        Job.objects.filter(status=Job.Status.RUNNING).update(status=Job.Status.PENDING, lease=None)
        for name in names:
            with archive.open(CORPUS + name) as entry, files.replacing(name) as file:
                shutil.copyfileobj(entry, file)
    files.delete(set(files.names()).difference(names))


def _load_tables(archive: ZipFile, manifest: Manifest) -> None:
    with connection.cursor() as cursor:
        for table in [*connection.introspection.django_table_names(only_existing=True), "django_migrations"]:
            cascade = " CASCADE" if connection.vendor == "postgresql" else ""
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    state = executor.migrate(
        [], [step for step in everything if (step[0].app_label, step[0].name) in manifest.migrations]
    )
    models = [
        each for each in state.apps.get_models(include_auto_created=True) if each._meta.db_table in manifest.tables
    ]
    connection.check_constraints()  # On PostgreSQL this defers them again, after migrations made some immediate.
    for model in models:
        _load_rows(archive, model, manifest.tables[model._meta.db_table])
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes())
        if connection.vendor == "postgresql":  # Or it plans for empty tables until its autovacuum comes round.
            cursor.execute(f"ANALYZE {', '.join(connection.introspection.django_table_names(only_existing=True))}")


def _load_rows(archive: ZipFile, model: type[Model], names: list[str]) -> None:
    fields = {field.attname: field for field in stored_fields(model)}
    if fields.keys() != set(names) or (name := table_entry(model._meta.db_table)) not in archive.namelist():
        raise BadZipFile(f"its table {model._meta.db_table} is not what its migrations make")
    adapters = [(at, adapter) for at, each in enumerate(names) if (adapter := _adapter(fields[each]))]
    decoder = msgspec.json.Decoder(list)
    with archive.open(name) as entry:
        while lines := entry.read(1 << 20) + entry.readline():
            rows = decoder.decode_lines(lines)
            for at, adapter in adapters:
                for row in rows:
                    row[at] = None if row[at] is None else adapter(row[at])
            bulk.insert(model, " ".join(str(fields[each].column) for each in names), list(map(tuple, rows)))


def _adapter(field: "Field[Any, Any]") -> Callable[[Any], object] | None:
    """From JSON's value to the database's, where they differ."""
    if isinstance(field, DateTimeField):
        return lambda text: connection.ops.adapt_datetimefield_value(datetime.fromisoformat(text))
    return (lambda value: msgspec.json.encode(value).decode()) if isinstance(field, JSONField) else None
