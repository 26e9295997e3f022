"""Files that arrive over the network. Each upload becomes a source, and its files are kept only until they are read."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby
from uuid import uuid4

from django.core.files import File as Content
from django.utils import timezone

from kb.models import File, Job, Source, State
from kb.sources import spool
from kb.sources.adding import Added, Sighting, groups, read_again
from kb.sources.options import Options
from kb.sources.web import visits
from kb.store import corpus_store
from learners.errors import InputError

LONGEST_NAME = 60
"""In characters, so that a list of sources stays readable."""


def add_upload(files: Sequence[Content], options: Options | None = None) -> Added:
    if not files:
        raise InputError("Choose a file first.")
    names = [_safe(file.name or "") for file in files]
    name = names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"
    source = Source.objects.create(kind=Source.Kind.UPLOAD, location=f"{spool.UPLOADS}{uuid4().hex}", name=name)
    try:
        (options or Options()).apply(source)
        stored = [_store(source, number, *each) for number, each in enumerate(zip(names, files, strict=True))]
    except BaseException:
        source.delete()
        raise
    ids: list[int] = []
    with State.locked():
        for group in groups(sorted(stored, key=lambda each: each.name)):
            rows = [File(source=source, fields=source.fields, **each._asdict()) for each in group]
            listed = [row.pk for row in File.objects.bulk_create(rows)]
            Job.objects.create(kind="read", arguments={"files": listed})
            ids += listed
    return Added(source, ids, 0)


def choose_text_field(file: File, field: str) -> None:
    """Read a file again, now that someone has said which field of its records is the text.

    The site may not have a path on the server read, so for those the choice is made by `nell add`.
    """
    if file.source.kind == Source.Kind.PATH or field not in dict(choices(file)):
        raise InputError("That is not one of the choices for this file.")
    if file.source.kind == Source.Kind.WEB:
        visits.add_url(file.source.location, Options(fields={"text": field}))
    else:
        read_again(file, {"text": field})


def choices(file: File) -> list[tuple[str, str]]:
    """The fields that could be the text, each with an example."""
    return list({field: example for omission in file.omissions for field, example in omission["choices"]}.items())


def tidy() -> None:
    """Delete the uploads that nothing will read again, so that removed text does not linger."""
    store = corpus_store().files
    for location, names in groupby(store.names(spool.UPLOADS), lambda name: name.rpartition("/")[0]):
        if not _wanted(Source.objects.filter(location=location).first()):
            store.delete(names)


def _wanted(source: Source | None) -> bool:
    if source and (files := list(source.files.all())):
        return any(file.outcome == File.Outcome.PENDING or choices(file) for file in files)
    return bool(source and timezone.now() - source.added < timedelta(seconds=spool.LONGEST_WRITE))


def _store(source: Source, number: int, name: str, content: Content) -> Sighting:
    with corpus_store().files.replacing(path := f"{source.location}/{number}") as file:
        file.writelines(content.chunks())
        return Sighting(path, name, file.tell(), "")


def _safe(name: str) -> str:
    """No folders, no leading dot, and nothing that cannot be shown."""
    name = "".join(each for each in name.replace("\\", "/").rpartition("/")[2] if each.isprintable()).lstrip(". ")
    if len(name) > LONGEST_NAME:
        name = f"{name[: LONGEST_NAME - 15]}…{name[-14:]}"
    return name or "text"
