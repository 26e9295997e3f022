"""The `read` job: parse files, and hand their documents on to be indexed.

Parsing is where a file can hang or crash a process, so the job's step is always the id of the file in hand.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from zipfile import ZipFile

from kb.models import Exclusion, File, Job, State
from kb.sources import removal, spool
from kb.sources.indexing import Intake
from kb.store import corpus_store
from learners.corpus import formats
from learners.corpus.document import Document

MOST_OMISSIONS = 100
"""A file's row lists this many skipped parts, and counts the rest."""
SIGN_OF_LIFE = 1.0
"""Seconds between reports from within a long file."""


def read(job: Job, report: Callable[[str], None]) -> None:
    files, copied = _unparsed(job), job.arguments.get("copies")
    with spool.opened_copies(copied) if copied and files else nullcontext() as copies:
        _parse(job, files, copies, report)
    _clear_spool(job, [])


def _parse(job: Job, files: list[File], copies: ZipFile | None, report: Callable[[str], None]) -> None:
    intake = Intake(job)
    excluded = cache(lambda source: set(Exclusion.objects.filter(source=source).values_list("what", flat=True)))
    for file in files:
        report(str(file.pk))
        documents, skipped, reported = 0, 0, time.monotonic()
        file.omissions = []
        for item in _items(job, file, copies):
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
        file.documents, file.reason = documents, _reason(file, skipped)
        intake.close(file)
    report("Queueing")
    intake.flush()


def give_up(state: State, job: Job, reason: str) -> None:
    """Skip the file that was in hand, and queue the others again."""
    unparsed = _unparsed(job)
    culprit = next((file for file in unparsed if str(file.pk) == job.step), None)
    failed = [culprit] if culprit else unparsed
    File.objects.filter(pk__in=[file.pk for file in failed]).update(
        outcome=File.Outcome.FAILED, reason=f"Reading it failed: {reason}."
    )
    rest = [file.pk for file in unparsed if file not in failed]
    _clear_spool(job, rest)
    if rest:
        Job.objects.create(kind=job.kind, arguments=job.arguments | {"files": rest})


def _clear_spool(job: Job, rest: list[int]) -> None:
    spool.delete_downloads(set(job.arguments["files"]).difference(rest))
    if not rest:
        spool.delete_copies(job.arguments)


def _unparsed(job: Job) -> list[File]:
    files = File.objects.filter(pk__in=job.arguments["files"], outcome=File.Outcome.PENDING, documents=None)
    return list(files.order_by("pk"))


def _items(job: Job, file: File, copies: ZipFile | None) -> Iterator[Document | formats.Skipped]:
    fields = formats.Fields(**file.fields)
    if file.path.startswith(spool.UPLOADS):
        with corpus_store().files.fetched(file.path) as path:
            yield from formats.read(path, file.name, fields)
    elif not file.path.startswith("file:"):
        yield from _downloaded(file, fields)
    elif reason := job.arguments["unopened"].get(file.path) if copies else spool.irregularity(spool.on_disk(file.path)):
        yield formats.Skipped(file.name, reason)
    else:
        with spool.unpacked(copies, file.path) if copies else nullcontext(spool.on_disk(file.path)) as path:
            yield from formats.read(path, file.name, fields)


def _downloaded(file: File, fields: formats.Fields) -> Iterator[Document | formats.Skipped]:
    try:
        download = spool.load_download(file.pk)
    except FileNotFoundError as error:
        yield formats.Skipped(file.name, f"It cannot be opened: {error.strerror}.")
        return
    for item in formats.read_bytes(download.body, download.url, download.content_type, fields):
        yield replace(item, name=file.name) if isinstance(item, formats.Skipped) and item.name == download.url else item


def _reason(file: File, skipped: int) -> str:
    if not skipped:
        return ""
    first = file.omissions[0]
    if skipped == 1 and first["name"] == file.name:
        return str(first["reason"])
    return f"{skipped:,} of its parts {'was' if skipped == 1 else 'were'} skipped. {first['name']}: {first['reason']}"
