"""Files in, documents out.

Reading streams, and never raises for a bad file: whatever is not read comes back as a `Skipped` that says why.
A format is one module whose `read(file)` yields documents, and one line in `catalogue.FORMATS`.
"""

import io
from collections.abc import Iterator
from pathlib import Path

from learners.corpus.formats.catalogue import read_file, read_response
from learners.corpus.formats.file import Allowance, File
from learners.corpus.formats.outcomes import Choice, Fields, Item, Skipped

__all__ = ["Choice", "Fields", "Skipped", "read", "read_bytes"]


def read(path: Path, name: str = "", fields: Fields | None = None) -> Iterator[Item]:
    """The documents in a file. `name` is what its owner calls it: that gives the extension, and names the skips."""
    name = name or path.name
    try:
        if path.exists() and not path.is_file():
            yield Skipped(name, "It is not a regular file.")
            return
        with path.open("rb") as stream:
            yield from read_file(File(name, stream, fields or Fields(), Allowance.for_size(path.stat().st_size)))
    except OSError as error:
        yield Skipped(name, f"It cannot be opened: {error.strerror}.")


def read_bytes(body: bytes, url: str, content_type: str = "", fields: Fields | None = None) -> Iterator[Item]:
    """The documents in a response from the web. Each has `url`, unless it is a record that names its own."""
    file = File(url, io.BytesIO(body), fields or Fields(), Allowance.for_size(len(body)))
    return read_response(file, content_type)
