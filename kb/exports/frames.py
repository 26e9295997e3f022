"""The formats that are tables. Each batch of rows becomes a data frame, which is written whole."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import polars as pl
from django.db import connection

from kb.exports import records
from kb.exports.cells import FORMULA
from kb.models.beliefs import BeliefQuerySet

ROWS_AT_ONCE = 20_000
CHUNK_BYTES = 1 << 20
PLAIN = pl.Schema({name: pl.Float64() if name == "confidence" else pl.String() for name in records.FIELDS})
FOR_REVIEW = pl.Schema(PLAIN | dict.fromkeys(["verdict", "sentence", "document", "url", "document_key"], pl.String()))
_cells = attrgetter(*records.FIELDS)


def tsv(beliefs: BeliefQuerySet) -> Iterator[bytes]:
    return _delimited(_plain(beliefs), PLAIN, "\t")


def csv(beliefs: BeliefQuerySet) -> Iterator[bytes]:
    """For a spreadsheet, which takes a file for UTF-8 only if it starts with a byte-order mark."""
    yield "\N{BYTE ORDER MARK}".encode()
    batches = (_frame(list(map(_for_review, batch)), FOR_REVIEW) for batch in records.explained(beliefs, most_quotes=1))
    yield from _delimited(batches, FOR_REVIEW, ",")


def parquet(beliefs: BeliefQuerySet) -> Iterator[bytes]:
    """The library writes row groups only from files that it can scan, so the batches wait on disk."""
    with TemporaryDirectory(prefix="nell-export-") as folder:
        parts, whole = [Path(folder, "empty")], Path(folder, "beliefs.parquet")
        pl.DataFrame(schema=PLAIN).write_ipc(parts[0])
        for frame in _plain(beliefs):
            parts.append(Path(folder, str(len(parts))))
            frame.write_ipc(parts[-1], compression="lz4")
        pl.scan_ipc(parts, glob=False).sink_parquet(whole, row_group_size=5 * ROWS_AT_ONCE)
        with whole.open("rb") as file:
            yield from iter(partial(file.read, CHUNK_BYTES), b"")


def _plain(beliefs: BeliefQuerySet) -> Iterator[pl.DataFrame]:
    if connection.vendor != "postgresql":
        yield from (_frame(rows, PLAIN) for rows in records.batches(beliefs, size=ROWS_AT_ONCE))
        return
    # COPY can use several of the server's cores, as a cursor cannot, and its rows never become Python objects.
    with connection.cursor() as cursor, TemporaryFile() as file:
        query = cursor.mogrify(*beliefs.values_list(*records.COLUMNS).query.sql_with_params()).decode()
        cursor.copy_expert(f"COPY ({query}) TO STDOUT (FORMAT csv)", file)
        file.seek(0)
        while chunk := file.read(CHUNK_BYTES) + file.readline():
            while chunk.count(b'"') % 2:  # It ends inside a name that has a line break.
                chunk += file.readline()
            yield pl.read_csv(chunk, has_header=False, schema=PLAIN)


def _for_review(belief: records.BeliefRecord) -> tuple[Any, ...]:
    best = next(
        ((each.text, each.title, each.url, each.document) for each in belief.evidence), (belief.rule, "", "", "")
    )
    return (*_cells(belief), None, *(" ".join((text or "").split()) or None for text in best))


def _frame(rows: Sequence[Sequence[Any]], schema: pl.Schema) -> pl.DataFrame:
    return pl.DataFrame(rows, schema, orient="row")


def _delimited(frames: Iterable[pl.DataFrame], schema: pl.Schema, separator: str) -> Iterator[bytes]:
    yield f"{separator.join(schema)}\n".encode()
    escaped = pl.col(pl.String).str.replace(f"^({FORMULA.pattern})", "'$1")
    for frame in frames:
        yield (
            frame.with_columns(escaped).write_csv(separator=separator, include_header=False, float_precision=4).encode()
        )
