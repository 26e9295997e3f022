"""gzip, bzip2, xz and Zstandard: one file inside another."""

import bz2
import lzma
import re
import sys
import zlib
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from learners.corpus.formats.catalogue import read_file
from learners.corpus.formats.file import File, stream_of
from learners.corpus.formats.outcomes import Item


def read(file: File) -> Iterator[Item]:
    path = re.sub(r"(?i)\.(t?gz|bz2|xz|zstd?)$", "", file.path or file.name)
    with _unpack(file) as stream:
        yield from read_file(file.inner(file.name, stream, path))


def _unpack(file: File) -> Any:
    if file.head.startswith(b"\x1f\x8b"):
        return stream_of(_gunzip(file.stream))
    if file.head.startswith(b"BZh"):
        return bz2.open(file.stream)
    if file.head.startswith(b"\xfd7zXZ"):
        return lzma.open(file.stream)
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd.open(file.stream)


def _gunzip(stream: IO[bytes]) -> Iterator[bytes]:
    """A web archive has a member for each record, and the module `gzip` takes longer to open one than to unpack it."""
    member = None
    for data in iter(partial(stream.read, 1 << 13), b""):
        pieces = []
        try:
            while data := data if member else data.lstrip(b"\0"):
                member = member or zlib.decompressobj(16 + zlib.MAX_WBITS)
                pieces.append(member.decompress(data))
                data, member = member.unused_data, None if member.eof else member
        finally:
            yield b"".join(pieces)
    if member:
        raise EOFError
