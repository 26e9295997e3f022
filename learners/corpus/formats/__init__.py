"""Files in, documents out."""

import gzip
from collections.abc import Iterator
from pathlib import Path

import orjson

from learners.corpus.document import Document
from learners.corpus.formats.outcomes import Choice, Fields, Skipped
from learners.decoding import decode

__all__ = ["Choice", "Fields", "Skipped", "read", "read_bytes"]


def read(path: Path, name: str = "", fields: Fields | None = None) -> Iterator[Document | Skipped]:
    name, fields = name or path.name, fields or Fields()
    try:
        with (gzip.open if name.endswith(".gz") else open)(path, "rb") as file:
            if ".jsonl" not in name:
                yield from read_bytes(file.read(), name)
                return
            for line in file:
                if line.strip():
                    record = orjson.loads(line)
                    yield Document(
                        record[fields.text or "text"],
                        record.get(fields.title or "title", ""),
                        record.get(fields.date or "date", ""),
                        str(record.get("id", "")),
                        record.get("url", ""),
                    )
    except Exception as error:
        yield Skipped(name, f"It is damaged: {error}.")


def read_bytes(body: bytes, url: str, content_type: str = "") -> Iterator[Document | Skipped]:
    yield Document(decode(body))
