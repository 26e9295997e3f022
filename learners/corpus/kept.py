"""The index that the store keeps, so that another process, or a little more text, need not build it again.

It is a file of arrays and a list of its documents. Their name derives from the code, the naming and the documents that
made them. Losing them costs only time. They hold the words of those documents, so they go when any of them does.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar

import polars as pl

from learners.arrays import Array
from learners.concepts.catalogue import Catalogue, Mentions
from learners.concepts.known import Precedent
from learners.concepts.naming import Naming
from learners.corpus.chunks import Chunks
from learners.corpus.definitions import Definitions
from learners.corpus.index import Index, principal, prose, sample
from learners.corpus.store import Store
from learners.corpus.stream import Stream
from learners.packing import pack, unpack
from learners.views.contexts import Contexts, contexts
from learners.views.embeddings import Embedding, topics, usage
from learners.views.spellings import Spellings, spellings
from learners.views.standing import spread

MOST_RECENT = 0.05  # of its tokens; with more recent text than this, all is weighed afresh
FOLDER = "index"
ORDERS = f"{FOLDER}/orders/"
"""Where workers pass each other what they make of the index, while an iteration lasts."""
_ARRAYS, _LIST = ".arrays", ".parquet"
_ROOM = 2 * MOST_RECENT
_VIEW_SOURCES = [f"views/{name}.py" for name in ("contexts", "embeddings", "meanings", "spellings", "standing")]
_SOURCES = ("arrays.py", "packing.py", "corpus/*.py", "concepts/*.py", *_VIEW_SOURCES)

Part = TypeVar("Part")


@dataclass(frozen=True)
class _Record:
    stream: Stream
    concepts: Catalogue
    mentions: Mentions
    chunks: tuple[Array, Array, Array]
    definitions: Definitions
    topic: Array
    precedent: Precedent
    views: tuple[Array, Array, Array, Array, Contexts, Embedding, Embedding, Spellings]


VIEWS = (principal, prose, sample, spread, contexts, usage, topics, spellings)
"""Those that are slow to build. Each knows how to extend its earlier self."""


def write(index: Index, precedent: Precedent, naming: Naming) -> None:
    store, chunks = index.store, (index.chunks.start, index.chunks.end, index.chunks.first)
    vocabulary = index.stream.vocabulary
    stream = replace(index.stream, vocabulary=replace(vocabulary, earlier=vocabulary.described))
    views: Any = tuple(index.view(view) for view in VIEWS)
    record = _Record(stream, index.concepts, index.mentions, chunks, index.definitions, index.topic, precedent, views)
    name = _prefix(naming) + _digest("".join(stream.keys).encode())
    erase(store)
    with suppress(FileNotFoundError):  # Another process has erased the draft.
        store.files.write_table(name + _LIST, pl.DataFrame({"key": stream.keys}, {"key": pl.String}))
        with store.files.replacing(name + _ARRAYS) as file:
            pack(record, file, room=_ROOM)


def read(store: Store, naming: Naming) -> tuple[Index, Precedent] | None:
    prefix = _prefix(naming)
    for name in store.files.names(FOLDER):
        if name.startswith(prefix) and name.endswith(_ARRAYS):
            with suppress(FileNotFoundError), store.files.fetched(name) as path:
                return _restored(store, name, unpack(path, _Record))
    return None


def beside(index: Index, part: str, kind: type[Part], build: Callable[[], Part]) -> Part:
    """What follows from the kept index but cannot be made with it. It is built once, and goes when the index does."""
    if not index.origin:
        return build()
    files, name = index.store.files, f"{index.origin}.{part}"
    with suppress(FileNotFoundError), files.fetched(name) as path:
        return unpack(path, kind)
    built = build()
    with suppress(FileNotFoundError), files.replacing(name) as file:
        pack(built, file, room=_ROOM)
    return built


def erase_unless_within(store: Store, live: Callable[[], Iterable[str]]) -> None:
    """Erase what is kept if it has any but the `live` documents, or if there is no telling which it has."""
    store.files.delete(store.files.names(ORDERS))
    try:
        names = {name.partition(".")[0] for name in store.files.names(FOLDER) if not name.startswith(ORDERS)}
        keys = {key for name in names for key in store.files.read_table(name + _LIST)["key"]}
        if not keys or not keys.difference(live()):
            return
    except FileNotFoundError:
        pass
    erase(store)


def erase(store: Store) -> None:
    store.files.delete(store.files.names(FOLDER))


def _restored(store: Store, name: str, kept: _Record) -> tuple[Index, Precedent]:
    chunks = Chunks(kept.stream, *kept.chunks)
    index = Index(store, kept.stream, kept.concepts, kept.mentions, chunks, kept.definitions, kept.topic)
    index.origin, index.views = name, dict(zip(VIEWS, kept.views, strict=True))
    return index, kept.precedent


def _prefix(naming: Naming) -> str:
    return f"{FOLDER}/{_digest(_code() + repr(naming).encode())}-"


def _digest(content: bytes) -> str:
    return blake2b(content, digest_size=8).hexdigest()


@cache
def _code() -> bytes:
    package = Path(__file__).parent.parent
    return b"".join(path.read_bytes() for pattern in _SOURCES for path in sorted(package.glob(pattern)))
