"""XML: a file of records, streamed, or else one marked-up document.

The record is the outermost element that repeats and holds most of the text. No entity is ever fetched, and Expat
itself refuses entity bombs.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from html.entities import html5
from itertools import chain
from typing import cast
from xml.etree.ElementTree import Element, XMLPullParser

from learners.corpus.formats.catalogue import admit
from learners.corpus.formats.composer import Composer
from learners.corpus.formats.file import MAX_WHOLE_BYTES, TOO_LARGE, File
from learners.corpus.formats.outcomes import Item
from learners.corpus.formats.records import Numbered, Record, read_records
from learners.errors import InputError

Path = tuple[str, ...]

SAMPLE_ELEMENTS = 5000
MAX_NESTING = 200
_PARAGRAPHS = frozenset({"p", "para", "paragraph", "li", "head", "h1", "h2", "h3", "title", "article-title"})
_SECTIONS = frozenset({"p", "para", "paragraph", "sec", "section", "sect1", "div", "chapter", "ref"})
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w+;)")


def read(file: File) -> Iterator[Item]:
    elements = closed_elements(file)
    first: list[tuple[Path, Element, Element | None]] = []
    damage = None
    try:
        for closed in elements:
            first.append(closed)
            if len(first) >= SAMPLE_ELEMENTS:
                break
    except SyntaxError as error:
        damage = error
    if record := _record_path(first):
        yield from read_records(file, _records(chain(first, elements), record))
    elif not damage:
        *_, (_, root, _) = chain(first, elements)
        if not file.fields.text and any(local(node.tag) in _SECTIONS for node in root.iter()):
            yield _marked_up(root, file)
        else:
            while len(root) == 1 and len(root[0]):
                root = root[0]
            yield from read_records(file, [(1, _record(root))])
    if damage:
        raise damage


def closed_elements(file: File) -> Iterator[tuple[Path, Element, Element | None]]:
    """Each element as it closes, with its path and its parent. Remove it from the parent to free its memory."""
    if charset := re.match(rb"""\s*<\?xml[^>]+encoding=["']([\w-]+)""", file.head):
        file = file.declaring(charset[1].decode())
    parser: XMLPullParser = XMLPullParser(("start", "end"))
    open_elements: list[tuple[Path, Element | None]] = [((), None)]
    held = 0  # Characters read since an element was last freed.
    for number, block in enumerate(chain(filter(None, file.blocks()), [""])):
        held += len(block)
        if held > MAX_WHOLE_BYTES:
            raise InputError(TOO_LARGE)
        if block:
            parser.feed(_ENTITY.sub(_character, block if number else block.lstrip()))
        else:
            parser.close()
        for event, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
            if event == "start":
                open_elements.append(((*open_elements[-1][0], local(element.tag)), element))
                if len(open_elements) > MAX_NESTING:
                    raise RecursionError
            else:
                path, parent = open_elements.pop()[0], open_elements[-1][1]
                siblings = 0 if parent is None else len(parent)
                yield path, element, parent
                if parent is not None and len(parent) < siblings:
                    held = 0


@lru_cache(maxsize=1024)
def local(tag: str) -> str:
    return tag.rpartition("}")[2]


def _character(entity: re.Match[str]) -> str:
    """HTML's entities, which exports use without declaring them."""
    return "".join(f"&#{ord(character)};" for character in html5.get(entity[1], "")) or entity[0]


def _record_path(closed: list[tuple[Path, Element, Element | None]]) -> Path | None:
    siblings = Counter((path, id(parent)) for path, _, parent in closed)
    repeated = {path for (path, _), count in siblings.items() if count > 1}
    own: Counter[Path] = Counter()
    for path, element, _ in closed:
        own[path] += len((element.text or "").strip()) + sum(map(len, element.attrib.values()))
    for path in sorted(repeated, key=lambda path: (len(path), path)):
        if 2 * sum(size for inner, size in own.items() if inner[: len(path)] == path) > own.total():
            return None if path[-1] in _SECTIONS else path
    return None


def _records(closed: Iterator[tuple[Path, Element, Element | None]], record: Path) -> Iterator[Numbered]:
    number = 0
    for path, element, parent in closed:
        # A sibling of another name, such as a book among articles, is a record too.
        if (path[-1] == record[-1] and len(path) == len(record)) or (
            number and path[:-1] == record[:-1] and len(element) > 1
        ):
            number += 1
            yield number, _record(element)
            if parent is not None:
                parent.remove(element)


def _record(element: Element) -> Record:
    record: Record = {local(name): value for name, value in element.attrib.items()}
    if _is_running_text(element) and (text := _text(element)):
        record["text"] = text
        if len(element) and local(element[0].tag) == "title":
            record["title"] = _text(element[0])
    else:
        _add_fields(element, "", record)
    return record


def _add_fields(element: Element, prefix: str, record: Record) -> None:
    for child in element:
        field = prefix + local(child.tag)
        if not len(child) and not child.attrib and field not in record:
            record[field] = (child.text or "").strip()
        elif not _is_running_text(child):
            _add_fields(child, f"{field}.", record)
        elif text := _text(child) or child.get("href"):
            field = prefix + child.get("name", "") if local(child.tag) == "field" and child.get("name") else field
            record[field] = f"{record[field]}\n\n{text}" if field in record else text


def _is_running_text(element: Element) -> bool:
    if not len(element) or (element.text or "").strip():
        return True
    return any(local(child.tag) in _SECTIONS or (child.tail or "").strip() for child in element)


def _text(element: Element) -> str:
    if not len(element):
        return (element.text or "").strip()
    return "\n\n".join(filter(None, (" ".join(text.split()) for text in _paragraphs(element))))


def _paragraphs(element: Element) -> Iterator[str]:
    mixed = (element.text or "").strip() or any((child.tail or "").strip() for child in element)
    if local(element.tag) in _PARAGRAPHS or (mixed and not any(local(child.tag) in _SECTIONS for child in element)):
        yield "".join(element.itertext())
    elif local(element.tag) not in ("ref-list", "listBibl"):
        yield element.text or ""
        for child in element:
            yield from _paragraphs(child)
            yield child.tail or ""


def _marked_up(root: Element, file: File) -> Item:
    titles = (node for node in root.iter() if local(node.tag) in ("title", "article-title"))
    composer = Composer(next(map(_text, titles), ""))
    for paragraph in _paragraphs(root):
        composer.paragraph(paragraph)
    return admit(composer.document(), file.name)
