"""The way to a corpus's index: read the one that the store keeps, extend that by recent text, or build it afresh."""

from collections.abc import Callable, Collection, Sequence

import polars as pl

from learners.concepts.extension import extend
from learners.concepts.naming import Naming
from learners.concepts.resolve import resolve
from learners.corpus import directory, kept
from learners.corpus.index import Index
from learners.corpus.loading import live_documents, load
from learners.corpus.store import Store

FEWEST_KEPT = 1_000_000  # tokens; a smaller corpus is indexed in a few seconds
OPENING = 100  # characters


def open_index(
    store: Store,
    shards: Sequence[str],
    hidden: Collection[str],
    naming: Naming,
    foresee: Callable[[pl.Series], None] | None,
    report: Callable[[str], None],
) -> Index:
    """`foresee` hears of the concepts' names as early as may be, so that others can work on them meanwhile."""
    documents = live_documents(store, shards, hidden)
    if index := _from_kept(store, documents, naming, report):
        directory.update(index)
        if foresee:
            foresee(index.concepts.name)
        return _finished(index)

    kept.erase(store)
    report("Indexing the corpus")
    if foresee:
        foresee(_likely_names(store, shards, hidden))
    stream = load(store, documents)
    report("Finding concepts")
    resolved, precedent = resolve(stream, naming)
    index = Index(store, stream, *resolved)
    if foresee:
        foresee(index.concepts.name)
    directory.write(index)
    if len(stream.word) < FEWEST_KEPT:
        return index
    report("Counting contexts")
    kept.write(index, precedent, naming)
    # Much of what is kept serves only to extend it. Mapped from the store, that part takes no memory.
    return _from_kept(store, documents, naming) or index


def copy_of_index(store: Store, shards: Sequence[str], hidden: Collection[str], naming: Naming, origin: str) -> Index:
    """The very index that another process has opened. Nothing is built or written."""
    index = _from_kept(store, live_documents(store, shards, hidden), naming)
    if not index or index.origin != origin:
        raise FileNotFoundError(origin)
    return _finished(index)


def _likely_names(store: Store, shards: Sequence[str], hidden: Collection[str]) -> pl.Series:
    """The titles that their documents' openings say again. Nearly all turn out to be concepts' names."""
    title = pl.col("title").str.replace(r" ?[(,].*", "").str.to_lowercase()
    said = pl.col("text").str.head(OPENING).str.to_lowercase().str.contains(title + " ", literal=True)
    likely = said & ~title.str.contains(r"^(the |\d|$)") & ~pl.col("key").is_in(list(hidden))
    found = (store.scan(shard, "documents").filter(likely).select(title).collect().to_series() for shard in shards)
    return pl.concat([pl.Series(dtype=pl.String), *found])


def _from_kept(
    store: Store, documents: pl.DataFrame, naming: Naming, report: Callable[[str], None] = lambda step: None
) -> Index | None:
    if not (found := kept.read(store, naming)):
        return None
    index, precedent = found
    recent = documents.filter(~pl.col("key").is_in(index.stream.keys))
    removed = len(documents) - len(recent) < len(index.stream.keys)
    if removed or recent["tokens"].sum() > kept.MOST_RECENT * len(index.stream.word):
        return None
    if len(recent):
        report("Indexing the new text")
        index = extend(index, precedent, load(store, recent, index.stream), naming)
    return index


def _finished(index: Index) -> Index:
    for view in kept.VIEWS:
        index.view(view)
    index.earlier = None  # Which lets go of the arrays that have been copied.
    return index
