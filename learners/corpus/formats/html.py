"""Web pages: the DOM without its navigation and boilerplate, walked block by block.

Boilerplate is what the markup itself calls so, by tag, role or class. Guessing from link density would throw away
the very lists that are worth reading.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import Any

from resiliparse.parse.html import HTMLTree

from learners.corpus.document import Document
from learners.corpus.formats.catalogue import admit
from learners.corpus.formats.composer import BREAK, Cell, Composer, squash, unmerge
from learners.corpus.formats.file import File
from learners.corpus.formats.outcomes import Item
from learners.errors import InputError

Node = Any  # Resiliparse's node classes would need a cast at every step.

MAX_OPEN_TAGS = 20_000  # Parsing takes time in the square of the depth.
_NEVER_TEXT = (
    "script, style, noscript, template, svg, math, iframe, object, video, audio, canvas, select, textarea, button, "
    "dialog, rt, nav, pre > code, [hidden], [aria-hidden=true], [style*='display:none'], [style*='display: none']"
)
_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "search", "menu", "menubar", "dialog"})
_BOILERPLATE = re.compile(
    r"(?:^|\s)(?:(?:site|main|top|page|global|primary|vertical)[-_]?)?"
    r"(?:nav|navbar|navbox|navigation|menu|footer|sidebar|breadcrumbs?|pagination|toc|cookies?|consent|share|social|"
    r"ads?|advert|advertisement|newsletter|skip|references?|reflist|refbegin|footnote-ref|hatnote|dablink|rellink|"
    r"noprint|metadata|sortkey|catlinks|printfooter|mw-editsection|mw-jump-link|sr-only|visually-hidden|geo-nondefault|"
    r"geo-multi-punct)(?:[-_](?:bar|banner|notice|links?|buttons|menu|container|wrapper))?(?:\s|$)",
    re.IGNORECASE,
)
_NOTE = re.compile(r"\[.*\]|\(\w\)|[*†‡§]+")
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_INLINE = frozenset(
    re.findall(
        r"\S+",
        """#text a abbr b bdi bdo big br cite code data del dfn em font i img ins kbd label mark nobr q ruby s samp
        small span strike strong sub sup time tt u var wbr""",
    )
)
_DATE = (
    "meta[property='article:published_time'], meta[itemprop=datePublished], meta[name=date i], "
    "meta[name='dc.date' i], meta[name=citation_publication_date], article time[datetime]"
)


def read(file: File) -> Iterator[Item]:
    if charset := re.search(rb"""<meta[^>]+charset=["']?([\w-]+)""", file.head, re.IGNORECASE):
        file = file.declaring(charset[1].decode())
    yield admit(parse(file.decode(file.whole())), file.name)


def parse(markup: str, title: str = "", date: str = "") -> Document:
    if len(markup) > 5 * MAX_OPEN_TAGS and markup.count("<div") - markup.count("</div") > MAX_OPEN_TAGS:
        raise InputError("It is nested too deeply.")
    tree: Any = HTMLTree.parse(markup)
    body = tree.body
    if body is None:
        return Document("")
    if not date and (dated := tree.head.query_selector(_DATE) or ("<time" in markup and body.query_selector(_DATE))):
        date = dated.getattr("content") or dated.getattr("datetime", "")
    mains = body.query_selector_all("main, [role=main]")
    root = mains[0] if len(mains) == 1 and mains[0].text.strip() else body
    _remove_boilerplate(root)
    for node in root.query_selector_all("br, td p, td div, td li, th p, th div, li p, li div"):
        node.before(tree.create_text_node(BREAK))
        if node.tag != "br":
            node.after(tree.create_text_node(BREAK))
    first = None if title or tree.title else root.query_selector("h1")
    composer = Composer(title or tree.title or (first.text if first else ""))
    _walk(root, composer)
    return composer.document(date)


def _remove_boilerplate(root: Node) -> None:
    for node in root.query_selector_all(_NEVER_TEXT):
        node.remove()
    suspects = [
        node
        for node in root.query_selector_all("[class], [id]")
        if _is_boilerplate(node.class_name)
        or _is_boilerplate(node.getattr("id") if node.tag in ("div", "ul", "table") else "")
    ]
    for node in root.query_selector_all("header, footer, aside, sup, [role]"):
        if node.tag == "sup":
            text = node.text.strip()
            if _NOTE.fullmatch(text) or node.query_selector("a[href*='#']") or _marks_cell(node, text):
                node.remove()
        elif node.tag in ("footer", "aside") or node.getattr("role") in _ROLES or (node.tag == "header" and not node.closest("article, section, main")):
            suspects.append(node)
    for node in suspects:
        # A wrapper around the whole page often has such a class, for the sake of its layout.
        if node.tag == "header" or not (node.tag in ("div", "section") and node.query_selector("article, h1")):
            node.remove()


@lru_cache(maxsize=4096)
def _is_boilerplate(names: str | None) -> bool:
    return _BOILERPLATE.search(names or "") is not None


def _marks_cell(sup: Node, text: str) -> bool:
    """A superscript after a name in a table is a footnote; after a number or a unit it is a power."""
    before = sup.prev.text if sup.prev else ""
    return len(text) <= 3 and re.search(r"[^\W\d]{3}\W?$", before) is not None and sup.closest("td, th, li") is not None


def _walk(root: Node, composer: Composer) -> None:
    """Iterative, as pages with unclosed tags nest deeper than Python recurses."""
    run: list[str] = []
    stack = [iter(root.child_nodes)]
    while stack:
        node = next(stack[-1], None)
        tag = node.tag if node is not None else ""
        if tag == "#comment":
            continue
        if tag in _INLINE and not (
            tag != "#text" and node.first_element_child and node.query_selector("p, div, li, td")
        ):
            run.append(node.text)
            continue
        if run:
            composer.paragraph("".join(run))
            run.clear()
        if node is None:
            stack.pop()
        elif tag == "p":
            composer.paragraph(node.text)
        elif tag in _HEADINGS:
            composer.heading(node.text)
        elif tag == "pre":
            for paragraph in re.split(r"\n\s*\n", node.text):
                composer.paragraph(paragraph)
        elif tag in ("ul", "ol") and not node.query_selector("table, h1, h2, h3, h4"):
            _list(node, composer)
        elif tag == "table" and not _is_layout(node):
            _table(node, composer)
        else:
            stack.append(iter(node.child_nodes))


def _list(node: Node, composer: Composer, caption: str = "") -> None:
    """A nested list follows its parent list, with the item that held it as its caption."""
    items: list[str] = []
    nested = []
    has_nested = node.query_selector("ul, ol") is not None
    for item in node.child_nodes:
        if item.tag in ("ul", "ol"):
            nested.append((item, items[-1] if items else ""))
        elif item.tag != "#comment":
            inner = []
            while has_nested and item.tag != "#text" and (found := item.query_selector("ul, ol")):
                found.remove()
                inner.append(found)
            if (text := item.text).strip():
                items.append(text)
            nested += [(found, text) for found in inner]
    composer.items(items, caption)
    for found, text in nested:
        _list(found, composer, squash(text)[:200])


def _is_layout(table: Node) -> bool:
    """A table that only arranges other blocks, such as the columns of one long list."""
    if table.getattr("role") == "presentation" or table.query_selector("h1, h2, h3, h4"):
        return True
    if table.query_selector("table, ul, ol") is None:
        return False
    return not any(row.child_element_count > 1 and row.first_element_child.tag == "th" for row in _rows(table))


def _rows(table: Node) -> list[Node]:
    return [row for part in table.children for row in part.children if row.tag == "tr"]


def _table(table: Node, composer: Composer) -> None:
    rows = [cells for row in _rows(table) if (cells := row.children.values())]
    header_rows = len(list(takewhile(_is_header, rows)))
    if table.query_selector("[colspan], [rowspan]"):
        grid = unmerge(
            [Cell(c.text, _count(c.getattr("colspan")), _count(c.getattr("rowspan"))) for c in row] for row in rows
        )
    else:
        grid = [[cell.text for cell in row] for row in rows]
    if not header_rows and len(rows) > 2 and _is_bold(rows[0]) and not _is_bold(rows[1]):
        header_rows = 1
    first = table.first_element_child
    caption = first.text if first is not None and first.tag == "caption" else ""
    composer.paragraph(caption)
    composer.table(grid, header_rows, caption)


def _is_header(row: list[Node]) -> bool:
    return row[0].parent.parent.tag == "thead" or all(cell.tag == "th" or not cell.text.strip() for cell in row)


def _is_bold(row: list[Node]) -> bool:
    return all(cell.query_selector("b, strong") or not cell.text.strip() for cell in row)


def _count(span: str | None) -> int:
    digits = re.match(r"\s*(\d{1,5})", span) if span else None
    return max(1, int(digits[1])) if digits else 1
