"""From parsed documents to live shards.

An `Intake` cuts the stream of documents into parcels of one shard's size, and queues an `index` job for each. So one
huge file keeps every core busy, and a thousand small ones share a shard.
"""

import zlib
from collections.abc import Callable, Collection
from typing import NamedTuple

import msgspec
from django.db.models import Count, Q

from kb import bulk
from kb.jobs import leases
from kb.models import Change, Document, File, Job, Occurrence, Shard, State
from kb.sources import compaction, removal, spool
from kb.store import corpus_store
from learners.corpus import document

SHARD_CHARACTERS = 6_000_000
"""Large enough for array code to pay, and small enough to index in seconds."""
SHARD_DOCUMENTS = 8000
"""Their rows are written in one transaction, which must stay short."""
EMPTIED = ("It is empty.", "It holds no text.")


class Entry(NamedTuple):
    file: int
    position: int
    document: document.Document


class Intake:
    """Takes in the documents of pending files, for a job that holds its lease."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._entries: list[Entry] = []
        self._characters = 0
        self._closed: list[File] = []

    def add(self, file: File, position: int, found: document.Document) -> None:
        if self._characters >= SHARD_CHARACTERS or len(self._entries) >= SHARD_DOCUMENTS:
            self.flush()
        self._entries.append(Entry(file.pk, position, found))
        self._characters += len(found.text)

    def close(self, file: File) -> None:
        """The file has no more documents. Its `documents`, `reason` and `omissions` will be saved."""
        self._closed.append(file)

    def flush(self) -> None:
        # An attempt that dies here leaves a parcel with no job. The next attempt writes the same one over it.
        number, content = self._job.arguments.get("parcels", 0), msgspec.msgpack.encode(self._entries)
        parcel = f"{spool.PARCELS}{self._job.pk}-{number}-{zlib.crc32(content):x}"
        if files := sorted({entry.file for entry in self._entries}):
            corpus_store().files.write(parcel, content)
        with State.locked() as state:
            leases.renew(self._job)
            if files:
                Job.objects.create(kind="index", arguments={"parcel": parcel, "files": files})
            self._job.arguments["parcels"] = number + 1
            self._job.save(update_fields=["arguments"])
            _save_parsed(self._closed)
            _conclude(state, [file.pk for file in self._closed])
        self._entries, self._characters, self._closed = [], 0, []


def index(job: Job, report: Callable[[str], None]) -> None:
    """The `index` job: write a parcel's new documents as a shard, and list every occurrence."""
    files = corpus_store().files
    entries = msgspec.msgpack.decode(files.read(job.arguments["parcel"]), type=list[Entry])
    while not _try_index(job, entries):
        report("Another job stored some of these documents first")
    files.delete([job.arguments["parcel"]])


def give_up(state: State, job: Job, reason: str) -> None:
    pending = File.objects.filter(pk__in=job.arguments["files"], outcome=File.Outcome.PENDING)
    pending.update(outcome=File.Outcome.FAILED, reason=f"Indexing it failed: {reason}.")
    corpus_store().files.delete([job.arguments["parcel"]])


def _try_index(job: Job, parcel: list[Entry]) -> bool:
    """The slow part runs outside the lock, so it must be done again if what is new has changed meanwhile."""
    entries, new = _sort_out(parcel)
    shard = corpus_store().write([entry.document for entry in new.values()]) if new else None
    with State.locked() as state:
        leases.renew(job)
        # A shard has the name of any that held the same documents, and may have been deleted as that one.
        if _sort_out(parcel) != (entries, new) or (shard and not corpus_store().has(shard.name)):
            if shard:
                compaction.discard_shard(shard.name)
            return False
        revived = removal.revive(state, {entry.document.key for entry in entries} - new.keys())
        if shard:
            Shard.objects.get_or_create(name=shard.name, defaults={"words": sum(shard.words.values())})
            compaction.merge_small_shards()
            rows = [
                (key, shard.name, _storable(new[key].document.title), words, False)
                for key, words in shard.words.items()
            ]
            bulk.insert(Document, "key shard_id title words hidden", rows)
            state.documents += len(rows)
            state.words += sum(shard.words.values())
        if shard or revived:
            state.change(Change.Kind.CORPUS)
        occurrences = [
            _occurrence(entry, new.get(entry.document.key) is entry or entry.document.key in revived)
            for entry in entries
        ]
        bulk.insert(Occurrence, "file_id position document_id first own_id date url", occurrences)
        _conclude(state, job.arguments["files"])
        leases.finish(job)
    return True


def _sort_out(parcel: list[Entry]) -> tuple[list[Entry], dict[str, Entry]]:
    """The entries whose file has not been removed, and the first entry of each document that is not yet stored."""
    files = set(File.objects.filter(pk__in={entry.file for entry in parcel}).values_list("pk", flat=True))
    entries = [entry for entry in parcel if entry.file in files]
    new = {entry.document.key: entry for entry in reversed(entries)}
    for batch in bulk.batches(list(new)):
        for key in Document.objects.filter(key__in=batch).values_list("key", flat=True):
            del new[key]
    return entries, new


def _occurrence(entry: Entry, first: bool) -> tuple[object, ...]:
    found = entry.document
    return entry.file, entry.position, found.key, first, *map(_storable, (found.own_id, found.date, found.url))


def _storable(text: str) -> str:
    return text[:2000].replace("\0", "")


def _save_parsed(files: list[File]) -> None:
    """Most files share their values, so they share a statement."""
    alike: dict[tuple[int | None, str, str], list[File]] = {}
    for file in files:
        alike.setdefault((file.documents, file.reason, repr(file.omissions)), []).append(file)
    for first, *rest in alike.values():
        File.objects.filter(pk__in=[file.pk for file in (first, *rest)]).update(
            documents=first.documents, reason=_storable(first.reason), omissions=first.omissions
        )


def _conclude(state: State, ids: Collection[int]) -> None:
    """Give its outcome to each of these files that is now wholly indexed, and drop the version before it."""
    parsed = File.objects.filter(pk__in=ids, outcome=File.Outcome.PENDING, documents__isnull=False)
    counted = parsed.annotate(
        listed=Count("occurrences"), fresh=Count("occurrences", filter=Q(occurrences__first=True))
    )
    outcomes: dict[str, list[File]] = {}
    for file in counted:
        if file.listed >= (file.documents or 0):
            read = File.Outcome.READ if file.fresh else File.Outcome.DUPLICATE
            outcomes.setdefault(read if file.documents else File.Outcome.SKIPPED, []).append(file)
    for outcome, files in outcomes.items():
        File.objects.filter(pk__in=[file.pk for file in files]).update(outcome=outcome)
    removal.drop_files(state, _superseded({file.path for files in outcomes.values() for file in files}))


def _superseded(paths: Collection[str]) -> list[int]:
    """A version that cannot be read does not take the place of one that could, but one that was emptied does."""
    versions = File.objects.filter(path__in=paths).exclude(outcome=File.Outcome.PENDING).order_by("-pk")
    later: set[tuple[int, str]] = set()
    replaced: set[tuple[int, str]] = set()
    superseded = []
    for id, source, path, outcome, reason in versions.values_list("pk", "source", "path", "outcome", "reason"):
        readable = outcome in (File.Outcome.READ, File.Outcome.DUPLICATE) or reason in EMPTIED
        if (source, path) in (replaced if readable else later):
            superseded.append(id)
        later.add((source, path))
        if readable:
            replaced.add((source, path))
    return superseded
