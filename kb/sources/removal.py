"""Taking text out. A document is hidden at once, and the `compact` job then rewrites its shard without it."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from django.db.models import Count, QuerySet, Sum

from kb import bulk
from kb.jobs import leases
from kb.models import Change, Document, File, Job, Occurrence, Shard, Source, State
from kb.store import corpus_store

if TYPE_CHECKING:
    from django.contrib.auth.models import User

SMALL_SHARD_WORDS = 100_000
MOST_SMALL_SHARDS = 8
"""Every `add` leaves a shard. Past this many small ones, they are merged."""


def remove_source(source: Source, user: "User | None" = None) -> int:
    """Returns how many documents went. One that another source also has stays."""
    with State.locked() as state:
        removed = drop_files(state, list(source.files.values_list("pk", flat=True)), user)
        source.delete()
        return removed


def remove_documents(keys: Collection[str], user: "User | None" = None) -> int:
    with State.locked() as state:
        for batch in bulk.batches(keys):
            Occurrence.objects.filter(document__in=batch).delete()
        return _hide_orphans(state, keys, user)


def drop_files(state: State, ids: Collection[int], user: "User | None" = None) -> int:
    keys: set[str] = set()
    for batch in bulk.batches(ids):
        occurrences = Occurrence.objects.filter(file__in=batch)
        keys.update(occurrences.values_list("document", flat=True))
        occurrences.delete()
        File.objects.filter(pk__in=batch).delete()
    return _hide_orphans(state, keys, user)


def revive(state: State, keys: Collection[str]) -> set[str]:
    """Show again those of these documents that were removed but are still in their shards."""
    hidden = set(Document.objects.filter(hidden=True).values_list("key", flat=True)).intersection(keys)
    for batch in bulk.batches(hidden):
        _set_hidden(state, Document.objects.filter(key__in=batch), False)
    return hidden


def discard_shard(name: str) -> None:
    """Delete a shard's files, unless it is live. Under the lock."""
    if not Shard.objects.filter(name=name).exists():
        corpus_store().delete(name)


def merge_small_shards() -> None:
    if _untidy_shards():
        _queue_compaction()


def _queue_compaction() -> None:
    if not Job.objects.filter(kind="compact", status=Job.Status.PENDING).exists():
        Job.objects.create(kind="compact")


def compact(job: Job, report: Callable[[str], None]) -> None:
    """The `compact` job: rewrite each shard that has hidden documents, then merge the small shards."""
    _discard(job)
    while shards := _untidy_shards():
        report("Rewriting shards")
        _rewrite(job, shards)


def _untidy_shards() -> list[str]:
    if shard := Document.objects.filter(hidden=True).values_list("shard", flat=True).first():
        return [shard]
    small = list(Shard.objects.filter(words__lt=SMALL_SHARD_WORDS).order_by("name").values_list("name", flat=True))
    return small[: 2 * MOST_SMALL_SHARDS] if len(small) > MOST_SMALL_SHARDS else []


def _rewrite(job: Job, shards: list[str]) -> None:
    documents = Document.objects.filter(shard__in=shards)
    hidden = dict(documents.values_list("key", "hidden"))
    without = [key for key in hidden if hidden[key]]
    shard = corpus_store().rewrite(shards, without) if len(without) < len(hidden) else None
    with State.locked():
        leases.renew(job)
        if dict(documents.values_list("key", "hidden")) == hidden:
            documents.filter(hidden=True).delete()
            Shard.objects.filter(name__in=shards).delete()
            if shard:
                Shard.objects.get_or_create(name=shard.name, defaults={"words": sum(shard.words.values())})
                documents.update(shard=shard.name)
        job.arguments["discard"] = [*shards, shard.name] if shard else shards
        job.save(update_fields=["arguments"])
    _discard(job)


def _discard(job: Job) -> None:
    """The names are on the job's row, so that removed text is erased even if an attempt dies before this."""
    with State.locked():
        for name in job.arguments.get("discard", ()):
            discard_shard(name)


def _hide_orphans(state: State, keys: Collection[str], user: "User | None") -> int:
    hidden = 0
    for batch in bulk.batches(keys):
        hidden += _set_hidden(state, Document.objects.filter(key__in=batch, hidden=False, occurrences=None), True)
    if hidden:
        state.change(Change.Kind.CORPUS, user)
        _queue_compaction()
    return hidden


def _set_hidden(state: State, documents: QuerySet[Document], hidden: bool) -> int:
    totals = documents.aggregate(documents=Count("key"), words=Sum("words", default=0))
    sign = -1 if hidden else 1
    state.documents += sign * totals["documents"]
    state.words += sign * totals["words"]
    return documents.update(hidden=hidden)
