"""What every format yields, and what a shard stores."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from msgspec import Struct


class Span(NamedTuple):
    """Offsets into a document's text, in characters. The title lies before the text, at negative offsets."""

    start: int
    end: int


@dataclass(frozen=True)
class Table:
    """A table, or a list as a table of one column. Each row is a line of the document's text.

    A row has one span a column, and an empty span for an empty cell.
    """

    rows: tuple[tuple[Span, ...], ...]
    headers: tuple[str, ...] = ()
    caption: str = ""


class Document(Struct, frozen=True, dict=True):
    """A blank line ends a paragraph. So does a single line break, unless the text is hard-wrapped there."""

    text: str
    title: str = ""
    date: str = ""
    own_id: str = ""
    url: str = ""
    pages: tuple[int, ...] = ()
    """The offset at which each page starts, where the format has pages."""
    tables: tuple[Table, ...] = ()

    @cached_property
    def key(self) -> str:
        """Derived from the content alone, so that the same document has the same key in every install."""
        return blake2b(f"{self.title}\n{self.text}".encode(), digest_size=8).hexdigest()

    @property
    def heading(self) -> str:
        """What stands before offset zero."""
        return f"{self.title}\n\n"

    def excerpt(self, span: Span) -> str:
        """The words at a span, whether in the title, in the text, or from one into the other."""
        if span.start >= 0:
            return self.text[span.start : span.end]
        return (self.heading[span.start :] + self.text[: max(span.end, 0)])[: span.end - span.start]
