"""Parquet: only the columns that matter are read, a batch of rows at a time."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import polars as pl

from learners.corpus.formats.file import File
from learners.corpus.formats.outcomes import Item, Skipped
from learners.corpus.formats.records import (
    SAMPLE_RECORDS,
    Numbered,
    flatten,
    prose_layout,
    read_columns,
    read_records,
)

BATCH_ROWS = 10_000


def read(file: File) -> Iterator[Item]:
    with file.seekable() as stream:
        frame = pl.scan_parquet(stream)
        sample = [flatten(record) for record in frame.head(SAMPLE_RECORDS).collect().to_dicts()]
        layout = prose_layout(file, sample)
        if isinstance(layout, Skipped):
            yield layout
            return
        used = {name for field in layout for name in (field, field.partition(".")[0])}
        columns = [name for name in frame.collect_schema() if name in used]
        first = 1
        for batch in frame.select(pl.col(name) for name in columns).collect_batches(chunk_size=BATCH_ROWS):
            file.allowance.size -= int(batch.estimated_size())
            file.allowance.check(0)
            if any(kind.is_nested() for kind in batch.dtypes):
                yield from read_records(file, enumerate(batch.iter_rows(named=True), first), "row", layout)
            else:
                fields = batch.to_dict(as_series=False)
                yield from read_columns(file, fields, partial(_record, fields, first), "row", layout)
            first += batch.height


def _record(fields: dict[str, list[Any]], first: int, at: int) -> Numbered:
    return first + at, {field: values[at] for field, values in fields.items()}
