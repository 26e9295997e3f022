"""JSON and JSON Lines, told apart by their content. A bad line costs only itself."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import orjson

from learners.corpus.formats.file import MAX_WHOLE_BYTES, TOO_LARGE, File, chunks_of, stream_of
from learners.corpus.formats.outcomes import Item, Skipped
from learners.corpus.formats.records import SHORT_TEXT, TEXT, Numbered, Record, read_records
from learners.errors import InputError
from learners.tabular import heading_key

WHOLE_BYTES = 32 << 20  # A larger file is read one record at a time.
_LENIENT = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"[\s,]*")
_FIRST_LIST = re.compile(r"\s*(?:\[|\{[^\[]*(?:\[(?!\s*\{)[^\[]*)*\[(?=\s*\{))")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def read(file: File) -> Iterator[Item]:
    if b"\r" in file.head and b"\n" not in file.head:
        file = replace(file, stream=stream_of(chunk.replace(b"\r", b"\n") for chunk in chunks_of(file.stream)))
    named_lines = file.extension in ("jsonl", "ndjson") and not re.match(rb"\s*(\[|\{\s*\n)", file.head)
    if named_lines or re.match(rb"\s*\{[^\n]*\}\s*\n\s*\{", file.head):
        return read_records(file, _lines(file), "line")
    return read_records(file, _values(file))


def _lines(file: File) -> Iterator[Numbered]:
    for number, line in enumerate(iter(partial(file.stream.readline, MAX_WHOLE_BYTES), b""), 1):
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError:
            if len(line) >= MAX_WHOLE_BYTES:
                raise InputError(TOO_LARGE) from None
            text = file.decode(line).strip(" \t\n,\x1a")
            if not text:
                continue
            try:
                value = _mended(_LENIENT.decode(text), text)
            except (ValueError, RecursionError):
                yield number, Skipped(f"{file.name}, line {number}", "It is damaged: the line is not valid JSON.")
                continue
        yield number, _as_record(value)


def _values(file: File) -> Iterator[Numbered]:
    start = io.BytesIO()
    for chunk in chunks_of(file.stream):
        if start.write(chunk) and start.tell() > WHOLE_BYTES:
            break
    data = start.getvalue()
    file = replace(file, stream=stream_of(chain([data], chunks_of(file.stream))))
    values: Iterable[Any]
    try:
        values = _records_in(orjson.loads(data), file)
    except orjson.JSONDecodeError:
        try:
            text = file.decode(data)
            values = _records_in(_mended(_LENIENT.decode(text), text), file)
        except ValueError:
            values = _streamed(file.blocks(), several=re.search(rb"\n\}\s*\{|\}\s*\n\{", data) is not None)
    all_records = isinstance(values, list) and set(map(type, values)) == {dict}
    return enumerate(values if all_records else map(_as_record, values), 1)


def _as_record(value: Any) -> Record:
    return value if isinstance(value, dict) else {"text": value if isinstance(value, str | list) else None}


def _records_in(value: Any, file: File) -> list[Any]:
    """The records of a whole JSON value, in any of the shapes in which programs write a collection."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    wanted = (heading_key(file.fields.text),) if file.fields.text else TEXT + SHORT_TEXT
    parts = list(value.values())
    texts = [part for key, part in value.items() if heading_key(key) in wanted]
    if texts and all(isinstance(part, dict) and all(map(str.isdigit, part)) for part in parts):
        return [{field: column.get(row) for field, column in value.items()} for row in texts[0]]
    if texts and all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts) and len(parts) > 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    lists = _lists_in(value)
    largest = max(lists, key=lambda records: len(str(records[:100])) * max(1, len(records) // 100), default=[])
    own = max((len(text) for text in texts if isinstance(text, str)), default=0)
    if own and (any(heading_key(key) in TEXT for key in value) or len(str(largest[:100])) < 3 * own):
        return [value]
    if len(parts) > 1 and all(isinstance(part, dict) and part.keys() & parts[0].keys() for part in parts):
        return [{"id": key, **part} for key, part in value.items()]
    if largest:
        return [
            record
            for records in lists
            if records is largest or records[0].keys() == largest[0].keys()
            for record in records
        ]
    if (
        len(parts) > 3
        and all(isinstance(part, str) for part in parts)
        and 10 * sum(" " in p for p in parts) > 9 * len(parts)
    ):
        return [{"title": key, "text": part} for key, part in value.items()]
    return [value]


def _lists_in(value: Record) -> list[list[Record]]:
    found = [part for part in value.values() if isinstance(part, list) and part and isinstance(part[0], dict)]
    return found + [inner for part in value.values() if isinstance(part, dict) for inner in _lists_in(part)]


def _streamed(blocks: Iterator[str], several: bool) -> Iterator[Any]:
    """The items of the first list of records, or else the values that stand one after another."""
    text = next(blocks, "")
    opening = None if several and not text.lstrip().startswith("[") else _FIRST_LIST.match(text)
    at = opening.end() if opening else 0
    while True:
        at = _BETWEEN.match(text, at).end()  # type: ignore[union-attr]
        if opening and text.startswith("]", at):
            if any(re.search(r"\[\s*\{", rest) for rest in chain([text[at:]], blocks)):
                raise InputError("It has a second list of records. Save it as JSON Lines.")
            return
        try:
            value, end = _LENIENT.raw_decode(text, at)
        except json.JSONDecodeError as error:
            text, at, before = text[at:], 0, len(text) - at
            while len(text) <= 2 * before and (block := next(blocks, "")):
                text += block
            if before > MAX_WHOLE_BYTES:
                raise InputError(TOO_LARGE) from error
            if len(text) > before:
                continue
            if text or opening:
                raise InputError(f"It is damaged: it is not valid JSON ({error.msg.lower()}).") from error
            return
        yield _mended(value, text[at:end])
        at = end


def _mended(value: Any, source: str) -> Any:
    """Without halves of surrogate pairs, as text that was cut in the middle of an emoji has."""
    if _SURROGATE.search(source):
        return json.loads(
            json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        )
    return value
