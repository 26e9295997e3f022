"""Builds a document from the headings, paragraphs, lists and tables that a structured format finds.

The rules that all such formats share live here: what is a sentence and so stays prose, how merged cells fill a
grid, and which lists are bibliographies.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, repeat, zip_longest
from operator import add
from typing import NamedTuple

from learners.corpus.document import Document, Span, Table
from learners.errors import InputError

BREAK = "\x1e"
"""A forced line break, within the text of a paragraph, item or cell."""
MAX_COLUMNS = 1000  # HTML's own limit for a colspan.
MAX_CELLS = 5_000_000  # In one table, once merged cells are repeated.

BIBLIOGRAPHY = re.compile(
    r"([\dIVX]+\.? )?(references( and notes| cited)?|(selected )?bibliography|"
    r"(works|literature) cited|further reading):?",
    re.IGNORECASE,
)
CITATION = re.compile(r"\b(1[6-9]|20)\d\d[a-z]?([).,;:]|$)|\bdoi\b|\bISBN\b|https?://|\bet al\b|\bpp\. ")
_NAVIGATION = frozenset({"see also", "external links", "contents", "table of contents", "related articles"})
_INVISIBLE = re.compile("[\0\xad\u200b\u200e\u200f\u2060\ufeff]")
_NOTE_MARKS = re.compile(r" ?\[(?:\d{1,3}|[a-z]|(?:note|nb|n) ?\d+|citation needed|edit)\]|(?<=\S) ?[*†‡§]+(?=$|\n)")
_LIST_BREAK = re.compile(rf"(?<=[^\s,;:/&{BREAK}-]) ?(?:{BREAK} ?)+(?=[^\s(\[a-z{BREAK}])")
_SMALL_WORD = re.compile(r" [a-z]")


class Extent(NamedTuple):
    """How many columns and rows a cell covers."""

    across: int
    down: int


SINGLE = Extent(1, 1)


def squash(text: str) -> str:
    """On one line, with single spaces."""
    return " ".join((text if text.isascii() and "\0" not in text else _INVISIBLE.sub("", text)).split())


def is_sentence(text: str) -> bool:
    spaces = text.count(" ")
    if spaces < 3:
        return False
    small = len(_SMALL_WORD.findall(text))
    return small >= 10 or (small >= 2 and 3 * small > spaces and text.rstrip("\"”')").endswith((".", "!", "?")))


def unmerge(rows: Iterable[list[str]], extents: Iterable[list[Extent]]) -> list[list[str]]:
    """A grid in which a merged cell stands in every place that it covers, unless it has a row to itself."""
    grid, size = [], 0
    hanging: dict[int, tuple[str, int]] = {}
    for texts, sizes in zip(rows, extents, strict=True):
        if not hanging and (sizes.count(SINGLE) == len(sizes) or (len(sizes) == 1 and sizes[0].down == 1)):
            grid.append(texts)
            continue
        row = {column: text for column, (text, _) in hanging.items()}
        hanging = {column: (text, left - 1) for column, (text, left) in hanging.items() if left > 1}
        column = 0
        for text, (across, down) in zip(texts, sizes, strict=True):
            for _ in range(min(across, MAX_COLUMNS)):
                while column in row:
                    column += 1
                row[column] = text
                if down > 1:
                    hanging[column] = (text, down - 1)
        grid.append([row.get(column, "") for column in range(max(row, default=-1) + 1)])
        size += len(row) + sum(map(len, grid[-1])) // 50
        _check_size(size)
    return grid


class Composer:
    def __init__(self, title: str = "") -> None:
        self.title = squash(title)
        self._heading = self.title
        self._blocks: list[str] = []
        self._length = 0
        self._tables: list[Table] = []

    def heading(self, text: str) -> None:
        if text := squash(text):
            self._heading = text
            if not BIBLIOGRAPHY.fullmatch(text) and text.lower() not in _NAVIGATION:
                self._add(text)

    def paragraph(self, text: str) -> None:
        text = "\n".join(filter(None, map(squash, text.split(BREAK))))
        if text and not self._cites([text]):
            self._add(text)

    def items(self, items: Iterable[str], caption: str = "") -> None:
        """A list, which is a table of one column."""
        rows = [[item] for item in items]
        if self._heading.lower() not in _NAVIGATION and not self._cites(item.strip() for (item,) in rows):
            self.table(rows, caption=caption)

    def table(self, rows: Sequence[Sequence[str]], header_rows: int = 0, caption: str = "") -> None:
        """Sentences, and banners (rows of a single cell), are taken out of their cells and follow it as prose."""
        width = max(map(len, rows), default=0)
        _check_size(len(rows) * width)
        prose: list[str] = []
        if width > 1:
            banners = {at: row[0] for at, row in enumerate(rows) if len(row) == 1}
            caption = caption or next((text for at, text in banners.items() if at < header_rows), "")
            prose = [text for at, text in banners.items() if at >= header_rows]
            header_rows -= len(banners) - len(prose)
            rows = [row for row in rows if len(row) != 1]
        if header_rows >= len(rows):
            header_rows = 0
        columns = [_tidy(column, header_rows) for column in zip_longest(*rows, fillvalue="")]
        grid = list(zip(*(column for column in columns if any(column[header_rows:])), strict=True))
        top = grid[:header_rows]
        body = [row for row in grid[header_rows:] if row not in top]
        sentences = dict.fromkeys(cell for row in body for cell in row if len(cell) > 12 and is_sentence(cell))
        if sentences:
            body = [tuple("" if cell in sentences else cell for cell in row) for row in body]
        if body := list(filter(any, body)):
            headers = tuple(" ".join(filter(None, dict.fromkeys(column))) for column in zip(*top, strict=True))
            self._add_rows(body, headers, squash(caption) or self._heading)
        for text in chain(dict.fromkeys(prose), sentences):
            self.paragraph(text)

    def document(self, date: str = "", own_id: str = "", url: str = "") -> Document:
        return Document("\n\n".join(self._blocks), self.title, squash(date), own_id, url, tables=tuple(self._tables))

    def _cites(self, texts: Iterable[str]) -> bool:
        if not BIBLIOGRAPHY.fullmatch(self._heading):
            return False
        found = [CITATION.search(text) is not None for text in texts]
        return 2 * sum(found) >= len(found)

    def _add(self, block: str) -> None:
        self._blocks.append(block)
        self._length += len(block) + 2

    def _add_rows(self, rows: list[tuple[str, ...]], headers: tuple[str, ...], caption: str) -> None:
        # Whole-table iterators rather than a loop over cells: tables are most of the work on many pages.
        gaps = [len(" | ")] * (len(rows[0]) - 1) + [len("\n")]
        lengths = list(map(len, chain.from_iterable(rows)))
        starts = list(accumulate(map(add, lengths, gaps * len(rows)), initial=self._length))
        spans = map(tuple.__new__, repeat(Span), zip(starts, map(add, starts, lengths), strict=False))
        self._tables.append(Table(tuple(zip(*[spans] * len(gaps), strict=True)), headers, caption))
        self._add("\n".join(map(" | ".join, rows)))


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"It has a table of more than {MAX_CELLS:,} cells, the limit.")


def _tidy(column: Sequence[str], header_rows: int) -> list[str]:
    """Cells on one line each, without footnote marks. Values stacked in a cell are separated by semicolons."""
    text = "\n".join([" ".join(cell.split()) for cell in _unstacked(column, header_rows)])
    if not text.isascii():
        text = _INVISIBLE.sub("", text)
    if any(mark in text for mark in "[*†‡§"):
        text = _NOTE_MARKS.sub("", text)
    return [cell.strip() for cell in text.split("\n")]


def _unstacked(column: Sequence[str], header_rows: int) -> Sequence[str]:
    if BREAK not in "".join(column):
        return column
    body = (
        _LIST_BREAK.sub("; ", BREAK.join(map(squash, c.split(BREAK)))) if BREAK in c else c
        for c in column[header_rows:]
    )
    return [*column[:header_rows], *(cell.replace(".; ", ". ") for cell in body)]
