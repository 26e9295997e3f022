"""Taking text out. A document is hidden at once, and the `compact` job then rewrites its shard without it."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from django.db.models import Count, Min, QuerySet, Sum

from kb import bulk
from kb.learning import runs
from kb.models import Change, Document, Exclusion, File, Job, Occurrence, Page, Source, State
from kb.sources import compaction, spool
from kb.store import corpus_store

if TYPE_CHECKING:
    from django.contrib.auth.models import User

REMOVED = "It was removed from the corpus."


def remove_source(source: Source, user: "User | None" = None) -> int:
    """Returns how many documents went. One that another source also has stays."""
    with State.locked() as state:
        Job.objects.open().filter(kind="crawl", arguments__source=source.pk).update(status=Job.Status.CANCELLED)
        removed = drop_files(state, list(source.files.values_list("pk", flat=True)), user)
        Source.objects.filter(pk=source.pk).delete()
        _erase_traces(state, removed)
    if source.kind == Source.Kind.UPLOAD:
        files = corpus_store().files
        files.delete(files.names(source.location))
    return removed


def remove_files(files: Collection[File], user: "User | None" = None) -> int:
    """Files or pages, in all their versions. Later visits to their sources pass over them."""
    with State.locked() as state:
        ids: list[int] = []
        for file in files:
            Exclusion.objects.get_or_create(source_id=file.source_id, what=file.path)
            ids += File.objects.filter(source=file.source_id, path=file.path).values_list("pk", flat=True)
            Page.objects.filter(source=file.source_id, url=file.path, depth__gt=0).delete()
        removed = drop_files(state, ids, user)
        _erase_traces(state, removed)
        return removed


def remove_documents(keys: Collection[str], user: "User | None" = None) -> int:
    """They stay out of the sources that had them. So does a file or page that held nothing else, however it changes."""
    with State.locked() as state:
        for batch in bulk.batches(keys):
            occurrences = Occurrence.objects.filter(document__in=batch)
            rows = list(occurrences.values_list("file__source", "document", "file__path", "file__documents"))
            barred = {(source, key) for source, key, *_ in rows}
            barred |= {(source, path) for source, _, path, documents in rows if documents == 1}
            Exclusion.objects.bulk_create(Exclusion(source_id=source, what=what) for source, what in barred)
            File.objects.filter(pk__in=occurrences.values("file"), documents=1).update(
                outcome=File.Outcome.SKIPPED, reason=REMOVED, documents=0, version=""
            )
            occurrences.delete()
        removed = _hide_orphans(state, keys, user)
        _erase_traces(state, removed)
        return removed


def readmit(source: Source, path: str) -> bool:
    """Adding a single file or page again by hand is asking for its removed document back."""
    return source.exclusions.filter(what=path).exists() and bool(source.exclusions.all().delete())


def drop_files(state: State, ids: Collection[int], user: "User | None" = None) -> int:
    keys: set[str] = set()
    for batch in bulk.batches(ids):
        occurrences = Occurrence.objects.filter(file__in=batch)
        keys.update(occurrences.values_list("document", flat=True))
        occurrences.delete()
        File.objects.filter(pk__in=batch).delete()
    spool.delete_downloads(ids)
    _pass_on_credit(keys)
    return _hide_orphans(state, keys, user)


def revive(state: State, keys: Collection[str]) -> set[str]:
    """Show again those of these documents that were removed but are still in their shards."""
    hidden = set(Document.objects.filter(hidden=True).values_list("key", flat=True)).intersection(keys)
    for batch in bulk.batches(hidden):
        _set_hidden(state, Document.objects.filter(key__in=batch), False)
    return hidden


def _pass_on_credit(keys: Collection[str]) -> None:
    """A file that only repeated a dropped one is no duplicate any more."""
    for batch in bulk.batches(keys):
        credited = Occurrence.objects.filter(document__in=batch, first=True).values("document")
        others = Occurrence.objects.filter(document__in=batch).exclude(document__in=credited)
        heirs = Occurrence.objects.filter(
            pk__in=list(others.values("document").annotate(id_=Min("pk")).values_list("id_", flat=True))
        )
        heirs.update(first=True)
        File.objects.filter(pk__in=heirs.values("file"), outcome=File.Outcome.DUPLICATE).update(
            outcome=File.Outcome.READ
        )


def _erase_traces(state: State, removed: int) -> None:
    """The learner keeps the corpus's names in two folders, which the next iteration writes again without these.

    Vectors are slow to make, so they are left to that iteration, unless none is coming.
    """
    if removed:
        for folder in ["directory"] if runs.can_learn(state) else ["directory", "vectors"]:
            files = corpus_store().files
            files.delete(files.names(folder))


def _hide_orphans(state: State, keys: Collection[str], user: "User | None") -> int:
    hidden = 0
    for batch in bulk.batches(keys):
        hidden += _set_hidden(state, Document.objects.filter(key__in=batch, hidden=False, occurrences=None), True)
    if hidden:
        state.change(Change.Kind.CORPUS, user)
        compaction.queue()
    return hidden


def _set_hidden(state: State, documents: QuerySet[Document], hidden: bool) -> int:
    totals = documents.aggregate(documents=Count("key"), words=Sum("words", default=0))
    sign = -1 if hidden else 1
    state.documents += sign * totals["documents"]
    state.words += sign * totals["words"]
    return documents.update(hidden=hidden)
