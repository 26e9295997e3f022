"""Which format a file is in. What it starts with decides, since exports are renamed and saved again."""

import gzip
import io
import re
import zlib
from collections.abc import Collection
from pathlib import Path

from kb import rdf
from kb.imports import jsonl, nell, tables, triples
from kb.imports.records import Contents
from learners.decoding import decode
from learners.errors import InputError
from learners.tabular import MAX_BYTES, SAMPLE_CHARACTERS


def read(path: Path, predicates: Collection[str], *, category: str, approve: bool) -> Contents:
    name = str(path)
    with path.open("rb", buffering=SAMPLE_CHARACTERS) as raw:
        assert isinstance(raw, io.BufferedReader)
        try:
            file = (
                io.BufferedReader(gzip.GzipFile(fileobj=raw), SAMPLE_CHARACTERS)
                if raw.peek(2)[:2] == b"\x1f\x8b"
                else raw
            )
            if nell.OPENING.match(file.peek(SAMPLE_CHARACTERS)):
                return nell.read_lines(file, name, approve=approve)
            content = file.read(MAX_BYTES + 1)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{name} is damaged: {error}.") from error
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} holds more than {MAX_BYTES >> 20:,} MB. Split it into smaller files.")
    if content.startswith(b"PAR1") or b"<graphml" in content[:SAMPLE_CHARACTERS]:
        raise InputError(f"{name} is Parquet or GraphML, which NELL only writes. Import a TSV or JSON Lines export.")
    if syntax := rdf.syntax_of(content, name):
        return triples.read(content, name, syntax)
    start = decode(content[:SAMPLE_CHARACTERS]).lstrip()
    if re.match(r"\[\s*{", start):
        raise InputError(f"{name} is one JSON array. Save it as JSON Lines, with one object to a line, or as a table.")
    if start.startswith("{"):
        return jsonl.read(io.StringIO(decode(content), newline=None), name)
    return tables.read(content, name, predicates, category=category, approve=approve)
