"""The way to a corpus's index: read the one that the store keeps, extend that by recent text, or build it afresh."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

import polars as pl

from learners.concepts.extension import extend
from learners.concepts.naming import Naming
from learners.concepts.resolve import resolve
from learners.corpus import directory, kept
from learners.corpus.index import Index
from learners.corpus.loading import live_documents, load
from learners.corpus.store import Store

FEWEST_KEPT = 1_000_000  # tokens; a smaller corpus is indexed in a few seconds
MOST_RECENT = 0.05  # of the kept index's tokens; with more recent text than this, all is weighed afresh

Meanwhile = Callable[[pl.Series], AbstractContextManager[object]]
"""Given the concepts' names as soon as they are known, for what others can do while the views are built."""


def open_index(
    store: Store,
    shards: Sequence[str],
    hidden: Collection[str],
    naming: Naming,
    meanwhile: Meanwhile,
    report: Callable[[str], None],
) -> Index:
    documents = live_documents(store, shards, hidden)
    if index := _from_kept(store, documents, naming, report):
        with meanwhile(index.concepts.name):
            return index

    kept.erase(store)
    report("Indexing the corpus")
    stream = load(store, documents)
    report("Finding concepts")
    resolved, precedent = resolve(stream, naming)
    index = Index(store, stream, *resolved)
    with meanwhile(index.concepts.name):
        directory.write(index)
        if len(stream.word) < FEWEST_KEPT:
            return index
        report("Counting contexts")
        kept.write(index, precedent, naming)
        # Much of what is kept serves only to extend it. Mapped from the store, that part takes no memory.
        del stream, resolved, precedent
        return _from_kept(store, documents, naming, report) or index


def _from_kept(store: Store, documents: pl.DataFrame, naming: Naming, report: Callable[[str], None]) -> Index | None:
    if not (found := kept.read(store, naming)):
        return None
    index, precedent = found
    recent = documents.filter(~pl.col("key").is_in(index.stream.keys))
    removed = len(documents) - len(recent) < len(index.stream.keys)
    if removed or recent["tokens"].sum() > MOST_RECENT * len(index.stream.word):
        return None
    if len(recent):
        report("Indexing the new text")
        index = extend(index, precedent, load(store, recent, index.stream), naming)
    directory.update(index)
    for view in kept.VIEWS:
        index.view(view)
    return replace(index, earlier=None)  # Which lets go of the arrays that have been copied.
