"""Which format a file has, and the guard around reading it.

A signature in the first bytes decides first, since names and servers lie. Then come the media type, the extension,
and last the look of the text. A format's module is imported only when a file needs it.
"""

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from itertools import chain
from typing import NamedTuple

from msgspec import structs

from learners.corpus.document import Document
from learners.corpus.formats.file import File, chunks_of, stream_of
from learners.corpus.formats.language import is_foreign
from learners.corpus.formats.outcomes import Item, Skipped
from learners.decoding import UTF16_MARKS
from learners.errors import InputError

HEAD_BYTES = 4096
MAX_CONTROL_SHARE = 0.04  # Compressed data has 10% of control bytes; text has a stray one at most.


class Format(NamedTuple):
    module: str
    labels: str = ""
    """Extensions, and the subtypes of media types."""
    signature: bytes = b""
    """A pattern for the first bytes, which every such file matches."""
    look: bytes = b""
    """A pattern for the first bytes of a text file whose label says nothing."""


FORMATS = (
    Format("compressed", "gz tgz bz2 xz zst", rb"\x1f\x8b|BZh\d(1AY|\x17rE)|\xfd7zXZ|\x28\xb5\x2f\xfd"),
    Format("zip", "zip docx xlsx ods", rb"PK(\x03\x04|\x05\x06)"),
    Format("tar", "tar", rb".{257}ustar[\0 ]"),
    Format("pdf", "pdf", rb"\s*%PDF-"),
    Format("parquet", "parquet", rb"PAR1[\0-\x1f]"),
    Format("old_office", "xls", rb"\xd0\xcf\x11\xe0"),
    Format("warc", "warc wet", rb"\s*WARC/[01]\.\d+\r?\n"),
    Format("wiki", "", rb"\s*(<\?xml[^>]*>\s*)?<mediawiki\b"),
    Format(
        "html", "html htm xhtml xhtml+xml", look=rb"\s*<(!doctype html|([^>]*>\s*<){0,3}(html|head|body|div|p|h1)\b)"
    ),
    Format("xml", "xml rss atom nxml rss+xml atom+xml", look=rb"\s*<(\?xml|\w[^>]*>\s*<\w)"),
    Format("json", "json jsonl ndjson x-ndjson", look=rb'\s*(\[\s*)?\{\s*"'),
    Format("markdown", "md markdown x-markdown"),
    Format(
        "delimited",
        "csv tsv tab tab-separated-values",
        look=rb'("?[\w ]{0,30}"?([\t,;]))+"?(text|body|content)"?(\2"?\w+"?)*\r?\n|"?(text|body|content)"?\t\w',
    ),
)
NOT_PROSE = frozenset({"css", "js", "javascript", "x-javascript", "svg", "svg+xml", "rtf", "ps", "eps"})
_CONTROLS = bytes([*range(1, 9), *range(14, 27), *range(28, 32)])


def read_file(file: File) -> Iterator[Item]:
    """The file's English documents, and a `Skipped` for all else, whatever goes wrong."""
    begun = False
    try:
        file = _with_head(file)
        for item in import_module(f"{__package__}.{_module(file)}").read(file):
            begun = True
            yield item
        if not begun:
            yield Skipped(file.name, "It holds no text.")
    except BaseException as error:
        # Parsers raise all manner of errors on damaged files, and those written in Rust panic. None may stop the rest.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        reason = _reason(error)
        yield Skipped(file.name, f"{reason} Only what came before that point was read." if begun else reason)


def read_response(file: File, content_type: str, date: str = "") -> Iterator[Item]:
    """Read a file whose name is its URL."""
    url = file.name
    path = re.sub(r"^\w+://[^/]*|[?#].*", "", url) or "/"
    file = replace(file, path=path, media_type=content_type.partition(";")[0].strip().lower())
    if charset := re.search(r"""charset=["']?([\w-]+)""", content_type, re.IGNORECASE):
        file = file.declaring(charset[1])
    for item in read_file(file):
        yield structs.replace(item, url=item.url or url, date=item.date or date) if isinstance(item, Document) else item


def admit(document: Document, name: str) -> Item:
    """Every format passes its documents through here."""
    if not document.text or document.text.isspace():
        return Skipped(name, "It holds no text.")
    return Skipped(name, "It is not in English.") if is_foreign(document.text) else document


def _with_head(file: File) -> File:
    """With its first bytes at hand, and UTF-16 recoded, so that every text format sees ASCII as ASCII."""
    stream = file.stream
    head = stream.read(HEAD_BYTES)
    if stream.seekable():
        stream.seek(0)
    else:
        stream = stream_of(chain([head], chunks_of(stream)))
    if head.startswith(UTF16_MARKS):
        recoded = stream_of(map(str.encode, codecs.iterdecode(chunks_of(stream), "utf-16", "replace")))
        return _with_head(replace(file, stream=recoded, charset="utf-8"))
    return replace(file, stream=stream, head=head.removeprefix(codecs.BOM_UTF8))


def _module(file: File) -> str:
    head = file.head
    if not head:
        raise InputError("It is empty.")
    for format in FORMATS:
        if format.signature and re.match(format.signature, head, re.DOTALL):
            return format.module
    labels = (file.media_type.partition("/")[2], file.extension)
    labelled = next((format for label in labels for format in FORMATS if label in format.labels.split()), None)
    filled = head.replace(b"\0", b"")
    controls = len(filled) - len(filled.translate(None, _CONTROLS))
    binary = not filled or controls > max(1, MAX_CONTROL_SHARE * len(filled))
    if labelled and not labelled.signature and not binary:
        return labelled.module
    if labelled and labelled.module == "pdf" and b"%PDF-" in head:
        return "pdf"
    # Browsers unpack a download and keep its ".gz"; some programs call their HTML or TSV ".xls".
    if labelled and (binary or labelled.module not in ("compressed", "old_office")):
        raise InputError(f"It is damaged: its content is not {file.extension.upper() or file.media_type}.")
    if binary or (labels[0] or labels[1]) in NOT_PROSE or head.startswith((b"{\\rtf", b"%!PS")):
        raise InputError("It is not in a format that NELL reads.")
    looks = (format.module for format in FORMATS if format.look and re.match(format.look, head, re.IGNORECASE))
    return next(looks, "text")


def _reason(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, RecursionError):
        return "It is nested too deeply."
    if isinstance(error, MemoryError):
        return "It is too large for this machine's memory."
    if isinstance(error, ImportError):
        return f"Reading it needs the package {error.name}, which is not installed."
    if isinstance(error, EOFError):
        return "It is damaged: it ends too soon."
    return f"It is damaged: {str(error).strip().rstrip('.')[:200] or type(error).__name__}."
