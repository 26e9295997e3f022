"""Files that arrive over the network. Each upload becomes a source, and its files are kept only until they are read."""

import shutil
import time
from collections.abc import Sequence
from uuid import uuid4

from django.core.files import File as Content
from django.core.files.storage import FileSystemStorage

from kb.models import File, Source
from kb.sources import spool
from kb.sources.adding import Added, add_path, read_again
from kb.sources.options import Options
from kb.sources.web import visits
from learners.errors import InputError

LONGEST_NAME = 60
"""Of the stem, in characters. File systems count bytes, up to four to a character."""
GRACE = 60
"""Seconds for which an upload is left alone after its last write, while its files are being listed."""


def add_upload(files: Sequence[Content], options: Options | None = None) -> Added:
    if not files:
        raise InputError("Choose a file first.")
    folder = spool.uploads() / uuid4().hex
    storage = FileSystemStorage(folder)
    names = [storage.save(_safe(file.name or ""), file) for file in files]
    folder.touch()
    name = names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"
    return add_path(folder, options, name=name, kind=Source.Kind.UPLOAD)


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
    for folder in spool.uploads().glob("*"):
        if time.time() - folder.stat().st_mtime > GRACE:
            files = File.objects.filter(source__location=str(folder.resolve()))
            if not any(file.outcome == File.Outcome.PENDING or choices(file) for file in files):
                shutil.rmtree(folder, ignore_errors=True)


def _safe(name: str) -> str:
    """No folders, no leading dot, which would hide it, and nothing that a file system refuses."""
    name = "".join(each for each in name.replace("\\", "/").rpartition("/")[2] if each.isprintable()).lstrip(". ")
    if len(name) > LONGEST_NAME:
        name = f"{name[: LONGEST_NAME - 15]}…{name[-14:]}"
    return name or "text"
