"""The thirteen columns of Carnegie Mellon's NELL: a line to a belief, with no quoting.

It has no place for a status or an id, nor for a tab in a name. They go in the Source column, as a query string.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any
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
_NOT_WORD = re.compile(r"\W")

Ranks = dict[int, tuple[int, str]]
"""For each predicate, what sorts the narrowest first, and its token."""
Entity = tuple[str, str, str, str]
"""Its token, its names, its best name and its categories."""


def write(beliefs: BeliefQuerySet) -> Iterator[bytes]:
    yield ("\t".join(HEADER) + "\n").encode()
    iteration, ontology = State.get().iteration, Predicate.objects.all().ontology()
    ranks = {row.pk: (-len(ontology.lineage(row.name)), _token(row.name)) for row in Predicate.objects.live()}
    for rows in records.batches(beliefs, records.EXPLAINED_COLUMNS, records.EXPLAINED_AT_ONCE):
        yield _lines(rows, ranks, iteration).encode()


@without_collection()
def _lines(rows: Sequence[Any], ranks: Ranks, iteration: int) -> str:
    entities = _entities({row[5]: row[0] for row in rows} | {row[6]: row[2] for row in rows if row[6]}, ranks)
    lines = []
    for subject, predicate, object, confidence, status, subject_id, object_id, promoted, explanation in rows:
        one, relation = entities[subject_id], f"concept:{_predicate(predicate)}"
        source = f"status={status}&subject_id={_quoted(subject_id)}"
        if object_id:
            other, source = entities[object_id], f"{source}&object_id={_quoted(object_id)}"
        else:
            other, relation = (relation, "", "", ""), MEMBERSHIP
        if subject != one[2] or (object or "") != other[2]:
            source += _exact_names(subject=subject, object=object or "")
        lines.append(
            f"{one[0]}\t{'' if status in HELD else 'candidate:'}{relation}\t{other[0]}\t"
            f"{promoted or iteration}\t{confidence:.4f}\t{source}\t{one[1]}\t{other[1]}\t"
            f"{one[2]}\t{other[2]}\t{one[3]}\t{other[3]}\t%5B{explanation and _readers(explanation)}%5D\n"
        )
    return "".join(lines)


def _entities(best: dict[str, str], ranks: Ranks) -> dict[str, Entity]:
    """A token has the concept's narrowest category and its name, and a number too if another concept has that name."""
    names: dict[str, list[str]] = defaultdict(list)
    categories: dict[str, list[int]] = defaultdict(list)
    for ids in map(bulk.among, bulk.batches(sorted(best))):
        for id, text in Name.objects.filter(concept__in=ids).values_list("concept", "text"):
            names[id].append(text)
        held = Belief.objects.held().filter(subject__in=ids)
        for id, predicate, object in held.values_list("subject", "predicate", "object"):
            if object is None:
                categories[id].append(predicate)

    @cache
    def typed(*predicates: int) -> tuple[str, str]:
        tokens = [token for _, token in sorted(map(ranks.__getitem__, predicates))]
        return tokens[0] if tokens else UNTYPED, "".join(f" concept:{token}" for token in tokens)

    folded = list(map(fold, best.values()))
    namesakes, entities = _namesakes(sorted(set(folded))), {}
    for (id, name), key in zip(best.items(), folded, strict=True):
        own, plain, (narrowest, listed) = names[id], _plain(name), typed(*categories[id])
        number = f"_{crc32(id.encode())}" if namesakes[key] > bool(own) else ""
        literals = plain if own == [name] else '" "'.join(map(_plain, sorted({name, *own})))
        entities[id] = f"concept:{narrowest}:{_token(name)}{number}", f'"{literals}" ', escape(plain), listed
    return entities


def _namesakes(folded: Collection[str]) -> Counter[str]:
    batches = (Name.objects.filter(folded__in=bulk.among(batch)) for batch in bulk.batches(folded))
    return Counter([name for batch in batches for name, _ in set(batch.values_list("folded", "concept"))])


def _exact_names(**names: str) -> str:
    return "".join(f"&{role}={quote_plus(name)}" for role, name in names.items() if name != _plain(name))


def _readers(explanation: str) -> str:
    """`reader-Score:0.9, ...`, quoted as in a query string."""
    scores = Grounds.read(explanation).scores.items()
    return "%2C+".join([f"{_quoted(reader)}-Score%3A{score}" for reader, score in scores])


def _token(name: str) -> str:
    return _NOT_WORD.sub(lambda found: quote(found[0], safe=""), name.lower().replace(" ", "_"))


_predicate = cache(_token)


def _quoted(text: str) -> str:
    return text if text.isalnum() else quote_plus(text)


def _plain(name: str) -> str:
    """A quotation mark would make CSV readers run on into the next cell."""
    return " ".join(name.replace('"', "'").split())
