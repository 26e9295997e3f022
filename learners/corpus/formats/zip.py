"""Zip archives, and the office formats that are zip archives inside. Nothing is written under a member's name."""

import zipfile
from collections.abc import Iterator

from msgspec.structs import replace

from learners.corpus.document import Document
from learners.corpus.formats import docx, workbook
from learners.corpus.formats.catalogue import read_file
from learners.corpus.formats.file import PASSWORD, File
from learners.corpus.formats.outcomes import Item, Skipped
from learners.errors import InputError


def read(file: File) -> Iterator[Item]:
    with file.seekable() as stream:
        try:
            archive = zipfile.ZipFile(stream)
        except zipfile.BadZipFile as error:
            raise InputError("It is damaged: its table of contents is missing or broken.") from error
        names = set(archive.namelist())
        kind = archive.open("mimetype").read(100) if "mimetype" in names else b""
        if "[Content_Types].xml" not in names and b"opendocument" not in kind:
            yield from _members(file, archive)
            return
        file.allowance.check(sum(part.file_size for part in archive.infolist()))
        if any(name.startswith("word/document") for name in names):
            yield from docx.read(file, archive)
        elif any(name.startswith("xl/") for name in names) or b"spreadsheet" in kind:
            stream.seek(0)
            yield from workbook.read(file, stream)
        else:
            raise InputError("It is not in a format that NELL reads. Save it as DOCX or PDF.")


def is_clutter(member: str) -> bool:
    """What macOS adds to an archive that it makes."""
    return member.startswith("__MACOSX/") or member.rpartition("/")[2].startswith(("._", ".DS_Store"))


def read_member(file: File, path: str) -> Iterator[Item]:
    """A document that nothing else tells from the archive's others takes its path there as its id."""
    for item in read_file(file):
        yield replace(item, own_id=path) if isinstance(item, Document) and not (item.title or item.own_id) else item


def _members(file: File, archive: zipfile.ZipFile) -> Iterator[Item]:
    for member in archive.infolist():
        if member.is_dir() or is_clutter(member.filename):
            continue
        name = f"{file.name}/{member.filename}"
        try:
            if member.flag_bits & 1:
                raise InputError(PASSWORD)
            file.allowance.check(member.file_size)
            stream = archive.open(member)
        except InputError as error:
            yield Skipped(name, str(error))
        except (zipfile.BadZipFile, NotImplementedError, OSError) as error:
            yield Skipped(name, f"It cannot be unpacked: {error}.")
        else:
            with stream:
                yield from read_member(file.inner(name, stream), member.filename)
