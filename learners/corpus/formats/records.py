"""Records into documents, for every format that has fields: JSON, XML, Parquet and spreadsheets.

The first records show which field is the text: the one that is called so, or else the only one that holds prose.
Where several could be, nothing is guessed, and the `Skipped` offers them. A nested field is named by its path.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress, count, islice, repeat
from operator import contains, itemgetter, not_
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from learners.corpus.document import Document
from learners.corpus.formats.catalogue import admit
from learners.corpus.formats.file import UNCLEAN, File, clean
from learners.corpus.formats.language import foreign_among
from learners.corpus.formats.outcomes import Choice, Item, Skipped
from learners.tabular import heading_key

Record = dict[str, Any]
Numbered = tuple[int, Record | Skipped]
Row = TypeVar("Row")

BATCH_RECORDS = 250
SAMPLE_RECORDS = 200
SAMPLE_CHARACTERS = 4 << 20
SHORT_VALUE = 100  # Characters.
MOST_CHOICES = 50
PROSE_WORDS = 4  # Words in lower case, on average. Names and addresses have fewer.

# Best first, spelled as `heading_key` leaves them.
TEXT = ("text", "fulltext", "body", "content", "contents", "articlebody", "bodytext", "article", "encoded", "document")
SHORT_TEXT = ("abstract", "abstracttext", "description", "summary", "sentence", "passage", "paragraph", "message")
TITLE = ("title", "headline", "articletitle", "subject", "heading", "name", "term", "headword")
DATE = (
    "date",
    "published",
    "datepublished",
    "publishedat",
    "publicationdate",
    "pubdate",
    "created",
    "createdat",
    "timestamp",
    "updated",
    "year",
)
OWN_ID = ("id", "docid", "documentid", "pmid", "uuid", "guid", "doi")
URL = ("url", "uri", "link", "href")

ABSENT = "\0"  # In a layout. Not "", which is what pandas calls its index column.
_MARKUP = re.compile(r"</(?:p|div|li|td|h[1-6]|a|b|i|em|strong|span)>")


class Layout(NamedTuple):
    """The field that holds each part of a document."""

    text: str
    title: str
    date: str
    own_id: str
    url: str


def read_records(
    file: File, records: Iterable[Numbered], unit: str = "record", layout: Layout | None = None
) -> Iterator[Item]:
    """`unit` is what the records' numbers count, for the names of those skipped."""
    if layout is None:
        first, records = sample_of(records)
        sample = [flatten(record) for _, record in first if not isinstance(record, Skipped)]
        if not sample:
            return (record for _, record in records if isinstance(record, Skipped))
        if isinstance(found := prose_layout(file, sample), Skipped):
            return iter([found])
        layout = found
    return chain.from_iterable(_read_batch(file, batch, unit, layout) for batch in batches(records))


def read_columns(
    file: File, columns: Mapping[str, Sequence[Any]], whole: Callable[[int], Numbered], unit: str, layout: Layout
) -> list[Item]:
    """A batch of records, by field. Most are plain English. The rest are looked at `whole`, by their places."""
    texts = _texts(columns[layout.text])
    others = (_texts(columns[field]) if field in columns else repeat("") for field in layout[1:])
    items: list[Item] = list(map(Document, texts, *others))
    empty = () if all(texts) else compress(count(), map(not_, texts))
    for at in chain(empty, _holding(texts, "<"), foreign_among(texts)):
        items[at] = _item(file, *whole(at), unit, layout)
    return items


def batches(records: Iterable[Row]) -> Iterator[list[Row]]:
    """Damage is raised in its turn, after the sound records."""
    rest = iter(records)
    while True:
        batch: list[Row] = []
        try:
            batch.extend(islice(rest, BATCH_RECORDS))
        except Exception:
            yield batch
            raise
        if not batch:
            return
        yield batch


def sample_of(records: Iterable[tuple[int, Row]]) -> tuple[list[tuple[int, Row]], Iterator[tuple[int, Row]]]:
    """The first records, and all of them. Damage met on the way is raised in its turn, after the sound records."""
    first = []
    rest, size = iter(records), 0
    try:
        for numbered in rest:
            first.append(numbered)
            if isinstance(record := numbered[1], dict):
                size += sum([len(value) for value in record.values() if type(value) is str])
            if len(first) >= SAMPLE_RECORDS or size > SAMPLE_CHARACTERS:
                break
    except Exception as error:
        rest = failing(error)
    return first, chain(first, rest)


def failing(error: Exception) -> Iterator[Any]:
    yield from ()
    raise error


def find_layout(file: File, sample: list[Record], *, tabular: bool = False) -> Layout | Skipped | None:
    """None if no field holds prose. Unless `tabular`, a short field with a fitting name will do."""
    fields = list(dict.fromkeys(chain.from_iterable(sample)))
    given = {}
    for role, name in vars(file.fields).items():
        given[role] = name if name in fields else _named(fields, (heading_key(name),), name)
        if name and not given[role]:
            return _ask(file, sample, f'It has no field called "{name}".')
    if not given["text"]:
        filled = [field for field in fields if any(_is_text(record.get(field)) for record in sample)]
        filled = [field for field in filled if field not in given.values()]
        plain = [field for field in filled if heading_key(field) == "text"]
        prose = plain or [field for field in filled if _is_prose([record.get(field) for record in sample])]
        prose = [field for field in prose if _key(field) not in TITLE] or ([] if tabular else prose)
        best = [field for field in prose if _key(field) in TEXT]
        best = best or [field for field in prose if _key(field) not in TITLE]
        if len(best) > 1 and any(sum(bool(record.get(field)) for field in best) > 1 for record in sample):
            return _ask(file, sample, "Several fields could be the text.", prose or best)
        fallback = _named(filled, TEXT) if tabular else _named(filled, TEXT + SHORT_TEXT) or "".join(prose[:1])
        given["text"] = best[0] if best else fallback
    return _layout(fields, **given) if given["text"] else None


def prose_layout(file: File, sample: list[Record]) -> Layout | Skipped:
    """For a format whose records cannot be a table."""
    return find_layout(file, sample) or _ask(file, sample, "No field holds prose.")


def _ask(file: File, sample: list[Record], problem: str, fields: Iterable[str] = ()) -> Skipped:
    examples = {
        field: next((text for record in sample if (text := as_text(record.get(field)))), "")
        for field in fields or dict.fromkeys(chain.from_iterable(sample))
    }
    shown = [(field, text) for field, text in examples.items() if text][:MOST_CHOICES]
    choices = tuple(Choice(as_text(field), " ".join(text[:120].split())) for field, text in shown)
    if not choices:
        return Skipped(file.name, "It holds no text.")
    return Skipped(file.name, f"{problem} Name the text field: {', '.join(c.field for c in choices)}.", choices)


def flatten(record: Record, prefix: str = "") -> Record:
    """Nested fields under their paths. Those of the records in a list become lists."""
    flat: Record = {}
    for field, value in record.items():
        if isinstance(value, dict):
            flat |= flatten(value, f"{prefix}{field}.")
        elif isinstance(value, list) and value and all(isinstance(part, dict) for part in value):
            for part in value:
                for path, inner in flatten(part, f"{prefix}{field}.").items():
                    flat.setdefault(path, []).append(inner)
        else:
            flat[prefix + field] = value
    return flat


def as_text(value: object) -> str:
    if type(value) is str:
        return clean(value).strip()
    if value is None:
        return ""
    if isinstance(value, list):
        return "\n\n".join(filter(None, map(as_text, value)))
    return "" if value != value or isinstance(value, dict | bytes) else str(value)


def _texts(values: Sequence[Any]) -> list[str]:
    try:
        texts = list(map(str.strip, values))
    except TypeError:
        return list(map(as_text, values))
    # Short texts are quicker to search when they are joined.
    joined = "".join(texts) if sum(map(len, texts)) < SHORT_VALUE * len(texts) else UNCLEAN
    for character in filter(joined.__contains__, UNCLEAN):
        for at in _holding(texts, character):
            texts[at] = as_text(texts[at])
    return texts


def _holding(texts: list[str], character: str) -> Iterator[int]:
    return compress(count(), map(contains, texts, repeat(character)))


def _read_batch(file: File, batch: list[Numbered], unit: str, layout: Layout) -> list[Item]:
    sound, nested = list(map(itemgetter(1), batch)), any("." in field for field in layout)
    if nested or set(map(type, sound)) != {dict}:
        sound = [{} if isinstance(record, Skipped) else flatten(record) if nested else record for record in sound]
    columns = {field: list(map(dict.get, sound, repeat(field))) for field in layout if field != ABSENT}
    return read_columns(file, columns, batch.__getitem__, unit, layout)


def _item(file: File, number: int, record: Record | Skipped, unit: str, layout: Layout) -> Item:
    if isinstance(record, Skipped):
        return record
    flat = flatten(record)
    document = _document(record | flat, layout)
    # Files joined together need not agree on what the text is called.
    if not (document.text or file.fields.text) and (other := _named([field for field in flat if flat[field]], TEXT)):
        document = _document(flat, _layout(list(flat), other, layout.title, layout.date))
    return admit(document, f"{file.name}, {unit} {number}")


def _document(record: Record, layout: Layout) -> Document:
    text, title, date, own_id, url = ["" if value is None else as_text(value) for value in map(record.get, layout)]
    if "<" in text and _MARKUP.search(text) and (text[0] == "<" or "</p>" in text or "</a>" in text):
        from learners.corpus.formats import html

        return replace(html.parse(text, title, date), own_id=own_id, url=url)
    return Document(text, title, date, own_id, url)


def _layout(fields: list[str], text: str, title: str, date: str) -> Layout:
    others = [field for field in fields if field != text]
    # "author.name" is no title, and "author.id" is not the document's.
    near = [field for field in others if "." not in field or _key(field) not in ("name", "id", "year")]
    title, date = title or _named(near, TITLE), date or _named(near, DATE)
    return Layout(*(field or ABSENT for field in (text, title, date, _named(near, OWN_ID), _named(near, URL))))


def _key(field: str) -> str:
    return heading_key(field.rpartition(".")[2])


def _named(fields: list[str], keys: tuple[str, ...], path: str = "") -> str:
    """The field with the best of these names; of several, the least nested."""
    key_of = heading_key if "." in path else _key
    ranked = [(keys.index(key_of(f)), f.count("."), f) for f in fields if key_of(f) and key_of(f) in keys]
    return min(ranked)[2] if ranked else ""


def _is_text(value: object) -> bool:
    return isinstance(value, str | list) and bool(as_text(value))


def _is_prose(values: list[object]) -> bool:
    texts = [as_text(value)[:400] for value in values[:50] if _is_text(value)]
    texts = texts or [as_text(value)[:400] for value in values if _is_text(value)]
    small = sum(len(re.findall(r" [^\W\dA-Z_]|[\u3040-\u9fff]{4}", text)) for text in texts)
    sentences = sum(text.endswith((".", "!", "?")) for text in texts)
    return small >= (PROSE_WORDS if 2 * sentences <= len(texts) else PROSE_WORDS / 2) * len(texts)
