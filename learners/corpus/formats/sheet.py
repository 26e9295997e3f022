"""The rows of a spreadsheet: a document each if a column holds prose, and otherwise a table."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, zip_longest
from operator import itemgetter

from learners.corpus.formats.catalogue import admit
from learners.corpus.formats.composer import Composer, is_sentence
from learners.corpus.formats.file import File
from learners.corpus.formats.outcomes import Item, Skipped
from learners.corpus.formats.records import SAMPLE_RECORDS, TEXT, Layout, Numbered, batches, find_layout, read_columns
from learners.tabular import first_full_row, heading_key

Line = tuple[int, list[str]]

TABLE_ROWS = 5000  # A longer table becomes several documents, each with the header.
_FIGURE = re.compile(r"[-+]?[\d.,]+")
_FENCE = "```"  # Around a table that was pasted from a chat or a README.


def read_sheet(file: File, lines: Iterable[Line], caption: str = "") -> Iterator[Item]:
    lines = filter(_is_filled, unfiltered := iter(lines))
    first = list(islice(lines, SAMPLE_RECORDS))
    rows = [row for _, row in first]
    if not rows:
        return iter(())
    named = (at for at, row in enumerate(rows[:5]) if any(heading_key(cell) in TEXT[:4] for cell in row))
    start = next(named, _header_row(rows))
    caption = " ".join(filter(None, chain.from_iterable(rows[:start]))) if start else caption
    header = [cell.strip() for cell in rows[start]] if is_header(rows[start], rows[start + 1 :]) else []
    first = first[start + bool(header) :]
    names = _names(header or [""] * max(map(len, rows)))
    layout = find_layout(file, [dict(zip(names, row, strict=False)) for _, row in first], tabular=True)
    if isinstance(layout, Skipped):
        return iter([layout])
    if layout:
        return chain.from_iterable(_documents(file, names, each, layout) for each in batches(chain(first, unfiltered)))
    return _tables(file, header, chain(first, lines), caption)


def is_header(row: list[str], below: list[list[str]]) -> bool:
    """Headings are not sentences or figures, and do not recur in their columns."""
    for at, cell in enumerate(map(str.strip, row)):
        if heading_key(cell) in TEXT:
            return True
        recurs = any(other[at : at + 1] == [cell] and other != row for other in below)
        figure = _FIGURE.fullmatch(cell) and not re.fullmatch(r"(19|20)\d\d", cell)
        if cell and (recurs or figure or (is_sentence(cell) and not cell.endswith("?"))):
            return False
    return bool(below)


def _header_row(rows: list[list[str]]) -> int:
    """A row with gaps only groups the headings, if the next has a word at the top of a column of figures."""
    start = first_full_row(rows)
    columns = zip(*rows[start + 1 : start + 6], strict=False)
    headed = any(top[:1].isalpha() and rest and all(map(_FIGURE.fullmatch, rest)) for top, *rest in columns)
    return start + (headed and "" in rows[start][1:] and all(rows[start + 1]))


def _is_filled(line: Line) -> bool:
    return any(map(str.strip, line[1])) and line[1] != [_FENCE]


def _names(header: list[str]) -> list[str]:
    return [name if name and name not in header[:at] else f"column {at + 1}" for at, name in enumerate(header)]


def _tables(file: File, header: list[str], lines: Iterator[Line], caption: str) -> Iterator[Item]:
    while part := [row for _, row in islice(lines, TABLE_ROWS)]:
        composer = Composer()
        composer.table([header, *part] if header else part, bool(header), caption)
        yield admit(composer.document(), file.name)


def _documents(file: File, names: list[str], batch: list[Line], layout: Layout) -> list[Item]:
    columns = _columns(names, batch)
    if _FENCE in columns[0] or not all(map(str.strip, columns[names.index(layout.text)])):
        columns = _columns(names, batch := list(filter(_is_filled, batch)))
    named = {column[0]: column[1:] for column in columns[: len(names)]}
    items = read_columns(file, named, partial(_record, names, batch), "row", layout)
    for at, (number, row) in enumerate(batch if len(columns) > len(names) else ()):
        if "".join(row[len(names) :]).strip():
            reason = "It has more cells than the header. Put a cell that holds the separator in quotation marks."
            items[at] = Skipped(f"{file.name}, row {number}", reason)
    return items


def _columns(names: list[str], lines: list[Line]) -> list[tuple[str, ...]]:
    return list(zip_longest(names, *map(itemgetter(1), lines), fillvalue=""))


def _record(names: list[str], lines: list[Line], at: int) -> Numbered:
    number, row = lines[at]
    return number, dict(zip(names, row, strict=False))
