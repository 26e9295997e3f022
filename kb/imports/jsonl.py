"""JSON Lines, as `nell export` writes them. Evidence stays behind, since it points into another corpus."""

from collections.abc import Iterable

import msgspec

from kb.imports.records import Contents, Fact, mention, standing
from learners.errors import InputError


class _Line(msgspec.Struct):
    predicate: str
    subject: str | None = None
    object: str | None = None
    subject_id: str | int | None = None
    object_id: str | int | None = None
    status: str = ""
    confidence: float | str | msgspec.UnsetType | None = msgspec.UNSET


def read(lines: Iterable[str], name: str) -> Contents:
    contents, decoder = Contents(name), msgspec.json.Decoder(_Line)
    for number, text in enumerate(lines, 1):
        try:
            if text.strip():
                line = decoder.decode(text)
                subject, object = (
                    mention(side or "", _text(id), exported=bool(line.status))
                    for side, id in [(line.subject, line.subject_id), (line.object, line.object_id)]
                )
                scored = line.confidence is not msgspec.UNSET
                judged = standing(line.status.strip(), _text(line.confidence) if scored else "", scored=scored)
                contents.facts.append(Fact(number, line.predicate, subject, object, *judged))
        except InputError as error:
            contents.problems.append((number, str(error)))
        except (msgspec.DecodeError, RecursionError) as error:
            contents.problems.append((number, f"It is not an object with a subject and a predicate: {error}."))
    return contents


def _text(value: object) -> str:
    return "" if value is None else str(value)
