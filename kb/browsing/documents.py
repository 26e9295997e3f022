"""A document, a screenful at a time, and the lists of sources and files."""

from typing import NamedTuple

from django.db.models import Count, Q, QuerySet, Sum

from kb.models import File, Source
from learners.corpus.document import Document, Span

UNREAD = (File.Outcome.SKIPPED, File.Outcome.FAILED)
WINDOW = 20_000
"""Characters on a page."""
LEAD = 2_000
"""In a long document, the page starts about this far before the marked sentence."""


class Passage(NamedTuple):
    before: str
    marked: str
    after: str
    earlier: int | None
    later: int | None
    """Where the neighbouring pages start."""


def passage(document: Document, start: int | None, marked: Span) -> Passage:
    text = document.text
    if start is None:
        start = 0 if marked.end < WINDOW else _break_before(text, marked.start - LEAD)
    start = max(0, min(start, len(text)))
    end = len(text) if len(text) - start <= WINDOW else _break_before(text, start + WINDOW)
    left, right = (max(start, min(offset, end)) for offset in (marked.start, max(marked)))
    earlier = _break_before(text, start - WINDOW + LEAD) if start else None
    return Passage(text[start:left], text[left:right], text[right:end], earlier, end if end < len(text) else None)


def sources() -> QuerySet[Source]:
    """The latest first, each with its number of files, documents, and files that are pending or were not read."""
    return Source.objects.order_by("-pk").annotate(
        file_count=Count("files"),
        document_count=Sum("files__documents", default=0),
        pending=Count("files", filter=Q(files__outcome=File.Outcome.PENDING)),
        unread=Count("files", filter=Q(files__outcome__in=UNREAD)),
    )


def _break_before(text: str, offset: int) -> int:
    """The start of the line, or failing that of the word, in which the offset lies."""
    offset = max(offset, 0)
    breaks = (text.rfind(mark, max(offset - LEAD // 2, 0), offset) + 1 for mark in "\n ")
    return next(filter(None, breaks), offset)
