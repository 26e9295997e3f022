"""The lines of a PDF page, in reading order, with their places.

PDFium gives text in the order in which it was drawn, and most programs draw one column after the other. A page that
is drawn across both columns shows itself by a gutter at which prose starts again, and is put in order here.
"""

import ctypes
import re
from bisect import bisect_left
from collections import Counter
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

HYPHEN = "\ufffe"
"""PDFium's mark for a hyphen that ends a line."""
PROBES = 6  # Lines of a page that are searched for a gutter.
GUTTER = 0.8  # In line heights. Even justified text leaves less between words.
MIN_COLUMN_WORDS = 4  # Columns with fewer words a line are a table's.

_LINE = re.compile(rf"[^\s\x02{HYPHEN}][^\r\n\x02{HYPHEN}]*[\x02{HYPHEN}]?")


class Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    height: float
    start: int
    """Where it starts in the page's text."""


class Page:
    def __init__(self, text_page: Any) -> None:
        self._owner = text_page  # PDFium frees the page once nothing refers to this.
        self._raw = text_page.raw
        self._text = text_page.get_text_range(errors="replace")
        self._shifted = len(self._text) != text_page.count_chars()
        self._box = pdfium.FS_RECTF()

    def lines(self) -> list[Line]:
        lines = [line for found in _LINE.finditer(self._text) for line in self._unjoined(found.start(), found[0])]
        gutter = self._gutter(lines)
        return lines if gutter is None else self._by_column(lines, gutter)

    def _index(self, at: int) -> int:
        return pdfium.FPDFText_GetCharIndexFromTextIndex(self._raw, at) if self._shifted else at

    def _box_at(self, at: int) -> Any:
        pdfium.FPDFText_GetLooseCharBox(self._raw, self._index(at), self._box)
        return self._box

    def _line(self, start: int, text: str) -> Line:
        text = text.rstrip().replace("\x02", HYPHEN)
        box = self._box_at(start)
        left, bottom, height = box.left, box.bottom, box.top - box.bottom
        return Line(text, left, self._box_at(start + len(text) - 1).right, bottom, height, start)

    def _unjoined(self, start: int, text: str) -> list[Line]:
        """PDFium runs lines together where those of two columns overlap in height."""
        line = self._line(start, text)
        if line.bottom - self._box.bottom < line.height:  # The box is now that of the last letter.
            return [line]
        words = [(word.start(), self._box_at(start + word.start()).left) for word in re.finditer(r"\S+", text)]
        cuts = [at for (_, before), (at, left) in pairwise(words) if left < before - line.height]
        return [self._line(start + cut, text[cut:end]) for cut, end in pairwise([0, *cuts, len(text)])]

    def _gaps(self, line: Line) -> list[float]:
        """Where the line's text starts again after a wide gap."""
        sides = [ctypes.c_double() for _ in range(4)]
        runs = []
        for number in range(pdfium.FPDFText_CountRects(self._raw, self._index(line.start), len(line.text))):
            pdfium.FPDFText_GetRect(self._raw, number, *sides)
            runs.append((sides[0].value, sides[2].value))
        return [left for (_, right), (left, _) in pairwise(runs) if left - right > GUTTER * line.height]

    def _gutter(self, lines: list[Line]) -> float | None:
        """The left edge of the second column, on a page that is drawn across both."""
        prose = [line for line in lines if line.text.count(" ") >= MIN_COLUMN_WORDS - 1]
        jumps = [after.left for before, after in pairwise(prose) if after.left > before.right]
        if len(jumps) >= 3 and 4 * len(jumps) > len(prose):
            return min(jumps) - 3
        probes = prose[:: max(1, len(prose) // PROBES)]
        found = []
        for line in probes:
            for gap in self._gaps(line)[:1]:
                halves = self._halves(line, gap - 3)
                if all(len(re.findall(r" [a-z]", half.text)) >= MIN_COLUMN_WORDS - 2 for half in halves):
                    found.append(gap)
        for edge, _ in Counter(map(round, found)).most_common(1):
            if sum(abs(gap - edge) < 3 for gap in found) >= max(2, len(probes) / 3):
                return edge - 4
        return None

    def _halves(self, line: Line, gutter: float) -> tuple[Line, Line]:
        starts = [word.start() for word in re.finditer(r"\S+", line.text)]
        word = bisect_left(starts, gutter, key=lambda at: self._box_at(line.start + at).left)
        cut = starts[min(max(word, 1), len(starts) - 1)]
        return self._line(line.start, line.text[:cut]), self._line(line.start + cut, line.text[cut:])

    def _by_column(self, lines: list[Line], gutter: float) -> list[Line]:
        """A line that runs through the gutter, such as a title, ends the columns above it."""
        ordered: list[Line] = []
        second: list[Line] = []
        for line in lines:
            if line.left >= gutter:
                second.append(line)
            elif line.right <= gutter:
                ordered.append(line)
            elif any(abs(gap - gutter) < 3 * line.height for gap in self._gaps(line)):
                left, right = self._halves(line, gutter)
                ordered.append(left)
                second.append(right)
            else:
                ordered += [*second, line]
                second = []
        return ordered + second
