"""Wiki markup into headings, paragraphs, lists and tables.

Templates cannot be expanded without their wiki. The few that stand for words in a sentence give those words, an
infobox gives a table, and the rest are dropped, with references, images and categories.
"""

import re
from collections.abc import Callable, Iterator
from html import unescape
from itertools import groupby, takewhile

from learners.corpus.formats.composer import BREAK, Composer, Extent, unmerge

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_SELF_CLOSED = re.compile(r"<(?:ref|references)\b[^<>]*/ ?>", re.IGNORECASE)
_NOT_TEXT = re.compile(
    r"<(ref|references|gallery|math|chem|timeline|imagemap|score|source|syntaxhighlight|graph)\b[^<>]*>"
    r"(?:[^<]++|<(?!/?\1\b))*+</\1 ?>",
    re.IGNORECASE,
)
_BRACES = re.compile(r"\{\{|\}\}")
_BRACKETS = re.compile(r"\[\[|\]\]")
_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]|:]*\|)?([^\[\]|:]*)\]\]")
_NOT_A_LINK = re.compile(r"\s*((?i:file|image|media|category)|[a-z]{2,3}(-[a-z-]+)?|simple)\s*:")
_WEB_LINK = re.compile(r"\[(?:https?:)?//[^\s\]]*+ ?([^\]\[\n]*)\]")
_LINE_BREAK = re.compile(r"<(?:br|li)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>\n]*>")
_EMPTY_BRACKETS = re.compile(r"\((?:[ ,;]*\)|[ ,;]+)")
_ONE_ARGUMENT = frozenset(
    {"nowrap", "nobr", "small", "big", "flag", "flagcountry", "flagu", "abbr", "ill", "nihongo", "sic", "em", "quote"}
    | {"sort", "lang", "transl", "nts", "smallcaps", "sc", "val", "math", "mvar", "blockquote", "linktext"}
)
_LAST_ARGUMENT = frozenset({"sort", "lang", "transl"})
_LISTS = frozenset({"hlist", "ubl", "unbulleted list", "plainlist", "flatlist", "columns-list", "collapsible list"})
_SIGNS = {"ndash": "–", "mdash": "—", "snd": " – ", "spaced ndash": " – ", "nbsp": " ", "'": "’", "'s": "’s", "!": "|"}
_RANGE_WORDS = frozenset({"to", "and", "or", "by", "x", "-", "–"})


def compose(markup: str, composer: Composer) -> None:
    infoboxes: list[list[list[str]]] = []
    text = _NOT_TEXT.sub("", _SELF_CLOSED.sub("", _COMMENT.sub("", markup)))
    text = _innermost_first(_PLAIN_LINK.sub(lambda link: link[1], text), _BRACKETS, _link)
    text = _innermost_first(text, _BRACES, lambda inside: _template(inside, infoboxes))
    lines = iter(_inline(text).split("\n"))
    run: list[str] = []
    for line in lines:
        if line.lstrip(": ").startswith("{|"):
            _prose(run, composer)
            run = []
            _table(lines, composer)
        else:
            run.append(line)
    _prose(run, composer)
    for rows in infoboxes:
        composer.table(rows, caption=composer.title)


def _innermost_first(text: str, marks: re.Pattern[str], replace: Callable[[str], str]) -> str:
    """Replace each bracketed stretch, in one pass. A bracket that never closes leaves its text."""
    stack: list[list[str]] = [[]]
    at = 0
    for mark in marks.finditer(text):
        stack[-1].append(text[at : mark.start()])
        at = mark.end()
        if mark[0] in ("{{", "[["):
            stack.append([])
        elif len(stack) > 1:
            inside = "".join(stack.pop())
            stack[-1].append(replace(inside))
    return "".join(part for parts in stack for part in parts) + text[at:]


def _link(inside: str) -> str:
    return "" if _NOT_A_LINK.match(inside) else inside.rpartition("|")[2].lstrip(":")


def _template(inside: str, infoboxes: list[list[list[str]]]) -> str:
    name, _, rest = inside.partition("|")
    name = name.strip().lower()
    if name.startswith("infobox"):
        pairs = (argument.partition("=") for argument in rest.split("|"))
        rows = [[key.replace("_", " "), re.sub(r"\n\*+", BREAK, _inline(value))] for key, _, value in pairs]
        infoboxes.append(
            [row for row in rows if row[1].strip() and not re.search("(?i)image|logo|map|caption|alt|size", row[0])]
        )
        return ""
    arguments = [argument for argument in rest.split("|") if "=" not in argument]
    if name in _ONE_ARGUMENT or name.startswith("lang-"):
        return "".join(arguments[-1:] if name in _LAST_ARGUMENT else arguments[:1])
    if name in ("convert", "cvt"):
        return " ".join(arguments[: 4 if arguments[1:2] and arguments[1] in _RANGE_WORDS else 2])
    if name in ("sortname", "chem"):
        return " ".join(arguments[:2]) if name == "sortname" else "".join(arguments)
    if name == "as of":
        return f"As of {''.join(arguments[:1])}"
    return BREAK.join(arguments) if name in _LISTS else _SIGNS.get(name, "")


def _inline(text: str) -> str:
    text = _WEB_LINK.sub(lambda link: link[1], text).replace("'''", "").replace("''", "")
    text = re.sub(r"__[A-Z]+__", "", _TAG.sub("", _LINE_BREAK.sub(BREAK, text)))
    return _EMPTY_BRACKETS.sub(lambda found: "" if found[0].endswith(")") else "(", unescape(text))


def _line_kind(line: str) -> str:
    if line.startswith(("*", "#")):
        return "list"
    if line.startswith(("=", ";", ":", "|", "----")) or not line.strip():
        return "single"
    return "paragraph"


def _prose(lines: list[str], composer: Composer) -> None:
    for kind, group in groupby(lines, _line_kind):
        if kind == "paragraph":
            composer.paragraph(" ".join(group))
        elif kind == "list":
            _list(list(group), composer)
        else:
            for line in group:
                if line.startswith("="):
                    composer.heading(line.strip("= \t"))
                elif line:
                    composer.paragraph(line.lstrip(";:|-"))


def _list(lines: list[str], composer: Composer) -> None:
    """Each item's own items make a list, with that item as the caption."""
    lists: list[tuple[str, list[str]]] = []
    open_lists: dict[int, list[str]] = {}
    previous = ""
    for line in lines:
        item = line.lstrip("*#:;")
        depth = len(line) - len(item)
        open_lists = {level: items for level, items in open_lists.items() if level <= depth}
        if depth not in open_lists:
            open_lists[depth] = []
            lists.append((previous[:200], open_lists[depth]))
        open_lists[depth].append(previous := item)
    for caption, items in lists:
        composer.items(items, caption)


def _table(lines: Iterator[str], composer: Composer) -> None:
    """Reads up to the table's end. One nested in it comes out first."""
    rows: list[list[tuple[bool, str]]] = [[]]
    caption = ""
    for line in lines:
        start = line.lstrip()
        if start.startswith("|}"):
            break
        if start.startswith("{|"):
            _table(lines, composer)
        elif start.startswith("|-"):
            rows.append([])
        elif start.startswith("|+"):
            caption = start[2:].rpartition("|")[2]
        elif start.startswith(("|", "!")):
            cells = re.split(r"\|\||!!" if start[0] == "!" else r"\|\|", start[1:])
            rows[-1] += [(start[0] == "!", cell) for cell in cells]
        elif rows[-1]:
            rows[-1][-1] = (rows[-1][-1][0], rows[-1][-1][1] + BREAK + start.lstrip("*#:;").strip("="))
        else:
            composer.paragraph(line)
    rows = list(filter(None, rows))
    header_rows = len(list(takewhile(lambda row: all(is_header for is_header, _ in row), rows)))
    texts = ([_content(cell) for _, cell in row] for row in rows)
    composer.table(unmerge(texts, ([_extent(cell) for _, cell in row] for row in rows)), header_rows, caption)


def _content(cell: str) -> str:
    """Without its attributes, which stand alone where the bar after them was in a template."""
    return "" if re.fullmatch(r"""(\s*\w++ ?= ?("[^"]*"|\w++))+\s*""", cell) else cell.split("|", 1)[-1]


def _extent(cell: str) -> Extent:
    spans = dict(re.findall(r"(col|row)span\W{1,3}([1-9]\d{0,4})", cell))
    return Extent(int(spans.get("col", 1)), int(spans.get("row", 1)))
