"""Word documents, straight from their XML: the body as it reads with all changes accepted, then the notes.

Headers, footers, comments and the table of contents are left out.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from learners.corpus.formats.catalogue import admit
from learners.corpus.formats.composer import BREAK, MAX_COLUMNS, Composer
from learners.corpus.formats.file import File
from learners.corpus.formats.outcomes import Item
from learners.corpus.formats.sheet import is_header

_SIGNS = {"tab": " ", "br": BREAK, "cr": BREAK, "noBreakHyphen": "-", "p": BREAK}


def read(file: File, archive: ZipFile) -> Iterator[Item]:
    def part(pattern: str) -> Element:
        name = next((name for name in archive.namelist() if re.fullmatch(pattern, name)), None)
        return fromstring(file.inner(name, archive.open(name)).whole()) if name else Element("none")

    body, about = part(r"word/document\d*\.xml"), part(r"docProps/core\.xml")
    writer = _Writer(body.tag.removesuffix("document"), part(r"word/styles\.xml"), about.findtext("{*}title") or "")
    writer.blocks(body)
    for notes in ("footnotes", "endnotes"):
        writer.blocks(part(rf"word/{notes}\.xml"))
    yield admit(writer.composer.document((about.findtext("{*}created") or "")[:10]), file.name)


class _Writer:
    def __init__(self, namespace: str, styles: Element, title: str) -> None:
        self.w = w = namespace  # Strict and transitional files differ in it.
        self.composer = Composer(title)
        self.signs = {w + tag: sign for tag, sign in _SIGNS.items()}
        self.kinds = {style.get(w + "styleId", ""): self._style_kind(style) for style in styles.iter(w + "style")}

    def blocks(self, parent: Element) -> None:
        self._drop_copies(parent)
        for kind, group in groupby(self._blocks_in(parent), self._kind):
            if kind.startswith("list"):
                self.composer.items(map(self._text, group))
                continue
            for block in group:
                if kind == "table":
                    self._table(block)
                elif kind == "heading":
                    self.composer.heading(text := self._text(block))
                    self.composer.title = self.composer.title or " ".join(text.split())
                elif kind != "contents":
                    self.composer.paragraph(self._text(block))

    def _drop_copies(self, parent: Element) -> None:
        """A text box is stored twice, for old and new programs; so is moved text, at both its places."""
        fallback = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
        for copy in [*parent.iter(fallback), *parent.iter(self.w + "moveFrom")]:
            copy.clear()

    def _blocks_in(self, parent: Element) -> Iterator[Element]:
        for child in parent:
            if child.tag in (self.w + "p", self.w + "tbl"):
                yield child
            else:
                yield from self._blocks_in(child)

    def _value(self, parent: Element | None, tag: str) -> str | None:
        found = next(parent.iter(self.w + tag), None) if parent is not None else None
        return None if found is None else found.get(self.w + "val", "")

    def _style_kind(self, style: Element) -> str:
        name = (self._value(style, "name") or "").lower()
        if name.startswith(("toc ", "contents ")):
            return "contents"
        if name.startswith(("heading", "title")) or self._value(style, "outlineLvl") not in (None, "9"):
            return "heading"
        return "list" if self._value(style, "numId") not in (None, "0") else "paragraph"

    def _kind(self, block: Element) -> str:
        if block.tag == self.w + "tbl":
            return "table"
        properties = block.find(self.w + "pPr")
        kind = self.kinds.get(self._value(properties, "pStyle") or "", "paragraph")
        if kind in ("paragraph", "list") and (number := self._value(properties, "numId")) not in (None, "0"):
            return f"list {number} {self._value(properties, 'ilvl')}"
        return kind

    def _text(self, block: Element) -> str:
        text, signs = self.w + "t", self.signs
        return "".join([node.text or "" if node.tag == text else signs.get(node.tag, "") for node in block.iter()])

    def _table(self, table: Element) -> None:
        rows = table.findall(self.w + "tr") or list(table.iter(self.w + "tr"))
        if len(rows) < 2 or len(list(table.iter(self.w + "tbl"))) > 1 or table.find(self.w + "sdt") is not None:
            self.blocks(table)
            return
        grid: list[list[str]] = []
        for row in rows:
            cells = [""] * min(int(self._value(row.find(self.w + "trPr"), "gridBefore") or 0), MAX_COLUMNS)
            for cell in row.iter(self.w + "tc"):
                properties = cell.find(self.w + "tcPr")
                continues = self._value(properties, "vMerge") in ("", "continue") and grid
                text = "".join(grid[-1][len(cells) : len(cells) + 1]) if continues else self._text(cell)
                cells += [text] * min(int(self._value(properties, "gridSpan") or 1), MAX_COLUMNS)
            grid.append(cells if len(row.findall(self.w + "tc")) != 1 else cells[-1:])
        # Few authors mark the header row, and most tables have one.
        marked = sum(self._value(row.find(self.w + "trPr"), "tblHeader") in ("", "1", "true") for row in rows)
        self.composer.table(grid, marked or is_header(grid[0], grid[1:]))
