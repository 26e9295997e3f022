"""gzip, bzip2, xz and Zstandard: one file inside another."""

import bz2
import gzip
import lzma
import re
import sys
from collections.abc import Iterator
from typing import Any

from learners.corpus.formats.catalogue import read_file
from learners.corpus.formats.file import File
from learners.corpus.formats.outcomes import Item


def read(file: File) -> Iterator[Item]:
    path = re.sub(r"(?i)\.(t?gz|bz2|xz|zstd?)$", "", file.path or file.name)
    with _unpack(file) as stream:
        yield from read_file(file.inner(file.name, stream, path))


def _unpack(file: File) -> Any:
    if file.head.startswith(b"\x1f\x8b"):
        return gzip.open(file.stream)
    if file.head.startswith(b"BZh"):
        return bz2.open(file.stream)
    if file.head.startswith(b"\xfd7zXZ"):
        return lzma.open(file.stream)
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd.open(file.stream)
