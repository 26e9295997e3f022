"""Web pages: the DOM without its navigation and boilerplate, walked block by block.

Boilerplate is what the markup itself calls so, by tag, role or class. Guessing from link density would throw away
the very lists that are worth reading.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from learners.collection import without_collection
from learners.corpus.document import Document
from learners.corpus.formats.catalogue import admit
from learners.corpus.formats.composer import BREAK, SINGLE, Composer, Extent, squash, unmerge
from learners.corpus.formats.file import File
from learners.corpus.formats.outcomes import Item
from learners.errors import InputError

MAX_OPEN_TAGS = 20_000  # Parsing takes time in the square of the depth.
_NEVER_TEXT = frozenset(
    {"script", "style", "noscript", "template", "svg", "math", "iframe", "object", "video", "audio", "canvas"}
    | {"select", "textarea", "button", "dialog", "rt", "nav"}
)
_SUSPECT_TAGS = _NEVER_TEXT | {"sup", "header", "footer", "aside"}
_PLAIN = frozenset({"img", "b", "br", "th", "-comment"})  # Never boilerplate, so their attributes go unread.
_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "search", "menu", "menubar", "dialog"})
_BOILERPLATE = re.compile(
    r"(?:^|\s)(?:(?:site|main|top|sub|side|doc|page|global|primary|vertical)[-_]?)?"
    r"(?:nav|navbar|navbox|navheader|navfooter|navigation|menu|footer|sidebar|breadcrumbs?|pagination|toc|cookies?|"
    r"consent|share|social|ads?|advert|advertisement|newsletter|skip|references?|reflist|refbegin|footnote-ref|"
    r"hatnote|dablink|rellink|noprint|metadata|sortkey|catlinks|printfooter|mw-editsection|mw-jump-link|sr-only|"
    r"visually-hidden|geo-nondefault|geo-multi-punct)"
    r"(?:[-_](?:bar|banner|notice|links?|buttons|menu|container|wrapper))?(?:\s|$)",
    re.IGNORECASE,
)
_NOTE = re.compile(r"\[.*\]|\(\w\)|[*†‡§]+")
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe)(\s[^<>]*)?/>")  # To HTML, these never end.
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_INLINE = frozenset(
    re.findall(
        r"\S+",
        """a abbr b bdi bdo big br cite code data del dfn em font i img ins kbd label mark nobr q ruby s samp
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
    markup = file.decode(file.whole())
    if b"/xhtml" in file.head or "xhtml" in file.extension + file.media_type:
        markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    yield admit(parse(markup), file.name)


@without_collection()
def parse(markup: str, title: str = "", date: str = "") -> Document:
    if (opened := markup.count("<div")) > MAX_OPEN_TAGS and opened - markup.count("</div") > MAX_OPEN_TAGS:
        raise InputError("It is nested too deeply.")
    tree = LexborHTMLParser(markup)
    if tree.body is None or tree.head is None:
        return Document("")
    if not date and (dated := (tree if "<time" in markup else tree.head).css_first(_DATE)):
        date = dated.attrs.get("content") or dated.attrs.get("datetime") or ""
    mains = tree.body.css("main, [role=main]") if "<main" in markup or "role=" in markup else []
    root = mains[0] if len(mains) == 1 and mains[0].text().strip() else tree.body
    _remove_boilerplate(root)
    for node in root.css("br, p, div, li"):
        node.insert_before(BREAK)
        if node.tag != "br":
            node.insert_after(BREAK)
    named = tree.head.css_first("title") or root.css_first("h1")
    composer = Composer(title or (named.text() if named else ""))
    _walk(root, composer)
    return composer.document(date)


def _remove_boilerplate(root: Node) -> None:
    doomed = []
    for node in root.traverse():
        tag = node.tag
        if tag in _PLAIN or (tag == "a" and "class" not in node.attrs):
            continue
        attributes = node.attributes
        if not attributes and tag not in _SUSPECT_TAGS:
            continue
        if tag in _NEVER_TEXT or _is_hidden(attributes) or (tag == "sup" and _is_note(node)):
            doomed.append(node)
        elif tag == "header":
            doomed += [] if _is_inside(node, ("article", "section", "main")) else [node]
        elif (
            tag in ("footer", "aside")
            or attributes.get("role") in _ROLES
            or _is_boilerplate(attributes.get("class"))
            or (tag in ("div", "ul", "table") and _is_boilerplate(attributes.get("id")))
        ) and not (tag in ("div", "section") and node.css_first("article, h1")):  # That is, around the whole page.
            doomed.append(node)
    for node in doomed:
        if node.mem_id != root.mem_id:
            node.decompose(recursive=False)


def _is_hidden(attributes: dict[str, str | None]) -> bool:
    style = attributes.get("style") or ""
    hidden = "hidden" in attributes or attributes.get("aria-hidden") == "true"
    return hidden or "display:none" in style or "display: none" in style


@lru_cache(maxsize=4096)
def _is_boilerplate(names: str | None) -> bool:
    return _BOILERPLATE.search(names or "") is not None


def _is_inside(node: Node, tags: tuple[str, ...]) -> bool:
    parent = node.parent
    while parent is not None and parent.tag not in tags:
        parent = parent.parent
    return parent is not None


def _is_note(sup: Node) -> bool:
    """A short superscript after a name in a table is a footnote mark; after a number or a unit it is a power."""
    text = sup.text().strip()
    if _NOTE.fullmatch(text) or sup.css_first("a[href*='#']"):
        return True
    before = sup.prev.text()[-4:] if sup.prev else ""
    return len(text) <= 3 and bool(re.search(r"[^\W\d]{3}\W?$", before)) and _is_inside(sup, ("td", "th", "li"))


def _walk(root: Node, composer: Composer) -> None:
    """Iterative, as pages with unclosed tags nest deeper than Python recurses."""
    run: list[str] = []
    stack = [root.iter(include_text=True)]
    while stack:
        node = next(stack[-1], None)
        if node is not None and (node.tag == "-text" or (node.tag in _INLINE and not node.css_first("p, div, li, td"))):
            run.append(node.text())
            continue
        if node is not None and not node.is_element_node:
            continue
        if text := "".join(run).strip():
            composer.paragraph(text)
        run.clear()
        if node is None:
            stack.pop()
        elif not _block(node, composer):
            stack.append(node.iter(include_text=True))


def _block(node: Node, composer: Composer) -> bool:
    """Write the element, unless it only holds other blocks."""
    tag = node.tag
    if tag == "p":
        composer.paragraph(node.text())
    elif tag in _HEADINGS:
        composer.heading(node.text())
    elif tag == "pre":
        for paragraph in [] if node.css_first("code") else re.split(r"\n\s*\n", node.text()):
            composer.paragraph(paragraph)
    elif tag in ("ul", "ol") and not node.css_first("table, h1, h2, h3, h4"):
        _list(node, composer)
    elif tag == "table" and not _is_layout(node):
        _table(node, composer)
    else:
        return False
    return True


def _list(node: Node, composer: Composer, caption: str = "") -> None:
    """A nested list follows its parent list, with the item that held it as its caption."""
    items: list[str] = []
    nested = []
    has_nested = len(node.css("ul, ol")) > 1  # A search includes the node that it starts from.
    for item in node.iter(include_text=True):
        if item.tag in ("ul", "ol"):
            nested.append((item, items[-1] if items else ""))
        elif not item.is_comment_node:
            inner = []
            while has_nested and item.is_element_node and (found := item.css_first("ul, ol")):
                found.decompose(recursive=False)
                inner.append(found)
            if text := item.text().strip():
                items.append(text)
            nested += [(found, text) for found in inner]
    composer.items(items, caption)
    for found, text in nested:
        _list(found, composer, squash(text)[:200])


def _is_layout(table: Node) -> bool:
    """A table that only arranges other blocks, such as the columns of one long list."""
    blocks = {block.tag for block in table.css("table, ul, ol, h1, h2, h3, h4")[1:]}
    if table.attrs.get("role") == "presentation" or blocks & _HEADINGS:
        return True
    return bool(blocks) and not any(len(row) > 1 and row[0].tag == "th" for row in _rows(table))


def _rows(table: Node) -> list[list[Node]]:
    rows = (row for part in table.iter() for row in part.iter() if row.tag == "tr")
    return list(filter(None, ([cell for cell in row.iter() if cell.is_element_node] for row in rows)))


def _table(table: Node, composer: Composer) -> None:
    rows = _rows(table)
    header_rows = len(list(takewhile(_is_header, rows)))
    grid = [[cell.text_lexbor() if cell.first_child else "" for cell in row] for row in rows]
    if merged := {cell.mem_id: _extent(cell) for cell in table.css("[colspan], [rowspan]")}:
        extents = ([merged.get(cell.mem_id, SINGLE) for cell in row] for row in rows)
        grid = unmerge(grid, extents)
    if not header_rows and len(rows) > 2 and _is_bold(rows[0]) and not _is_bold(rows[1]):
        header_rows = 1
    caption = next((child.text() for child in table.iter() if child.tag == "caption"), "")
    composer.paragraph(caption)
    composer.table(grid, header_rows, caption)


def _is_header(row: list[Node]) -> bool:
    return all(cell.tag == "th" or not cell.text().strip() for cell in row) or _is_inside(row[0], ("thead",))


def _is_bold(row: list[Node]) -> bool:
    return all(cell.css_first("b, strong") or not cell.text().strip() for cell in row)


def _extent(cell: Node) -> Extent:
    found = (re.match(r"\s*([1-9]\d{0,4})", cell.attrs.get(name) or "") for name in ("colspan", "rowspan"))
    return Extent(*(int(digits[1]) if digits else 1 for digits in found))
