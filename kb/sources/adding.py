"""Adding a file or a folder, and looking at it again: each new or changed file gets a row, and a job to read it."""

import os
import time
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils import timezone

from kb import bulk
from kb.models import File, Job, Occurrence, Source, State
from kb.sources import removal, spool
from kb.sources.options import MINUTE, Options, next_visit
from learners.errors import InputError

JOB_BYTES = 8 << 20
JOB_FILES = 2000
"""Small files are read together, so that their shards are not tiny."""
REST = 500
"""A folder is looked at every minute, or if it is large, after this many times the work of looking."""


class Added(NamedTuple):
    source: Source
    files: list[int]
    """The ids of those to be read."""
    unchanged: int


class Sighting(NamedTuple):
    path: str
    name: str
    size: int
    version: str


class Known(NamedTuple):
    """The latest version of a file."""

    id: int
    version: str
    outcome: str
    fields: dict[str, str]
    missing: bool


def add_path(path: Path, options: Options | None = None, *, name: str = "") -> Added:
    """Queue what is new at a path on this machine. Never pass a path that came from the site or the API."""
    require(path)
    options = options or Options()
    location = _text(path.resolve())
    source = Source.objects.get_or_create(location=location, defaults={"name": name or _text(path)})[0]
    options.apply(source)
    removal.readmit(source, path.resolve().as_uri())
    return _visit(source, path.resolve(), options.chosen_fields, retried=(File.Outcome.SKIPPED, File.Outcome.FAILED))


def revisit(source: Source) -> Added:
    """On the schedule, a file that could not be read is left alone until it changes."""
    return _visit(source, Path(source.location), {}, retried=())


def read_again(file: File, fields: Mapping[str, str]) -> None:
    with State.locked():
        file.pk, file.outcome, file.documents, file.reason, file.omissions = None, File.Outcome.PENDING, None, "", []
        file.fields |= fields
        file.save()
        Job.objects.create(kind="read", arguments={"files": [file.pk]})


def require(path: Path) -> None:
    if not path.exists():
        raise InputError(f"There is no file or folder {path}.")


def _visit(source: Source, root: Path, chosen: dict[str, str], retried: Collection[str]) -> Added:
    began, work = timezone.now(), time.thread_time()
    unreadable: list[str] = []
    excluded = set(source.exclusions.values_list("what", flat=True))
    seen = [each for each in _sightings(root, unreadable) if each.path not in excluded]
    known = _known(source)

    def is_new(each: Sighting, old: Known | None) -> bool:
        return not old or old.version != each.version or old.fields | chosen != old.fields or old.outcome in retried

    new = [each for each in seen if is_new(each, known.get(each.path))]
    _note_missing(source, known, {each.path for each in seen}, unreadable)
    due = next_visit(source, max(MINUTE, REST * (time.thread_time() - work)))
    Source.objects.filter(pk=source.pk).update(visited=began, due=due)

    pending = source.files.filter(outcome=File.Outcome.PENDING)
    ids = dict(pending.order_by("pk").values_list("path", "pk"))
    for group in groups(new):
        # Workers over Redis may be on hosts that do not have these files.
        copies = spool.save_copies([each.path for each in group]) if settings.REDIS_URL else {}
        with State.locked():
            if not Source.objects.filter(pk=source.pk).exists():
                spool.delete_copies(copies)
                break
            known = _known(source, [each.path for each in group])  # Another command may be adding the same.
            files = File.objects.bulk_create(
                File(source=source, fields=(old.fields if old else source.fields) | chosen, **each._asdict())
                for each in group
                if is_new(each, old := known.get(each.path))
            )
            if files:
                Job.objects.create(kind="read", arguments={"files": [file.pk for file in files]} | copies)
            else:
                spool.delete_copies(copies)
            ids |= {path: old.id for path, old in known.items()} | {file.path: file.pk for file in files}
    return Added(source, sorted(ids.values()), sum(each.path not in ids for each in seen))


def _known(source: Source, paths: Collection[str] | None = None) -> dict[str, Known]:
    files = source.files.all() if paths is None else source.files.filter(path__in=paths)
    return {path: Known(*row) for path, *row in files.order_by("pk").values_list("path", *Known._fields)}


def _note_missing(source: Source, known: dict[str, Known], seen: set[str], unreadable: list[str]) -> None:
    """A file that is gone keeps its text, unless the source is pruned or has that text under another name."""
    gone = {path for path in known if path not in seen and not path.startswith(tuple(unreadable))}
    for missing in (True, False):
        for batch in bulk.batches(path for path, old in known.items() if old.missing != (path in gone) == missing):
            source.files.filter(path__in=batch).update(missing=missing)
    if not gone or not seen:  # A folder with nothing in it may be a disk that is not mounted.
        return
    dropped = source.files.filter(missing=True)
    if not source.prune:
        elsewhere = Occurrence.objects.filter(document=OuterRef("document"), file__source=source, file__missing=False)
        dropped = dropped.exclude(Exists(Occurrence.objects.filter(~Exists(elsewhere), file=OuterRef("pk"))))
        dropped = dropped.exclude(outcome=File.Outcome.PENDING)
    if dropped.exists():
        with State.locked() as state:
            removal.drop_files(state, list(dropped.values_list("pk", flat=True)))


def _sightings(root: Path, unreadable: list[str]) -> Iterator[Sighting]:
    """Adds to `unreadable` the start of the paths in each folder that cannot be listed."""
    if not os.path.lexists(root):
        return
    errors: list[OSError] = []
    paths = list(_walk(root, errors)) if root.is_dir() else [root]
    closed = [Path(error.filename) for error in errors]
    unreadable += [f"{path.as_uri()}/" for path in closed]
    for path in paths + closed:
        name = _text(path.relative_to(root) if path != root else Path(root.name))
        try:
            status = path.stat()
            size, version = status.st_size, f"{status.st_size} {status.st_mtime_ns}"
        except OSError:
            size, version = 0, ""  # Reading it will say why.
        yield Sighting(path.as_uri(), name, size, version)


def _walk(root: Path, errors: list[OSError]) -> Iterator[Path]:
    """Every file below, in order of name, but for hidden ones and NELL's own. A link may not lead round in a circle."""
    visited = {settings.NELL_HOME, Path(settings.NELL_STORE or settings.NELL_HOME)}
    for folder, folders, names in os.walk(root, onerror=errors.append, followlinks=True):
        if (real := Path(folder).resolve()) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$")))


def groups(files: list[Sighting]) -> Iterator[list[Sighting]]:
    group: list[Sighting] = []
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
