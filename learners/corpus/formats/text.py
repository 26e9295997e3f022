"""Plain text. Form feeds mark pages, and a very long file becomes several documents, cut between paragraphs."""

from collections.abc import Iterator
from itertools import accumulate

from learners.corpus.document import Document
from learners.corpus.formats.catalogue import admit
from learners.corpus.formats.file import File
from learners.corpus.formats.furniture import furniture
from learners.corpus.formats.outcomes import Item

PART_CHARACTERS = 4_000_000  # Longer than almost any book.


def read(file: File) -> Iterator[Item]:
    text, part = "", 0
    for block in file.blocks():
        text += block
        if len(text) > PART_CHARACTERS:
            cut, part = _last_break(text), part + 1
            yield admit(_document(text[:cut], f"part {part}"), f"{file.name}, part {part}")
            text = text[cut:]
    if not part:
        yield admit(_document(text, ""), file.name)
    elif text.strip():
        yield admit(_document(text, f"part {part + 1}"), f"{file.name}, part {part + 1}")


def _last_break(text: str) -> int:
    for mark in ("\n\n", ".\n", "\n", ". ", " "):
        if (at := text.rfind(mark, len(text) // 2)) > 0:
            return at + len(mark)
    return len(text)


def _document(text: str, own_id: str) -> Document:
    text = text.rstrip().lstrip("\n")
    if "\f" not in text:
        return Document(text, own_id=own_id)
    pages = [page.split("\n") for page in text.split("\f")]
    kept = [
        "\n".join(line for at, line in enumerate(page) if at not in dropped).strip("\n") + "\n"
        for page, dropped in zip(pages, furniture(pages), strict=True)
    ]
    return Document("".join(kept), own_id=own_id, pages=(0, *accumulate(map(len, kept[:-1]))))
