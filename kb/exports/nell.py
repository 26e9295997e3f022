"""The thirteen columns of Carnegie Mellon's NELL: a line to a belief, with no quoting.

It has no place for a status or an id, nor for a tab in a name. They go in the Source column, as a query string.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple
from urllib.parse import quote, quote_plus
from zlib import crc32

from kb import bulk
from kb.exports import records
from kb.exports.cells import escape
from kb.models import HELD, Belief, Name, Predicate, State
from kb.models.beliefs import BeliefQuerySet, Grounds
from kb.models.concepts import fold
from learners.collection import without_collection

HEADER = (
    "Entity",
    "Relation",
    "Value",
    "Iteration of Promotion",
    "Probability",
    "Source",
    "Entity literalStrings",
    "Value literalStrings",
    "Best Entity literalString",
    "Best Value literalString",
    "Categories for Entity",
    "Categories for Value",
    "Candidate Source",
)
MEMBERSHIP = "generalizations"
UNTYPED = "thing"


class Entity(NamedTuple):
    token: str
    literals: str = ""
    best: str = ""
    categories: str = ""


def write(beliefs: BeliefQuerySet) -> Iterator[bytes]:
    yield ("\t".join(HEADER) + "\n").encode()
    iteration, ontology = State.get().iteration, Predicate.objects.all().ontology()
    ranks = {row.pk: (-len(ontology.lineage(row.name)), _token(row.name)) for row in Predicate.objects.live()}
    for rows in records.batches(beliefs, records.EXPLAINED_COLUMNS, records.EXPLAINED_AT_ONCE):
        entities = _entities({row[5]: row[0] for row in rows} | {row[6]: row[2] for row in rows if row[6]}, ranks)
        lines = []
        for *cells, promoted, explanation in rows:
            row = records.Row(*cells)
            subject = entities[row.subject_id]
            value = entities[row.object_id] if row.object_id else Entity(f"concept:{_predicate(row.predicate)}")
            relation = f"concept:{_predicate(row.predicate)}" if row.object_id else MEMBERSHIP
            lines.append(
                f"{subject.token}\t{'' if row.status in HELD else 'candidate:'}{relation}\t{value.token}\t"
                f"{promoted or iteration}\t{row.confidence:.4f}\t{_source(row)}\t{subject.literals}\t{value.literals}\t"
                f"{subject.best}\t{value.best}\t{subject.categories}\t{value.categories}\t{_readers(explanation)}\n"
            )
        yield "".join(lines).encode()


@without_collection()
def _entities(best: dict[str, str], ranks: dict[int, tuple[int, str]]) -> dict[str, Entity]:
    """A token has the concept's narrowest category and its name, and a number too if another concept has that name."""
    names: dict[str, list[str]] = defaultdict(list)
    categories: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for ids in bulk.batches(best):
        for id, text in Name.objects.filter(concept__in=ids).values_list("concept", "text"):
            names[id].append(text)
        for id, predicate, object in (
            Belief.objects.held().filter(subject__in=ids).values_list("subject", "predicate", "object")
        ):
            if object is None:
                categories[id].append(ranks[predicate])
    namesakes = _namesakes({fold(name) for name in best.values()})
    entities = {}
    for id, name in best.items():
        tokens = [token for _, token in sorted(categories[id])]
        number = f"_{crc32(id.encode())}" if namesakes[fold(name)] > bool(names[id]) else ""
        entities[id] = Entity(
            f"concept:{tokens[0] if tokens else UNTYPED}:{_token(name)}{number}",
            "".join(f'"{_plain(each)}" ' for each in sorted({name, *names[id]})),
            escape(_plain(name)),
            "".join(f" concept:{token}" for token in tokens),
        )
    return entities


def _namesakes(folded: Collection[str]) -> Counter[str]:
    pairs = (Name.objects.filter(folded__in=batch).values_list("folded", "concept") for batch in bulk.batches(folded))
    return Counter(name for batch in pairs for name, _ in set(batch))


def _source(row: records.Row) -> str:
    parts = {"status": row.status, "subject_id": row.subject_id, "object_id": row.object_id}
    parts |= {
        role: name for role, name in [("subject", row.subject), ("object", row.object)] if name and name != _plain(name)
    }
    return "&".join([f"{key}={text if text.isalnum() else quote_plus(text)}" for key, text in parts.items() if text])


def _readers(explanation: str) -> str:
    """`[reader-Score:0.9, ...]`, quoted as in a query string."""
    scores = Grounds.read(explanation).scores.items()
    return f"%5B{'%2C+'.join([f'{_quoted(reader)}-Score%3A{score}' for reader, score in scores])}%5D"


def _token(name: str) -> str:
    return re.sub(r"\W", lambda found: "_" if found[0] == " " else quote(found[0], safe=""), name.lower())


_predicate, _quoted = cache(_token), cache(quote_plus)


def _plain(name: str) -> str:
    """A quotation mark would make CSV readers run on into the next cell."""
    return " ".join(name.replace('"', "'").split())
