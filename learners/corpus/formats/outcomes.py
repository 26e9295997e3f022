"""What a format is told, and how it says that it could not read something."""

from dataclasses import dataclass

from learners.corpus.document import Document


@dataclass(frozen=True)
class Fields:
    """Which fields of a record hold what. One left empty is found by its name or its content."""

    text: str = ""
    title: str = ""
    date: str = ""


@dataclass(frozen=True)
class Choice:
    """A field that could be the text, and the start of one of its values."""

    field: str
    example: str


@dataclass(frozen=True)
class Skipped:
    """A file, a member of an archive or a record that was not read."""

    name: str
    reason: str
    """A sentence for people."""
    choices: tuple[Choice, ...] = ()
    """Where the text field is not plain: read the file again with one of these as `Fields.text`."""


Item = Document | Skipped
