"""Typed records of large arrays, as one file that is mapped into memory and not read.

The arrays come first, as they lie in memory. Then comes the record in MessagePack, with the place of each array, and
last the place of the record. The types are the reader's to give, so nothing in a file is ever run.
"""

import io
from collections.abc import Sequence
from math import prod
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec
import numpy as np
import polars as pl
from scipy import sparse

from learners.arrays import Array, Matrix
from learners.mapping import MappedFile

ALIGNMENT = 64
Record = TypeVar("Record")


def pack(record: object, file: BinaryIO, common: Sequence[object] = (), room: float = 0) -> None:
    """`common` are things that the reader has too. They are written as their numbers.

    Each array is followed by zeros, as many as the share `room` of its size, into which a copy of it can grow.
    """
    known: dict[int, object] = {id(each): number for number, each in enumerate(common)}

    def place(values: Array) -> tuple[int, str, tuple[int, ...], int]:
        file.write(bytes(-file.tell() % ALIGNMENT))
        start = file.tell()
        file.write(np.ascontiguousarray(values).reshape(-1).view(np.uint8).data)
        return start, values.dtype.str, values.shape, file.seek(int(room * values.nbytes), io.SEEK_CUR)

    def encode(value: Any) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if sparse.issparse(value):
            return [place(part) for part in (value.data, value.indices, value.indptr)], value.shape
        if isinstance(value, pl.Series | pl.DataFrame):
            # The newer layout of strings may carry along the bytes of rows that were filtered out.
            table = pl.DataFrame(value).write_ipc(None, compat_level=pl.CompatLevel.oldest())
            return place(np.frombuffer(table.getbuffer(), np.uint8))
        if id(value) not in known:
            known[id(value)] = place(value)
        return known[id(value)]

    content = msgspec.msgpack.encode(record, enc_hook=encode)
    file.write(content + file.tell().to_bytes(8, "little"))


def unpack(source: Path | bytes, kind: type[Record], common: Sequence[object] = ()) -> Record:
    """The record outlives its file. Only the parts that are used take memory, which processes on one host share."""
    file = MappedFile(source) if isinstance(source, Path) else source
    whole = np.frombuffer(file, np.uint8) if isinstance(file, bytes) else file.content

    def array(start: int, dtype: str, shape: list[int], end: int = 0) -> Array:
        # Each has a buffer of its own, since scipy copies any array that is a small part of another.
        values = np.frombuffer(whole.data[start:], dtype, prod(shape)).reshape(shape)
        if isinstance(file, MappedFile) and end > start + values.nbytes:
            file.note_room(values, start, end)
        return values

    def decode(wanted: type, value: Any) -> object:
        if isinstance(value, int):
            return common[value]
        if wanted is Matrix:
            return Matrix(tuple(array(*part) for part in value[0]), shape=tuple(value[1]))
        if wanted in (pl.Series, pl.DataFrame):
            table = pl.read_ipc(io.BytesIO(array(*value).data)).rechunk()
            return table.to_series() if wanted is pl.Series else table
        return array(*value)

    return msgspec.msgpack.decode(whole[int.from_bytes(whole[-8:], "little") : -8].data, type=kind, dec_hook=decode)
