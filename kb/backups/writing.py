"""Making a backup while the site runs. Shards never change, so the rows of one moment and their shards agree."""

import os
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import msgspec
from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from kb import bulk
from kb.backups.layout import APPS, CORPUS, FORMAT_VERSION, MANIFEST, Manifest, stored_fields, table_entry
from kb.consistency import frozen
from kb.models import File, Job, Shard, Source
from kb.sources import spool
from kb.store import corpus_store
from learners.corpus import kept, store
from learners.errors import InputError
from learners.storage import DRAFT

ATTEMPTS = 5
"""A job may rewrite a shard between our reading its row and our copying its files."""


def write(path: Path) -> None:
    """The file appears whole or not at all. It has the text and the password hashes, so only its owner reads it."""
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise InputError(f"Cannot write {path}: give the name of a file, in a folder that exists.")
    folder = corpus_store().files.folder
    if (folder and path.resolve().is_relative_to(folder)) or path.resolve() in _in_use():
        raise InputError(f"Cannot write {path}: NELL keeps its own data there.")
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.touch(mode=0o600)
        for remaining in reversed(range(ATTEMPTS)):
            try:
                _archive(draft, last_attempt=not remaining)
                break
            except FileNotFoundError as error:
                if not remaining:
                    raise InputError(f"The corpus store lacks {error.filename}, so no backup was made.") from error
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _in_use() -> list[Path]:
    return [Path(str(connection.settings_dict["NAME"])).resolve(), settings.NELL_HOME / "secret-key"]


def _archive(path: Path, last_attempt: bool) -> None:
    models = [model for app in APPS for model in apps.get_app_config(app).get_models(include_auto_created=True)]
    with path.open("wb") as file:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive, frozen():
            _copy_store(archive, last_attempt)
            manifest = Manifest(
                FORMAT_VERSION,
                store.FORMAT_VERSION,
                timezone.now(),
                sorted(each for each in MigrationRecorder(connection).applied_migrations() if each[0] in APPS),
                {model._meta.db_table: [field.attname for field in stored_fields(model)] for model in models},
            )
            archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
            encoder = msgspec.json.Encoder()
            for model in models:
                rows = model._base_manager.order_by().values_list(*manifest.tables[model._meta.db_table])
                with archive.open(table_entry(model._meta.db_table), "w", force_zip64=True) as entry:
                    for batch in bulk.batches(rows.iterator(bulk.BATCH)):
                        entry.write(encoder.encode_lines(batch))
        file.flush()
        os.fsync(file.fileno())


def _copy_store(archive: ZipFile, last_attempt: bool) -> None:
    """Text that waits to be read goes first, since a job may soon delete it. If it is gone for good, we do without."""
    files = corpus_store().files
    waiting, shards = dict.fromkeys(_waiting()), dict.fromkeys(_shards())
    others = [name for name in files.names() if "/" in name and name not in waiting and not name.endswith(DRAFT)]
    others = [name for name in others if not name.startswith(f"{kept.FOLDER}/")]  # It is large, and soon built again.
    for name in [*waiting, *shards, *others]:
        try:
            with files.fetched(name) as path:
                archive.write(path, CORPUS + name, ZIP_STORED if name.endswith(".parquet") else ZIP_DEFLATED)
        except FileNotFoundError:
            if name in shards or (name in waiting and not last_attempt):
                raise


def _shards() -> Iterator[str]:
    yield store.MARKER
    for shard in Shard.objects.values_list("name", flat=True):
        yield from (store.file_name(shard, part) for part in store.PARTS)


def _waiting() -> Iterator[str]:
    for arguments in Job.objects.open().values_list("arguments", flat=True):
        yield from (arguments[key] for key in ("parcel", "copies") if key in arguments)
    unread = File.objects.filter(outcome=File.Outcome.PENDING, documents=None).exclude(source__kind=Source.Kind.PATH)
    for id, path in unread.values_list("pk", "path"):
        yield path if path.startswith(spool.UPLOADS) else f"{spool.DOWNLOADS}{id}"
