"""Words a CPU-second for each format, beside its bare parsing library.

    python -m benchmarks.formats CORPUS.jsonl.gz PAGES_FOLDER WIKI_DUMP.xml.bz2

The corpus is written out in each format; the pages and the dump are read as they are. The target is that reading and
indexing take no longer than twice the library's time plus that of indexing the same words as plain text.
"""

import argparse
import bz2
import csv
import gzip
import io
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from html import escape
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import docx
import mwparserfromhell
import openpyxl
import polars as pl
import pypdfium2
import python_calamine
from fastwarc.warc import ArchiveIterator
from markdown_it import MarkdownIt
from reportlab.platypus import Paragraph, SimpleDocTemplate
from resiliparse.extract.html2text import extract_plain_text

from benchmarks.tasks import header
from learners.corpus.document import Document
from learners.corpus.formats import read
from learners.corpus.store import Store

DOCUMENTS = 6000
REPEATS, SECONDS = 9, 12
"""Each format is timed at least so often and so long. The quick ones lie close to their bound, and need more turns."""


class Case(NamedTuple):
    format: str
    files: list[bytes]
    extension: str
    library: str
    parse: Callable[[bytes], object]


def cases(documents: list[Document], pages: list[bytes], dump: bytes) -> Iterator[Case]:
    frame = pl.DataFrame({"title": [d.title for d in documents], "text": [d.text for d in documents]})
    paragraphs = [line for d in documents for line in d.text.split("\n")]
    plain = "\n\n".join(paragraphs).encode()
    yield Case("text", [plain], "txt", "bytes.decode", bytes.decode)
    yield Case("Markdown", [plain], "md", "markdown-it-py", lambda data: MarkdownIt().render(data.decode()))
    yield Case("HTML", pages, "html", "Resiliparse", _page_text)
    yield Case("PDF", [_pdf(paragraphs)], "pdf", "pypdfium2", _pdf_text)
    yield Case("DOCX", [_docx(paragraphs)], "docx", "python-docx", _docx_text)
    for name, separator in (("CSV", ","), ("TSV", "\t")):
        yield Case(name, [frame.write_csv(separator=separator).encode()], name.lower(), "csv", _csv_rows(separator))
    yield Case("XLSX", [_xlsx(frame)], "xlsx", "calamine", _xlsx_rows)
    yield Case("JSON", [frame.write_json().encode()], "json", "json", json.loads)
    yield Case("JSON Lines", [frame.write_ndjson().encode()], "jsonl", "json", _json_lines)
    records = "".join(f"<d><title>{escape(d.title)}</title><text>{escape(d.text)}</text></d>" for d in documents)
    yield Case("XML", [f"<all>{records}</all>".encode()], "xml", "ElementTree", ElementTree.fromstring)
    frame.write_parquet(parquet := io.BytesIO())
    yield Case("Parquet", [parquet.getvalue()], "parquet", "polars", lambda data: pl.read_parquet(data).rows())
    warc = _warc("resource", "text/html", pages)
    yield Case("WARC", [warc], "warc.gz", "FastWARC, Resiliparse", lambda data: list(map(_page_text, _bodies(data))))
    wet = _warc("conversion", "text/plain", [d.text.encode() for d in documents])
    yield Case("WET", [wet], "wet.gz", "FastWARC", lambda data: list(map(bytes.decode, _bodies(data))))
    yield Case("Wikipedia dump", [dump], "xml.bz2", "mwparserfromhell", _wiki_text)


def seconds(*works: Callable[[], object]) -> list[float]:
    """The best time of each. They take turns, so that a busy moment does not fall on one alone."""
    best, turns, ends = [float("inf")] * len(works), 0, time.process_time() + SECONDS
    while (turns := turns + 1) <= REPEATS or time.process_time() < ends:
        for number, work in enumerate(works):
            start = time.process_time()
            work()
            best[number] = min(best[number], time.process_time() - start)
    return best


def measure(case: Case, folder: Path) -> str:
    paths = [folder / f"{number}.{case.extension}" for number in range(len(case.files))]
    for path, data in zip(paths, case.files, strict=True):
        path.write_bytes(data)

    def read_all() -> list[Document]:
        return [item for path in paths for item in read(path) if isinstance(item, Document)]

    documents, store = read_all(), Store(folder / "store")
    words = sum(word != "|" for document in documents for word in document.text.split())
    texts = [(document.text.encode(), document.title.encode()) for document in documents]
    library, reading, whole, plain = seconds(
        lambda: [case.parse(path.read_bytes()) for path in paths],
        read_all,
        lambda: store.write(read_all()),
        lambda: store.write([Document(text.decode(), title.decode()) for text, title in texts]),
    )
    allowed = 2 * library + plain
    rates = " | ".join(f"{words / taken / 1e6:.2f}" for taken in (library, reading, whole))
    return f"| {case.format} | {case.library} | {words:,} | {rates} | {reading / library:.1f} | {whole / allowed:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("corpus", "pages", "dump"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+", metavar="FORMAT")
    arguments = parser.parse_args()
    documents = list(islice((item for item in read(arguments.corpus) if isinstance(item, Document)), DOCUMENTS))
    pages = [gzip.decompress(path.read_bytes()) for path in sorted(arguments.pages.glob("*.html.gz"))]
    rates = "Library alone", "Reading", "Reading and indexing"
    header("Format", "Library", "Words", *rates, "Reading / library", "Time / allowed")
    for case in cases(documents, pages, arguments.dump.read_bytes()):
        if arguments.only and case.format not in arguments.only:
            continue
        with tempfile.TemporaryDirectory() as folder:
            print(measure(case, Path(folder)), flush=True)


def _page_text(data: bytes) -> str:
    return extract_plain_text(data.decode(), main_content=True)


def _pdf(paragraphs: list[str]) -> bytes:
    SimpleDocTemplate(out := io.BytesIO()).build([Paragraph(escape(text)) for text in paragraphs])
    return out.getvalue()


def _pdf_text(data: bytes) -> list[str]:
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)]


def _docx(paragraphs: list[str]) -> bytes:
    document = docx.Document()
    last = document.add_paragraph()
    for text in paragraphs:
        last.insert_paragraph_before(text)
    document.save(out := io.BytesIO())
    return out.getvalue()


def _docx_text(data: bytes) -> list[str]:
    return [paragraph.text for paragraph in docx.Document(io.BytesIO(data)).paragraphs]


def _csv_rows(separator: str) -> Callable[[bytes], object]:
    return lambda data: list(csv.reader(io.StringIO(data.decode()), delimiter=separator))


def _xlsx(frame: pl.DataFrame) -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [frame.columns, *frame.rows()]:
        sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def _xlsx_rows(data: bytes) -> object:
    return python_calamine.load_workbook(io.BytesIO(data)).get_sheet_by_index(0, load_merged_cells=False).to_python()


def _json_lines(data: bytes) -> list[object]:
    return [json.loads(line) for line in data.splitlines()]


def _warc(kind: str, content_type: str, bodies: list[bytes]) -> bytes:
    head = "WARC/1.0\r\nWARC-Type: {}\r\nWARC-Target-URI: http://a.example/{}\r\nContent-Type: {}\r\nContent-Length: {}"
    records = (head.format(kind, n, content_type, len(b)).encode() + b"\r\n\r\n" + b for n, b in enumerate(bodies))
    return b"".join(gzip.compress(record + b"\r\n\r\n") for record in records)


def _bodies(data: bytes) -> Iterator[bytes]:
    return (record.reader.read() for record in ArchiveIterator(io.BytesIO(data), parse_http=False))


def _wiki_text(data: bytes) -> list[str]:
    pages = ElementTree.fromstring(bz2.decompress(data)).iterfind(".//{*}text")
    return [mwparserfromhell.parse(page.text or "").strip_code() for page in pages]


if __name__ == "__main__":
    main()
