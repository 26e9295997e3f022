"""The `read` job: parse files, and hand their documents on to be indexed.

Parsing is where a file can hang or crash a process, so the job's step is always the id of the file in hand.
"""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from kb.models import Exclusion, File, Job, State
from kb.sources import removal, spool
from kb.sources.indexing import Intake
from learners.corpus import formats
from learners.corpus.document import Document

MOST_OMISSIONS = 100
"""A file's row lists this many skipped parts, and counts the rest."""
SIGN_OF_LIFE = 1.0
"""Seconds between reports from within a long file."""


def read(job: Job, report: Callable[[str], None]) -> None:
    intake = Intake(job)
    excluded = cache(lambda source: set(Exclusion.objects.filter(source=source).values_list("what", flat=True)))
    for file in _unparsed(job):
        report(str(file.pk))
        documents, skipped, reported = 0, 0, time.monotonic()
        file.omissions = []
        for item in _items(file):
            if isinstance(item, Document) and item.key in excluded(file.source_id):
                item = formats.Skipped(item.title or file.name, removal.REMOVED)
            if not isinstance(item, formats.Skipped):
                intake.add(file, documents, item)
                documents += 1
            elif (skipped := skipped + 1) <= MOST_OMISSIONS:
                choices = [[choice.field, choice.example] for choice in item.choices]
                file.omissions.append({"name": item.name, "reason": item.reason, "choices": choices})
            if time.monotonic() - reported > SIGN_OF_LIFE:
                report(str(file.pk))
                reported = time.monotonic()
        file.documents, file.reason = documents, _reason(file, documents, skipped)
        intake.close(file)
    report("Queueing")
    intake.flush()
    spool.delete_downloads(job.arguments["files"])


def give_up(state: State, job: Job, reason: str) -> None:
    """Skip the file that was in hand, and queue the others again."""
    unparsed = _unparsed(job)
    culprit = next((file for file in unparsed if str(file.pk) == job.step), None)
    failed = [culprit] if culprit else unparsed
    File.objects.filter(pk__in=[file.pk for file in failed]).update(
        outcome=File.Outcome.FAILED, reason=f"Reading it failed: {reason}."
    )
    rest = [file.pk for file in unparsed if file not in failed]
    spool.delete_downloads(set(job.arguments["files"]).difference(rest))
    if rest:
        Job.objects.create(kind=job.kind, arguments=job.arguments | {"files": rest})


def _unparsed(job: Job) -> list[File]:
    files = File.objects.filter(pk__in=job.arguments["files"], outcome=File.Outcome.PENDING, documents=None)
    return list(files.order_by("pk"))


def _items(file: File) -> Iterator[Document | formats.Skipped]:
    fields = formats.Fields(**file.fields)
    path = Path(os.fsdecode(unquote_to_bytes(urlsplit(file.path).path)))
    try:
        if not file.path.startswith("file:"):
            download = spool.load_download(file.pk)
            for item in formats.read_bytes(download.body, download.url, download.content_type, fields):
                if isinstance(item, formats.Skipped) and item.name == download.url:
                    item = replace(item, name=file.name)
                yield item
        elif path.is_file():
            yield from formats.read(path, file.name, fields)
        else:
            path.stat()
            yield formats.Skipped(file.name, "It is not a regular file, or a folder that can be opened.")
    except OSError as error:
        yield formats.Skipped(file.name, f"It cannot be opened: {error.strerror}.")


def _reason(file: File, documents: int, skipped: int) -> str:
    if not skipped:
        return "" if documents else "It has no text."
    first = file.omissions[0]
    if skipped == 1 and first["name"] == file.name:
        return str(first["reason"])
    return f"{skipped:,} of its parts {'was' if skipped == 1 else 'were'} skipped. {first['name']}: {first['reason']}"
