"""XML: a file of records, streamed, or else one marked-up document.

The record is the outermost element that repeats and holds most of the text. No entity is ever fetched, and Expat
itself refuses entity bombs.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from html.entities import html5
from itertools import chain, dropwhile, islice, repeat
from operator import attrgetter, itemgetter
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser

from learners.corpus.formats.catalogue import admit
from learners.corpus.formats.composer import Composer
from learners.corpus.formats.file import MAX_WHOLE_BYTES, PIECE, TOO_LARGE, File
from learners.corpus.formats.outcomes import Item, Skipped
from learners.corpus.formats.records import (
    ABSENT,
    Numbered,
    Record,
    batches,
    failing,
    prose_layout,
    read_columns,
    read_records,
    sample_of,
)
from learners.errors import InputError

Path = tuple[str, ...]

SAMPLE_ELEMENTS = 5000
MAX_NESTING = 200
LONGEST_ENTITY = 1 + max(map(len, html5))
_PARAGRAPHS = frozenset({"p", "para", "paragraph", "li", "head", "h1", "h2", "h3", "title", "article-title"})
_SECTIONS = frozenset({"p", "para", "paragraph", "sec", "section", "sect1", "div", "chapter", "ref"})
_OWN = ""  # The tag of an element that is not the file's.
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w+;)")


def read(file: File) -> Iterator[Item]:
    growth = growing_tree(file)
    top = next(growth)
    try:
        while len(list(islice(top.iter(), SAMPLE_ELEMENTS))) < SAMPLE_ELEMENTS and next(growth, None) is not None:
            pass
    except Exception as error:
        growth = failing(error)
    if path := _record_path(top):
        return chain.from_iterable(_documents(file, chain.from_iterable(_record_elements(chain([top], growth), path))))
    deque(growth, 0)
    root = top[0]
    if not file.fields.text and any(local(node.tag) in _SECTIONS for node in root.iter()):
        return iter([_marked_up(root, file)])
    while len(root) == 1 and len(root[0]):
        root = root[0]
    return read_records(file, [(1, _record(root))])


def growing_tree(file: File) -> Iterator[Element]:
    """An element that holds the root, again and again as the file is parsed, which takes no step for each element.

    Of any element's children, only the last can be open. Take out those that are done with, to free their memory.
    """
    if charset := re.match(rb"""\s*<\?xml[^>]+encoding=["']([\w-]+)""", file.head):
        file = file.declaring(charset[1].decode())
    builder = TreeBuilder()
    top, parser = builder.start(_OWN, {}), XMLParser(target=builder)
    held = 0  # Characters read since an element was last freed.
    yield top
    try:
        for number, block in enumerate(_with_entities(file.blocks(PIECE))):
            if (held := held + len(block)) > MAX_WHOLE_BYTES:
                raise InputError(TOO_LARGE)
            parser.feed(block if number else block.lstrip())
            before = _open_sizes(top)
            yield top
            held *= _open_sizes(top) == before
        parser.close()
    except Exception:
        builder.start(_OWN, {})  # It goes where the damage is, so that what was closed there is no longer last.
        yield top
        raise
    top.append(Element(_OWN))
    yield top


def take_closed(parent: Element, path: Path, *, is_open: bool = True) -> list[Element]:
    """The closed children of the elements at a path below this one. They leave the tree, with all else that closed."""
    children = parent[:]
    closed = len(children) - is_open
    del parent[:closed]
    if not path:
        return children[:closed]
    inside = ((at, child) for at, child in enumerate(children) if local(child.tag) == path[0])
    return [each for at, child in inside for each in take_closed(child, path[1:], is_open=at == closed)]


@lru_cache(maxsize=1024)
def local(tag: str) -> str:
    return tag.rpartition("}")[2]


def _with_entities(blocks: Iterable[str]) -> Iterator[str]:
    """HTML's entities, which exports use without declaring them. One may lie across two blocks."""
    rest = ""
    for block in blocks:
        block = rest + block
        cut = len(block) if (at := block.rfind("&", -LONGEST_ENTITY)) < 0 else at
        yield _ENTITY.sub(_characters, block[:cut])
        rest = block[cut:]
    yield _ENTITY.sub(_characters, rest)


def _characters(entity: re.Match[str]) -> str:
    return "".join(f"&#{ord(character)};" for character in html5.get(entity[1], "")) or entity[0]


def _open_sizes(element: Element) -> list[int]:
    sizes = [len(element)]
    while sizes[-1]:
        sizes.append(len(element := element[-1]))
        if len(sizes) > MAX_NESTING:
            raise RecursionError
    return sizes


def _size(elements: Iterable[Element]) -> int:
    """In characters, of their texts and attributes, as far as the sample goes."""
    nodes = list(islice(chain.from_iterable(map(Element.iter, elements)), SAMPLE_ELEMENTS))
    texts = map(str.strip, filter(None, map(attrgetter("text"), nodes)))
    return sum(map(len, texts)) + sum(len(value) for _, value in chain.from_iterable(map(Element.items, nodes)))


def _record_path(top: Element) -> Path | None:
    path: Path = ()
    elements = [top]
    while len(elements) == 1:
        parent, groups = elements[0], defaultdict(list)
        for child in parent[:SAMPLE_ELEMENTS]:
            groups[local(child.tag)].append(child)
        groups.pop(_OWN, None)
        own = len((parent.text or "").strip())
        sizes = {tag: _size(group) if own or len(groups) > 1 else 1 for tag, group in groups.items()}
        if 2 * max(sizes.values(), default=0) <= own + sum(sizes.values()):
            return None
        path += (max(sizes, key=sizes.__getitem__),)
        elements = groups[path[-1]]
    return None if path[-1] in _SECTIONS else path


def _record_elements(growth: Iterable[Element], path: Path) -> Iterator[list[Element]]:
    begun = False
    for top in growth:
        closed = take_closed(top, path[:-1])
        if not begun:
            closed = list(dropwhile(lambda element: local(element.tag) != path[-1], closed))
            begun = bool(closed)
        # A sibling of another name, such as a book among articles, is a record too.
        yield [each for each in closed if len(each) > 1 or local(each.tag) == path[-1]]


def _documents(file: File, elements: Iterable[Element]) -> Iterator[Iterable[Item]]:
    """A batch at a time."""
    first, numbered = sample_of(enumerate(elements, 1))
    layout = prose_layout(file, [_record(element) for _, element in first])
    if isinstance(layout, Skipped):
        yield [layout]
        return
    tags = {local(child.tag): child.tag for _, element in first[:1] for child in element}
    for batch in batches(numbered):
        (records := Element(_OWN)).extend(list(map(itemgetter(1), batch)))
        columns = {field: _plain_field(records, tags.get(field, _OWN)) for field in layout if field != ABSENT}
        if all(columns.values()):
            yield read_columns(file, columns, partial(_numbered, batch), "record", layout)
        else:
            yield read_records(file, ((number, _record(each)) for number, each in batch), layout=layout)


def _plain_field(records: Element, tag: str) -> list[str | None]:
    """Its texts, if each record has this child once, with text and no markup. Otherwise none."""
    children = list(records.iter(tag))
    texts = list(map(Element.findtext, records, repeat(tag)))
    return texts if len(children) == len(records) and all(texts) and not any(map(len, children)) else []


def _numbered(batch: list[tuple[int, Element]], at: int) -> Numbered:
    return batch[at][0], _record(batch[at][1])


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
