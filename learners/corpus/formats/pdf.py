"""PDF: lines back into paragraphs, without page furniture or the bibliography, and with each page's offset."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import IO

import pypdfium2

from learners.corpus.document import Document
from learners.corpus.formats.catalogue import admit
from learners.corpus.formats.composer import BIBLIOGRAPHY, CITATION, squash
from learners.corpus.formats.file import PASSWORD, File
from learners.corpus.formats.furniture import furniture
from learners.corpus.formats.outcomes import Item, Skipped
from learners.corpus.formats.pdf_lines import HYPHEN, Line, Page
from learners.errors import InputError

MAX_PAGES = 20_000
SCAN_CHARACTERS = 20  # A scanned page may still carry a stamped number.
PARAGRAPH_GAP = 1.3  # Times the usual step from line to line.
ENTRY_LINES = 6  # A bibliography has ended when this many lines pass with no year or address.

_PDFIUM = threading.Lock()  # PDFium is not thread-safe.
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_KEEPS_HYPHEN = frozenset({"self", "post", "well", "non", "half", "cross", "high", "low", "long", "short", "so", "ill"})
_ALWAYS_AFTER_HYPHEN = frozenset({"based", "induced", "related", "known", "like", "specific", "mediated", "term"})


def read(file: File) -> Iterator[Item]:
    with file.seekable() as stream, _PDFIUM:
        pages, scans, about = _extract(stream)
    if not any(lines for number, lines in enumerate(pages, 1) if number not in scans):
        raise InputError("It is a scan with no text. Run it through OCR first." if scans else "It holds no text.")
    text, offsets = _join(_without_bibliography(_without_furniture(pages)))
    title = squash(about.get("Title", ""))
    if re.search(r"(?i)^(untitled|\(anonymous\)|microsoft word)|\.(docx?|dvi|pdf|tex|indd)$", title):
        title = ""
    date = re.match(r"D:(\d{4})(\d\d)(\d\d)", about.get("CreationDate", ""))
    yield admit(Document(text, title, "-".join(date.groups()) if date else "", pages=offsets), file.name)
    if scans:
        numbers = ", ".join(map(str, scans[:10])) + (f" and {len(scans) - 10} more" if len(scans) > 10 else "")
        yield Skipped(f"{file.name}, page{'s' * (len(scans) > 1)} {numbers}", "It is a scan or a picture with no text.")


def _extract(stream: IO[bytes]) -> tuple[list[list[Line]], list[int], dict[str, str]]:
    """Each page's lines, the numbers of the pages that are only a picture, and the file's metadata."""
    try:
        pdf = pypdfium2.PdfDocument(stream)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        raise InputError(PASSWORD if locked else "It is damaged: it cannot be opened as a PDF.") from error
    pages, scans = [], []
    try:
        if len(pdf) > MAX_PAGES:
            raise InputError(f"It has more than {MAX_PAGES:,} pages, the limit.")
        for number, page in enumerate(pdf, 1):
            pages.append(lines := Page(page.get_textpage()).lines())
            sparse = sum(len(line.text) for line in lines) < SCAN_CHARACTERS
            if sparse and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                scans.append(number)
            page.close()
        return pages, scans, {key: pdf.get_metadata_value(key) for key in ("Title", "CreationDate")}
    finally:
        pdf.close()


def _without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    downwards = [sorted(lines, key=lambda line: -line.bottom) for lines in pages]
    found = furniture([[line.text for line in lines] for lines in downwards])
    # The title stays, though the running head may repeat it.
    usual = median(line.height for lines in pages for line in lines)
    found[0] = {at for at in found[0] if downwards[0][at].height < 1.3 * usual}
    starts = [{lines[at].start for at in places} for lines, places in zip(downwards, found, strict=True)]
    return [[line for line in lines if line.start not in gone] for lines, gone in zip(pages, starts, strict=True)]


def _without_bibliography(pages: list[list[Line]]) -> list[list[Line]]:
    """From such a heading to the last line that looks like a citation, so that an appendix is still read."""
    lines = [line for page in pages for line in page]
    gone: set[int] = set()
    for start, heading in enumerate(lines):
        if len(heading.text) > 30 or not BIBLIOGRAPHY.fullmatch(heading.text):
            continue
        end = start
        for at in range(start + 1, len(lines)):
            line = lines[at]
            larger = line.height > 1.15 * lines[start + 1].height
            if at - end > ENTRY_LINES or larger or re.match(r"(?i)(appendix|chapter \d|supplement)", line.text):
                break
            # The line after a year may finish its entry.
            if CITATION.search(line.text) or (at == end + 1 > start + 1 and not _starts_entry(lines[end], line)):
                end = at
        if end > start:
            gone.update(map(id, lines[start : end + 1]))
    return [[line for line in page if id(line) not in gone] for page in pages] if gone else pages


def _starts_entry(before: Line, line: Line) -> bool:
    return before.text.endswith(".") and line.left <= before.left + 1 and not line.text[0].islower()


def _join(pages: list[list[Line]]) -> tuple[str, tuple[int, ...]]:
    lines = [line for page in pages for line in page]
    texts = [_plain(line.text) for line in lines]
    steps = [step for a, b in pairwise(lines) if 0 < (step := (a.bottom - b.bottom) / (a.height or 1)) < 3]
    usual_step = median(steps) if steps else 1
    compounds = {word.lower().strip(".,;:()") for text in texts if "-" in text for word in text.split() if "-" in word}
    for at, text in enumerate(texts[:-1]):
        following = texts[at + 1]
        if text.endswith((HYPHEN, "-", "\xad")) and text[-2:-1].isalnum():
            texts[at] = text[:-1] + ("-" if _is_compound(text[:-1], following, compounds) else "")
        else:
            texts[at] += "\n\n" if _ends_paragraph(lines, at, usual_step) else " "
    parts, offsets, start, length = [], [], 0, 0
    for page in pages:
        offsets.append(length)
        parts.append("".join(texts[start : start + len(page)]).replace(HYPHEN, "-").replace("\xad", ""))
        start, length = start + len(page), length + len(parts[-1])
    return "".join(parts), tuple(offsets)


def _plain(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return squash(text) + "\xad" * text.endswith("\xad")


def _is_compound(before: str, after: str, compounds: set[str]) -> bool:
    """Whether a hyphen at the end of a line belongs to the word, as in "IL-6" and "well-known"."""
    first, second = before.rpartition(" ")[2].lstrip("("), after.partition(" ")[0].rstrip(".,;:)")
    if first.isupper() and second.isupper() and first.isalpha() and second.isalpha():
        return f"{first}-{second}".lower() in compounds
    if not first[-1:].islower() or not second[:1].islower() or "-" in first + second:
        return True
    return f"{first}-{second}".lower() in compounds or first.lower() in _KEEPS_HYPHEN or second in _ALWAYS_AFTER_HYPHEN


def _ends_paragraph(lines: list[Line], at: int, usual_step: float) -> bool:
    line, following = lines[at], lines[at + 1]
    if following.text[0].islower():
        return False
    step, stops = line.bottom - following.bottom, line.text.endswith((".", "!", "?", ":", "”", '"'))
    if abs(line.height - following.height) > 0.15 * line.height or following.text[0] in "•▪●◦\uf0b7":
        return True
    if step > PARAGRAPH_GAP * usual_step * line.height or (
        stops and (step < 0 or following.left > line.left + line.height / 2)
    ):
        return True
    # The line is short if the next word would have fitted on it with room to spare.
    column = [other.right for other in lines[max(0, at - 2) : at + 3] if abs(other.left - line.left) < 4 * line.height]
    word = (following.right - following.left) * len(following.text.partition(" ")[0]) / len(following.text)
    room = max(column, default=0) - line.right - word
    return room > (1 if stops else 5) * line.height or (len(line.text) < 20 and len(following.text) < 20)
