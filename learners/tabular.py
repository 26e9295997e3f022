"""Tables as people save or type them: verdicts, facts, seeds, votes.

The caller names the columns that it needs. Each usual separator is tried on the first rows, and the one that shows
those columns wins; a workbook's sheets compete in the same way. Every cell stays text.
"""

import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from learners.collection import without_collection
from learners.decoding import decode
from learners.errors import InputError

if TYPE_CHECKING:
    from _csv import Reader

    from python_calamine import CalamineSheet

SEPARATORS = ("\t", ",", ";", "|")
MAX_BYTES = 1 << 30  # Unpacked: some twenty million facts.
SAMPLE_CHARACTERS = 1 << 16  # Enough to tell the separator.
SAMPLE_ROWS = 200
MAX_TITLE_ROWS = 30  # How far down a header may stand.
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

csv.field_size_limit(MAX_BYTES)


class NoHeaderError(InputError):
    """The table lacks a column that was asked for, so it may be a table of another kind."""


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Sheet:
    """The filled rows of a table, with cells stripped of outer spaces. Iterating gives each `Row`."""

    name: str
    columns: dict[str, list[str]]
    """In the order asked for. An optional column that the file lacks is all empty."""
    lines: list[int]

    def __iter__(self) -> Iterator[Row]:
        return map(Row, self.lines, zip(*self.columns.values(), strict=True))

    def __len__(self) -> int:
        return len(self.lines)


class Grid(NamedTuple):
    """Rows as they stand in the file, and the line on which each starts."""

    name: str
    rows: Sequence[Sequence[str]]
    lines: Sequence[int]


def read_table(
    source: Path | bytes,
    columns: Sequence[str] = (),
    *,
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
    headerless: bool = False,
    name: str = "",
) -> Sheet:
    """Read `columns`, then `optional`, from CSV, TSV or a workbook, gzipped or not; with none named, every column.

    Headings match in any letter case and spacing, and by their `aliases`. With `headerless`, a file that has no
    header holds the columns in the order given. `name` is what messages call the file.
    """
    name = name or (source.name if isinstance(source, Path) else "the table")
    wanted = _Wanted(tuple(columns), tuple(optional), aliases or {}, headerless)
    data = _load(source, name)
    grid = _best_sheet(data, name, wanted) if data.startswith(WORKBOOK_MARKS) else _split(decode(data), name, wanted)
    grid = _filled(grid)
    if not grid.rows:
        raise InputError(f"{name} is empty.")
    start = wanted.header_in(grid.rows)
    if start is not None:
        return _by_heading(grid, start, wanted)
    if not headerless:
        raise NoHeaderError(_no_header(grid, wanted))
    return _by_position(grid, wanted)


def heading_key(heading: str) -> str:
    """What is left of a heading without its case, spacing and punctuation: "Subject ID" is "subject_id"."""
    return re.sub(r"[\W_]+", "", heading[:200].casefold())


def first_full_row(rows: Sequence[Sequence[str]]) -> int:
    """Where a table starts below its title: the first row that fills about as many cells as the rows below do."""
    counts = [sum(bool(cell.strip()) for cell in row) for row in rows[:SAMPLE_ROWS]]
    usual = Counter(count for count in reversed(counts) if count).most_common(1)
    needed = min(usual[0][0], max(2, usual[0][0] - 1)) if usual else 0
    # However short most rows are, two full rows near the top are a header and its first row.
    needed = max(needed, min(2, max([*counts[:2], *map(min, pairwise(counts[:8]))], default=0)))
    return next((at for at, count in enumerate(counts[:MAX_TITLE_ROWS]) if count >= needed), 0)


def likeliest_separators(text: str) -> list[str]:
    """The separators that cut the most rows to one width. Tabs win a tie, as names never hold them."""
    scores = {}
    for separator in SEPARATORS:
        widths = Counter(len(row) for row in _sample(text, separator) if len(row) > 1)
        scores[separator] = widths.total() if separator == "\t" else max(widths.values(), default=0)
    best = [separator for separator in SEPARATORS if 0 < scores[separator] == max(scores.values())]
    return ["\t"] if "\t" in best else best


def workbook_sheets(data: bytes, name: str) -> Iterator[Grid]:
    """Each visible sheet of an XLSX, XLS or ODS file, with its cells as text."""
    import zipfile

    import python_calamine as calamine

    try:
        merges = True
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            _check_size(sum(part.file_size for part in archive.infolist()), name)
            # To find merged cells the library parses a sheet twice, which takes longer than to see that there are none.
            sheets = [part for part in archive.namelist() if part.startswith("xl/worksheets/")]
            merges = not sheets or any(b"mergeCell" in archive.read(part) for part in sheets)
        book = calamine.load_workbook(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.visible == calamine.SheetVisibleEnum.Visible and about.typ == calamine.SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=merges)
                rows = _texts_of(sheet)
                top, left = sheet.start or (0, 0)
                for (first, column), (last, _) in (sheet.merged_cell_ranges if merges else None) or ():
                    _fill_down(rows, first - top, last - top, column - left)
                yield Grid(about.name, rows, range(top + 1, top + 1 + len(rows)))
    except calamine.PasswordError as error:
        raise InputError(f"{name} is protected by a password. Save a copy without one.") from error
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{name} is damaged, or is not a spreadsheet ({error}).") from error


@dataclass(frozen=True)
class _Wanted:
    required: tuple[str, ...]
    optional: tuple[str, ...]
    aliases: Mapping[str, Sequence[str]]
    headerless: bool

    @property
    def names(self) -> tuple[str, ...]:
        return self.required + self.optional

    def places(self, row: Sequence[str]) -> dict[str, list[int]]:
        """The cells of a row that name each wanted column. Its own name goes before any alias."""
        keys = [heading_key(cell) for cell in row]
        places = {}
        for column in self.names:
            for spelling in map(heading_key, (column, *self.aliases.get(column, ()))):
                if spelling in keys:
                    places[column] = [at for at, key in enumerate(keys) if key == spelling]
                    break
        return places

    def header_in(self, rows: Sequence[Sequence[str]]) -> int | None:
        if not self.names:
            return first_full_row(rows)
        # In a plain list, a name far down that happens to spell the heading is no header.
        depth = 3 if self.headerless and len(self.required) < 2 else MAX_TITLE_ROWS
        for at, row in enumerate(rows[:depth]):
            if (places := self.places(row)) and all(column in places for column in self.required):
                return at
        return None


def _load(source: Path | bytes, name: str) -> bytes:
    try:
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            data = file.read(MAX_BYTES + 1)
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{name} is damaged: {error}.") from error
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error
    _check_size(len(data), name)
    return data


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} holds more than {MAX_BYTES >> 20:,} MB. Split it into smaller files.")


def _fill_down(rows: list[list[str]], first: int, last: int, column: int) -> None:
    """A cell merged down several rows holds for each of them."""
    if 0 <= first < len(rows) and 0 <= column < len(rows[first]):
        for row in rows[first + 1 : last + 1]:
            row[column] = rows[first][column]


@without_collection()
def _texts_of(sheet: "CalamineSheet") -> list[list[str]]:
    rows: list[list[Any]] = sheet.to_python()
    if set(map(type, chain.from_iterable(rows))) <= {str}:
        return rows
    return [[cell if type(cell) is str else _as_text(cell) for cell in row] for row in rows]


def _as_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _best_sheet(data: bytes, name: str, wanted: _Wanted) -> Grid:
    sheets = [sheet for sheet in map(_filled, workbook_sheets(data, name)) if sheet.rows]
    fitting = [sheet for sheet in sheets if wanted.header_in(sheet.rows) is not None]
    if not fitting:
        fitting = sheets if wanted.headerless else sheets[:1]
    if len(fitting) > 1:
        fitting = [sheet for sheet in fitting if max(map(len, sheet.rows)) > 1] or fitting
    if len(fitting) > 1:
        names = ", ".join(f'"{sheet.name}"' for sheet in fitting)
        raise InputError(f"{name} has several sheets that could be the table ({names}). Save one of them alone.")
    _, rows, lines = fitting[0] if fitting else Grid(name, [], [])
    return Grid(name, [[cell.replace("\xa0", " ") for cell in row] for row in rows], lines)


def _reader(text: str, separator: str, *, quoted: bool = True, strict: bool = False) -> "Reader":
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    lines = io.StringIO(text, newline=None)
    return csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=strict)


def _sample(text: str, separator: str) -> list[list[str]]:
    rows = _reader(text[:SAMPLE_CHARACTERS], separator, quoted=separator != "\t")
    return list(islice((row for row in rows if "".join(row).strip()), SAMPLE_ROWS))


def _separator(text: str, name: str, wanted: _Wanted) -> str | None:
    """None where each line is one cell, whatever commas it holds."""
    if wanted.names:
        for separator in (*SEPARATORS, " "):
            rows = _sample(text, separator)
            at = wanted.header_in(rows)
            if at is not None and len(rows[at]) > 1 and (separator != " " or len(wanted.required) > 1):
                return separator
        if len(wanted.names) == 1 and "\t" not in text:
            return None
    best = likeliest_separators(text)
    if wanted.headerless and len(best) > 1:
        best = [s for s in best if len(_sample(text, s)[-1]) >= len(wanted.required)] or best[:1]
    if len(best) > 1:
        choices = " or ".join(f'"{separator}"' for separator in best)
        raise InputError(f"{name}: the columns could be separated by {choices}. Add a header, or use tabs.")
    if best:
        return best[0]
    return " " if len(wanted.required) > 1 else None


def _split(text: str, name: str, wanted: _Wanted) -> Grid:
    if "\0" in text:
        raise InputError(f"{name} is not a table of text: it holds NUL characters. Save it as CSV (UTF-8) or XLSX.")
    text = text.replace("\xa0", " ")
    if "```" in text:  # Pasted from a chat or a README.
        text = re.sub(r"(?m)^```\w*(?=\r?$)", "", text)
    separator = _separator(text, name, wanted)
    if separator is None:
        return _numbered(name, [(_unquoted(line.strip()),) for line in io.StringIO(text, newline=None)])
    if '"' not in text or (separator == "\t" and not quotes_cells(text)):
        # Tuples of strings, unlike lists, cost the garbage collector nothing.
        return _numbered(name, list(map(tuple, _reader(text, separator, quoted=False))))
    # Spaces that pad a closing quote would trip the strict reader, which is what notices a quote left open.
    text = re.sub(rf'" +(?=[{separator}\r\n]|\Z)(?<!"" )', '"', text) if _padded(text, separator) else text
    reader = _reader(text, separator, strict=True)
    rows, lines = [], [1]
    try:
        for row in reader:
            rows.append(tuple(row))
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        raise InputError(
            f"{name}, line {lines[-1]}: a cell starts with a quotation mark but does not end with one. "
            "Put the whole cell in quotation marks, and double those inside it."
        ) from error
    return Grid(name, rows, lines[:-1])


def _numbered(name: str, rows: Sequence[Sequence[str]]) -> Grid:
    return Grid(name, rows, range(1, len(rows) + 1))


def _padded(text: str, separator: str) -> bool:
    return re.search(rf'[^"]" +[{separator}\r\n]', text) is not None


def _unquoted(line: str) -> str:
    return line[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', line) else line


def quotes_cells(text: str) -> bool:
    """Whether a TSV's quotation marks are CSV quoting, and not part of names such as `"Weird Al" Yankovic`.

    They are if each belongs to a well quoted cell, and either some cell needs its quotes or most lines have them.
    """
    cells = re.findall(r'"(?<![^\t\r\n]")(?:[^"]++|"")*+"(?= *(?:[\t\r\n]|\Z))', text)
    if "".join(cells).count('"') != text.count('"'):
        return False
    return any(re.search(r'[",;\t\r\n]', cell[1:-1]) for cell in cells) or 2 * len(cells) >= text.count("\n")


def _filled(grid: Grid) -> Grid:
    """Without empty rows, or the rule under a Markdown header."""
    keep: list[object] = [text.strip() for text in map("".join, grid.rows)]
    for at, row in enumerate(grid.rows[:MAX_TITLE_ROWS]):
        if len(row) > 1 and all(re.fullmatch(r"\s*(:?-{3,}:?)?\s*", cell) for cell in row):
            keep[at] = False
    return Grid(grid.name, list(compress(grid.rows, keep)), list(compress(grid.lines, keep)))


def _columns(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    width = max(map(len, rows))
    if width * len(rows) > MAX_BYTES // 8:
        raise InputError(f"The table is too large: it has {len(rows):,} rows, and one of them has {width:,} cells.")
    return [[row[at].strip() if at < len(row) else "" for row in rows] for at in range(width)]


def _by_heading(grid: Grid, start: int, wanted: _Wanted) -> Sheet:
    found, lines = _columns(grid.rows[start:]), list(grid.lines[start + 1 :])
    header = [column.pop(0) for column in found]
    for column in found[len(grid.rows[start]) :]:
        if any(column):
            raise InputError(
                f"{grid.name}, line {next(compress(lines, column))}: the row has more cells than the header. "
                "Put a cell that holds the separator in quotation marks."
            )
    if wanted.names:
        places = wanted.places(header)
    else:
        headings = [heading or (f"column {at + 1}" if any(found[at]) else "") for at, heading in enumerate(header)]
        places = {one: [at for at, other in enumerate(headings) if other == one] for one in headings if one}
    for heading, at in places.items():
        if len(at) > 1:
            raise InputError(f'{grid.name}, line {grid.lines[start]}: two columns are called "{heading}".')
    names = wanted.names or places
    return Sheet(grid.name, {n: found[places[n][0]] if n in places else [""] * len(lines) for n in names}, lines)


def _by_position(grid: Grid, wanted: _Wanted) -> Sheet:
    least, most = len(wanted.required), len(wanted.names)
    counts = (sum(bool(cell.strip()) for cell in row) for row in grid.rows[:MAX_TITLE_ROWS])
    start = next((at for at, count in enumerate(counts) if count > 1), 0) if least > 1 else 0
    rows, lines = grid.rows[start:], list(grid.lines[start:])
    found = _columns(rows)
    for at in reversed(range(len(found))):
        if len(found) > most and not any(found[at]):
            del found[at]
    if len(found) > most or min(map(len, rows)) < least:
        at = next((at for at, row in enumerate(rows) if len(row) < least or sum(map(bool, row)) > most), 0)
        raise InputError(
            f"{grid.name}, line {lines[at]}: expected the columns {', '.join(wanted.names)}, "
            f"but the row has {len(rows[at])} {'cell' if len(rows[at]) == 1 else 'cells'}."
        )
    found += [[""] * len(lines) for _ in range(most - len(found))]
    return Sheet(grid.name, dict(zip(wanted.names, found, strict=True)), lines)


def _no_header(grid: Grid, wanted: _Wanted) -> str:
    nearest = max(grid.rows[:MAX_TITLE_ROWS], key=lambda row: len(wanted.places(row)))
    missing = [column for column in wanted.required or wanted.optional if column not in wanted.places(nearest)]
    return (
        f"{grid.name} has no column called {' or '.join(missing)}. Its header should name {', '.join(wanted.names)}; "
        f"found: {', '.join(cell.strip() for cell in nearest)[:200]}"
    )
