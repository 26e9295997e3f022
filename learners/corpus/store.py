"""The corpus store: immutable shards, each a few Parquet files that share a name.

A shard's name derives from its documents, so writing it twice does no harm. Each file appears whole or not at all,
and the caller lists a shard as live only once `write` has returned.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from msgspec import json

from learners.arrays import encode, paired, unpaired
from learners.corpus.document import Document, Table
from learners.corpus.lexicon import Tag
from learners.corpus.parse import Parsed, parse
from learners.errors import InputError
from learners.storage import Storage

FORMAT_VERSION = 1
MARKER = "format"
PARTS = ("documents", "sizes", "words", "tokens", "cells", "phrases")
"""The tables of a shard. Deleting one and backing it up go by this list."""
DOCUMENTS_A_GROUP = 128  # showing one sentence reads one row group
_DOCUMENT_SCHEMA = pl.Schema(
    dict.fromkeys(("key", "title", "date", "own_id", "url", "text", "tables"), pl.String())
    | {"pages": pl.List(pl.Int32)}
)


class Shard(NamedTuple):
    name: str
    words: Mapping[str, int]
    """How many each document has, by its key."""


class Store:
    def __init__(self, location: str | Path) -> None:
        self.files = Storage(location)
        """For whatever else is kept beside the shards. Its names must lie in a folder, as theirs do not."""
        if not self.files.exists(MARKER):
            self.files.write(MARKER, b"%d\n" % FORMAT_VERSION)
        if (version := int(self.files.read(MARKER))) > FORMAT_VERSION:
            raise InputError(
                f"The corpus store in {location} has format {version}, and this NELL reads up to "
                f"{FORMAT_VERSION}. Upgrade NELL."
            )

    def write(self, documents: Sequence[Document]) -> Shard:
        """Read the documents and store them as one shard."""
        documents = sorted({document.key: document for document in documents}.values(), key=lambda d: d.key)
        keys = [document.key for document in documents]
        name = blake2b("".join(keys).encode(), digest_size=10).hexdigest()
        parsed = parse(documents)
        for part, frame in _frames(documents, parsed).items():
            group = DOCUMENTS_A_GROUP if part == "documents" else None
            self.files.write_table(
                file_name(name, part), frame, compression_level=1, row_group_size=group, statistics=bool(group)
            )
        is_word = (parsed.tag != Tag.START) & (parsed.tag < Tag.POSSESSIVE) & (parsed.start >= 0)
        counts = np.bincount(parsed.document[is_word], minlength=len(keys))
        return Shard(name, dict(zip(keys, counts.tolist(), strict=True)))

    def read(self, shard: str, keys: Collection[str]) -> dict[str, Document]:
        wanted = self.scan(shard, "documents").filter(pl.col("key").is_in(list(keys)))
        return dict(_documents(wanted.collect()))

    def rewrite(self, shards: Sequence[str], without: Collection[str] = ()) -> Shard:
        """Write one shard with the documents of several, less some. The old shards stay until they are deleted."""
        kept = [self.scan(shard, "documents").filter(~pl.col("key").is_in(list(without))) for shard in shards]
        return self.write([document for _, document in _documents(pl.concat(kept).collect())])

    def delete(self, shard: str) -> None:
        self.files.delete(file_name(shard, part) for part in PARTS)

    def has(self, shard: str) -> bool:
        return all(self.files.exists(file_name(shard, part)) for part in PARTS)

    def shards(self) -> list[str]:
        """Those with a file here, live or not."""
        return sorted({shard for name in self.files.names() if (shard := shard_of(name))})

    def scan(self, shard: str, part: str) -> pl.LazyFrame:
        """One of a shard's `PARTS`."""
        return self.files.scan_table(file_name(shard, part))


def file_name(shard: str, part: str) -> str:
    return f"{shard}.{part}.parquet"


def shard_of(name: str) -> str | None:
    """The shard to which a file of the store belongs, if any."""
    return name.partition(".")[0] if ".parquet" in name and "/" not in name else None


def _frames(documents: Sequence[Document], parsed: Parsed) -> dict[str, pl.DataFrame]:
    used = np.zeros(len(parsed.vocabulary), bool)
    used[parsed.word] = True
    rows = [
        (d.key, d.title, d.date, d.own_id, d.url, d.text, json.encode(d.tables).decode(), d.pages) for d in documents
    ]
    texts = pl.DataFrame(rows, _DOCUMENT_SCHEMA, orient="row")
    start, end = parsed.phrases
    tables = [(document, table) for document in documents for table in document.tables]
    columns, column_of = encode(paired(parsed.cells.table, parsed.cells.column))
    places = zip(*(side.tolist() for side in unpaired(columns)), strict=True)
    headings = pl.Series([_heading(tables[at][0], tables[at][1], column) for at, column in places], dtype=pl.String)
    return {
        "documents": texts,
        "sizes": texts.select("key", tokens=np.bincount(parsed.document, minlength=len(documents))),
        "words": parsed.vocabulary.words.filter(used).to_frame("word"),
        "tokens": pl.DataFrame(
            {
                "word": (np.cumsum(used, dtype=np.int32) - 1)[parsed.word],
                "tag": parsed.tag,
                "mark": parsed.mark,
                "step": np.diff(parsed.start, prepend=np.int32(0)),  # small numbers compress, where offsets do not
                "width": parsed.width,
            }
        ),
        "cells": pl.DataFrame(parsed.cells._asdict()).with_columns(heading=headings.gather(column_of)),
        "phrases": pl.DataFrame(
            {"step": np.diff(start, prepend=0).astype(np.int32), "length": (end - start).astype(np.uint8)}
        ),
    }


def _heading(document: Document, table: Table, column: int) -> str:
    """What a column is said to hold: its header, and then after a line break what its table is about."""
    header = table.headers[column] if column < len(table.headers) else ""
    return f"{' '.join(header.split())}\n{table.caption} {document.title}"


def _documents(frame: pl.DataFrame) -> Iterator[tuple[str, Document]]:
    for key, title, date, own_id, url, text, tables, pages in frame.iter_rows():
        yield key, Document(text, title, date, own_id, url, tuple(pages), json.decode(tables, type=tuple[Table, ...]))
