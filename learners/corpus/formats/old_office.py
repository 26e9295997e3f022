"""Microsoft's old container. It holds XLS, DOC, and any newer Office file that has a password."""

import io
from collections.abc import Iterator

from learners.corpus.formats import workbook
from learners.corpus.formats.file import PASSWORD, File
from learners.corpus.formats.outcomes import Item
from learners.errors import InputError


def read(file: File) -> Iterator[Item]:
    data = file.whole()
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise InputError(PASSWORD)
    if "Workbook".encode("utf-16-le") not in data or "WordDocument".encode("utf-16-le") in data:
        raise InputError("It is in an old Office format that NELL does not read. Save it as DOCX or PDF.")
    return workbook.read(file, io.BytesIO(data))
