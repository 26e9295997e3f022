"""The index that the store keeps, so that another process, or a little more text, need not build it again.

It is two files, whose name derives from the code and the naming that made them. Losing them costs only time. They hold
the words of their documents, so they go when any of those does.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

import polars as pl

from learners.arrays import Array
from learners.concepts.catalogue import Catalogue, Mentions
from learners.concepts.known import Precedent
from learners.concepts.naming import Naming
from learners.corpus.chunks import Chunks
from learners.corpus.definitions import Definitions
from learners.corpus.index import Index, prose, sample
from learners.corpus.phrases import Spans
from learners.corpus.store import Store
from learners.corpus.stream import Stream
from learners.packing import pack, unpack
from learners.views.contexts import Contexts, contexts
from learners.views.embeddings import Embedding, topics, usage

FOLDER = "index"
_SOURCES = ("arrays.py", "packing.py", "corpus/*.py", "concepts/*.py", "views/contexts.py", "views/embeddings.py")


@dataclass(frozen=True)
class _Record:
    stream: Stream
    concepts: Catalogue
    mentions: Mentions
    chunks: Spans
    definitions: Definitions
    topic: Array
    precedent: Precedent
    views: tuple[Array, Array, Contexts, Embedding, Embedding]


VIEWS = (prose, sample, contexts, usage, topics)
"""Those that are slow to build. Each knows how to extend its earlier self."""


def write(index: Index, precedent: Precedent, naming: Naming) -> None:
    files, name, chunks = index.store.files, _name(naming), Spans(index.chunks.start, index.chunks.end)
    views: Any = tuple(index.view(view) for view in VIEWS)
    record = _Record(
        index.stream, index.concepts, index.mentions, chunks, index.definitions, index.topic, precedent, views
    )
    erase(index.store)
    files.write_table(f"{name}.parquet", pl.DataFrame({"key": index.stream.keys}, {"key": pl.String}))
    with files.replacing(f"{name}.arrays") as file:
        pack(record, file)


def read(store: Store, naming: Naming) -> tuple[Index, Precedent] | None:
    try:
        with store.files.fetched(f"{_name(naming)}.arrays") as path:
            kept = unpack(path, _Record)
    except FileNotFoundError:
        return None
    chunks, views = Chunks(kept.stream, *kept.chunks), dict[object, object](zip(VIEWS, kept.views, strict=True))
    index = Index(store, kept.stream, kept.concepts, kept.mentions, chunks, kept.definitions, kept.topic, views=views)
    return index, kept.precedent


def documents(store: Store) -> set[str]:
    """The keys of those whose words are kept."""
    keys: set[str] = set()
    for name in store.files.names(FOLDER):
        if name.endswith(".parquet"):
            with suppress(FileNotFoundError):
                keys.update(store.files.read_table(name)["key"])
    return keys


def erase(store: Store) -> None:
    """The list of documents goes last, so that no text is ever left unlisted."""
    store.files.delete(sorted(store.files.names(FOLDER), key=lambda name: name.endswith(".parquet")))


def _name(naming: Naming) -> str:
    return f"{FOLDER}/{blake2b(_code() + repr(naming).encode(), digest_size=10).hexdigest()}"


@cache
def _code() -> bytes:
    package = Path(__file__).parent.parent
    return b"".join(path.read_bytes() for pattern in _SOURCES for path in sorted(package.glob(pattern)))
