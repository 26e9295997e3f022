"""Adding a file or a folder: each new or changed file gets a row, and jobs are queued to read them."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from django.conf import settings

from kb.models import File, Job, Source, State
from learners.errors import InputError

JOB_BYTES = 8 << 20
JOB_FILES = 2000
"""Small files are read together, so that their shards are not tiny."""


class Added(NamedTuple):
    source: Source
    files: list[int]
    """The ids of those to be read."""
    unchanged: int


def add_path(path: Path, *, name: str = "", kind: str = Source.Kind.PATH, fields: Mapping[str, str] = {}) -> Added:
    """Queue what is new at a path on this machine. Never pass a path that came from the site or the API.

    `fields` says which of a record's fields is its `text`, `title` or `date`, where that is not plain.
    """
    require(path)
    location = _text(path.resolve())
    source = Source.objects.get_or_create(location=location, defaults={"name": name or _text(path), "kind": kind})[0]
    chosen = {key: value for key, value in fields.items() if value}
    found = list(_files(source, path.resolve()))
    ids: list[int] = []
    unchanged = 0
    for group in _groups(found):
        with State.locked():
            known = {
                (file.path, file.version): file
                for file in source.files.filter(path__in=[file.path for file in group]).exclude(
                    outcome=File.Outcome.FAILED
                )
            }
            new = []
            for file in group:
                file.version += _fields_mark(chosen)
                if (old := known.get((file.path, file.version))) is None or old.outcome == File.Outcome.SKIPPED:
                    new.append(file)
                elif old.outcome == File.Outcome.PENDING:
                    ids.append(old.pk)
                else:
                    unchanged += 1
            if new := File.objects.bulk_create(new):
                Job.objects.create(kind="read", arguments={"files": [file.pk for file in new], "fields": chosen})
                ids += [file.pk for file in new]
    return Added(source, ids, unchanged)


def require(path: Path) -> None:
    if not path.exists():
        raise InputError(f"There is no file or folder {path}.")


def _fields_mark(chosen: dict[str, str]) -> str:
    """Other fields give other documents, so they make another version of the file."""
    return f" {crc32(repr(sorted(chosen.items())).encode()):x}" if chosen else ""


def _files(source: Source, root: Path) -> Iterator[File]:
    for path in _walk(root) if root.is_dir() else [root]:
        name = _text(path.relative_to(root) if path != root else Path(root.name))
        try:
            status = path.stat()
            size, version = status.st_size, f"{status.st_size} {status.st_mtime_ns}"
        except OSError:
            size, version = 0, ""  # Reading it will say why.
        yield File(source=source, path=path.as_uri(), name=name, size=size, version=version)


def _walk(root: Path) -> Iterator[Path]:
    """Every file below, in order of name, but for hidden ones and NELL's own. A link may not lead round in a circle."""
    visited = {settings.NELL_HOME}
    unreadable: list[OSError] = []
    for folder, folders, names in os.walk(root, onerror=unreadable.append, followlinks=True):
        if (real := Path(folder).resolve()) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))
    yield from (Path(error.filename) for error in unreadable)


def _groups(files: list[File]) -> Iterator[list[File]]:
    group: list[File] = []
    size = 0
    for file in files:
        if group and (size + file.size > JOB_BYTES or len(group) == JOB_FILES):
            yield group
            group, size = [], 0
        group.append(file)
        size += file.size
    if group:
        yield group


def _text(path: Path) -> str:
    """A path that a database can hold, even if its bytes are not UTF-8."""
    return os.fsencode(path).decode(errors="replace")
