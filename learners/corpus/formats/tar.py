"""Tar archives, read in one pass. Links are not followed, and nothing is written under a member's name."""

import tarfile
from collections.abc import Iterator
from typing import Self

from learners.corpus.formats.file import File
from learners.corpus.formats.outcomes import Item, Skipped
from learners.corpus.formats.zip import is_clutter, read_member


class _Member(tarfile.TarInfo):
    """`tarfile` takes a broken or missing header for the end of the archive, which would hide the damage."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        if len(buf) < tarfile.BLOCKSIZE:
            raise EOFError
        try:
            return super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError as error:
            if any(buf):
                raise ValueError(error) from error
            raise


def read(file: File) -> Iterator[Item]:
    with tarfile.open(fileobj=file.stream, mode="r|", tarinfo=_Member, errors="replace") as archive:
        for member in archive:
            path = member.name.removeprefix("./")
            name = f"{file.name}/{path}"
            if member.isdir() or is_clutter(member.name):
                continue
            if member.isfile():
                file.allowance.check(member.size)
                yield from read_member(file.inner(name, archive.extractfile(member)), path)
            else:
                yield Skipped(name, "It is a link or a device, not a regular file.")
