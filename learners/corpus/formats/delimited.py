"""CSV and TSV with any usual separator, streamed."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from learners.corpus.formats.file import MAX_WHOLE_BYTES, PIECE, TOO_LARGE, File
from learners.corpus.formats.outcomes import Item, Skipped
from learners.corpus.formats.records import TEXT
from learners.corpus.formats.sheet import Line, read_sheet
from learners.errors import InputError
from learners.tabular import SAMPLE_CHARACTERS, SEPARATORS, heading_key, likeliest_separators, quotes_cells


def read(file: File) -> Iterator[Item]:
    blocks = file.blocks()
    start = next(blocks, "")
    separator = _separator(start)
    quoted = separator != "\t" or _is_quoted(start)
    lines = chain.from_iterable(map(io.StringIO, _whole_lines(chain([start], blocks))))
    skipped: list[Skipped] = []
    return chain(read_sheet(file, _rows(file, lines, separator, quoted, skipped)), skipped)


def _separator(start: str) -> str:
    """Prose is full of commas, so a header that names the text column has the first word."""
    top = [line for line in start[:4096].split("\n") if line.strip()][:5]
    for line in top:
        for separator in SEPARATORS:
            if any(heading_key(cell) in TEXT for cell in line.split(separator)) and separator in line:
                return separator
        if heading_key(line) in TEXT:
            return "\0"
    best = likeliest_separators(start)
    rows = [row for row in islice(csv.reader(io.StringIO(start), delimiter=best[0]), 200) if row] if best else []
    # In a plain list, a few names have commas.
    return best[0] if 2 * sum(len(row) > 1 for row in rows) > len(rows) else "\0"


def _is_quoted(start: str) -> bool:
    """Judged from the first quotation mark on. The sample may end within a cell."""
    if (first := start.find('"')) < 0:
        return True
    sample = start[: first + SAMPLE_CHARACTERS]
    return quotes_cells(sample + '"' * (sample.count('"') % 2))


def _whole_lines(blocks: Iterable[str]) -> Iterator[str]:
    """The blocks, cut where lines end, and into pieces."""
    rest = ""
    for block in (each[at : at + PIECE] for each in blocks for at in range(0, len(each), PIECE)):
        whole, end, tail = block.rpartition("\n")
        if end:
            yield rest + whole + end
            rest = ""
        rest += tail
        if len(rest) > MAX_WHOLE_BYTES:
            raise InputError(TOO_LARGE)
    yield rest


def _rows(file: File, lines: Iterator[str], separator: str, quoted: bool, skipped: list[Skipped]) -> Iterator[Line]:
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    done = 0
    while True:
        try:
            for row in reader:
                yield done + 1, row
                done = reader.line_num
            return
        except csv.Error:
            where = f"row {done + 1}" if reader.line_num == done + 1 else f"rows {done + 1} to {reader.line_num}"
            reason = "It is damaged: a cell starts with a quotation mark but does not end with one."
            skipped.append(Skipped(f"{file.name}, {where}", reason))
            done = reader.line_num
