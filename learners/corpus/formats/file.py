"""A file on its way to a format, and the limits that keep a hostile one from exhausting the machine."""

import codecs
import io
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any, Self

from learners.corpus.formats.outcomes import Fields
from learners.decoding import decode
from learners.errors import InputError

MAX_WHOLE_BYTES = 256 << 20  # For what must be in memory at once: a page, a workbook, one record.
MAX_DEPTH = 6  # A gzipped page in a WARC in a .tar.gz in a zip is five deep.
MAX_MEMBERS = 1_000_000
MAX_RATIO = 200  # Prose packs 4 to 1, and a wiki's full history near 100 to 1. Bombs start at 1,000 to 1.
FREE_BYTES = 64 << 20  # Any file may unpack to this much, however well it packs.
BLOCK_BYTES = 1 << 20
PIECE = 1 << 15  # Bytes or characters. So much, and what a parser makes of it, stays in the processor's cache.
TOO_LARGE = f"It is larger than the limit of {MAX_WHOLE_BYTES >> 20} MB for one page, workbook or record."
PASSWORD = "It is protected by a password. Add a copy without one."

UNCLEAN = "\xa0\0\r"
"""The characters that `clean` does away with."""

_UNSAFE_ENDS = b"\r" + bytes(range(128, 256))


@dataclass
class Allowance:
    """What one file, with everything nested in it, may still unpack to."""

    size: int
    members: int = MAX_MEMBERS

    @classmethod
    def for_size(cls, packed: int) -> Self:
        return cls(FREE_BYTES + MAX_RATIO * packed)

    @property
    def spent(self) -> bool:
        return self.size < 0 or self.members < 0

    def check(self, size: int) -> None:
        if size > self.size:
            raise InputError(f"It unpacks to over {MAX_RATIO} times its size, the limit. Unpack it, and add that.")

    def meter(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self.size -= len(chunk)
            self.check(0)
            yield chunk


@dataclass(frozen=True)
class File:
    name: str
    stream: IO[bytes]
    fields: Fields
    allowance: Allowance
    depth: int = 0
    path: str = ""
    """The part of the name that gives the extension, where that is not all of it."""
    media_type: str = ""
    charset: str = ""
    """The encoding, where the file or its server declares one."""
    head: bytes = b""
    """The first bytes, which are still to be read from the stream."""

    @property
    def extension(self) -> str:
        return PurePosixPath(self.path or self.name).suffix[1:].lower()

    def inner(self, name: str, stream: Any, path: str = "") -> "File":
        """A file unpacked from this one."""
        if self.depth >= MAX_DEPTH:
            raise InputError(f"It is packed more than {MAX_DEPTH} layers deep, the limit.")
        self.allowance.members -= 1
        if self.allowance.members < 0:
            raise InputError(f"It holds more than {MAX_MEMBERS:,} files, the limit.")
        metered = stream_of(self.allowance.meter(chunks_of(stream)))
        return File(name, metered, self.fields, self.allowance, self.depth + 1, path)

    def declaring(self, charset: str) -> "File":
        """With a declared encoding. The defaults are left to `decode`, as files declare those wrongly all the time."""
        with suppress(LookupError, ValueError):
            if not self.charset and b"<a>".decode(charset) == "<a>":
                name = codecs.lookup(charset).name
                return replace(self, charset="utf-8" if name in ("ascii", "iso8859-1", "cp1252") else name)
        return self

    def whole(self) -> bytes:
        data = io.BytesIO()
        for chunk in chunks_of(self.stream):
            data.write(chunk)
            if data.tell() > MAX_WHOLE_BYTES:
                raise InputError(TOO_LARGE)
        return data.getvalue()

    def decode(self, data: bytes) -> str:
        return clean(decode(data) if self.charset in ("", "utf-8") else data.decode(self.charset, "replace"))

    def blocks(self, size: int = 0) -> Iterator[str]:
        """The text, by default a megabyte at a time, never cut within a character or a line end."""
        rest, size = b"", size or BLOCK_BYTES
        while data := self.stream.read(size):
            data = rest + data
            cut = (len(data.rstrip(_UNSAFE_ENDS)) if len(data) >= size else 0) or len(data)
            rest = data[cut:]
            yield self.decode(data[:cut])
        if rest:
            yield self.decode(rest)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        if self.stream.seekable():
            yield self.stream
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(self.stream, copy)
            copy.seek(0)
            yield copy


def clean(text: str) -> str:
    """With Unix line ends and plain spaces, and without NULs, which no database stores."""
    if "\xa0" in text:
        text = text.replace("\xa0", " ")
    if "\0" in text:
        text = text.replace("\0", "")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def chunks_of(stream: Any) -> Iterator[bytes]:
    """Uses `read1` where it can, so that all that precedes a damaged spot arrives before the error."""
    return iter(partial(getattr(stream, "read1", stream.read), 1 << 16), b"")


def stream_of(chunks: Iterable[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Chunks(chunks), 1 << 16)


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size
