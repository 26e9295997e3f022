"""Beliefs as plain records, the same in a JSON Lines export and in the API."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import chain
from typing import Any

from django.db.models import QuerySet

from kb import bulk, evidence
from kb.models import Belief, Concept
from kb.models.beliefs import BeliefQuerySet, Grounds
from learners.collection import without_collection
from learners.snapshot import Claim

EXPLAINED_AT_ONCE = 20_000
"""Each batch reads most shards of the corpus, so batches are as large as memory comfortably allows."""


@dataclass(slots=True)
class Row:
    """A belief's columns, with which every export, record and update begins."""

    subject: str
    predicate: str
    object: str | None
    confidence: float
    status: str
    subject_id: str
    object_id: str | None


FIELDS = tuple(field.name for field in fields(Row))
COLUMNS = ("subject__name", "predicate__name", "object__name", "confidence", "status", "subject_id", "object_id")
"""What to ask the database for, to fill a `Row`."""


@dataclass(slots=True)
class Sentence:
    """Offsets count characters from the start of `text`."""

    text: str
    document: str
    title: str
    url: str
    page: int | None
    reader: str
    pattern: str
    stance: str
    subject_at: tuple[int, int]
    object_at: tuple[int, int] | None

    @classmethod
    def of(cls, quote: evidence.Quote) -> "Sentence":
        document, (start, _), subject, object, reader, pattern, stance = quote.evidence
        subject_at = subject.start - start, subject.end - start
        object_at = (object.start - start, object.end - start) if object else None
        return cls(
            quote.text,
            document,
            quote.title,
            quote.url,
            quote.page,
            reader,
            pattern,
            stance.value,
            subject_at,
            object_at,
        )


@dataclass(slots=True)
class Reference:
    predicate: str
    subject_id: str
    object_id: str | None

    @classmethod
    def of(cls, claim: Claim) -> "Reference":
        return cls(claim.predicate, claim.subject, claim.object or None)


@dataclass(slots=True)
class BeliefRecord(Row):
    promoted: int | None
    scores: dict[str, float]
    evidence: list[Sentence]
    rule: str | None
    premises: list[Reference]


EXPLAINED_COLUMNS = (*COLUMNS, "promoted", "explanation")


def batches(beliefs: BeliefQuerySet, columns: Sequence[str] = COLUMNS, size: int = bulk.BATCH) -> Iterator[list[Any]]:
    return bulk.batches(beliefs.values_list(*columns).iterator(size), size)


def explained(beliefs: BeliefQuerySet, most_quotes: int | None = None) -> Iterator[list[BeliefRecord]]:
    return (records(rows, most_quotes) for rows in batches(beliefs, EXPLAINED_COLUMNS, EXPLAINED_AT_ONCE))


@without_collection()
def records(rows: Sequence[Sequence[Any]], most_quotes: int | None = None) -> list[BeliefRecord]:
    """From the values of `EXPLAINED_COLUMNS`."""
    reasons = [Grounds.read(row[-1]) for row in rows]
    cited = [each.cited(most_quotes) for each in reasons]
    wanted = dict.fromkeys(chain.from_iterable(cited))
    sentences = {quote.evidence: Sentence.of(quote) for quote in evidence.quoted(list(wanted))}
    return [
        BeliefRecord(
            *row[:-1],  # type: ignore[misc]
            scores=why.scores,
            evidence=list(filter(None, map(sentences.get, some))),
            rule=why.inference.rule if why.inference else None,
            premises=[Reference.of(claim) for claim in why.inference.premises] if why.inference else [],
        )
        for row, why, some in zip(rows, reasons, cited, strict=True)
    ]


def records_of(beliefs: Iterable[Belief], most_quotes: int | None = None) -> list[BeliefRecord]:
    def row(belief: Belief) -> tuple[object, ...]:
        names = belief.subject.name, belief.predicate.name, belief.object.name if belief.object else None
        return *names, *(getattr(belief, column) for column in EXPLAINED_COLUMNS[3:])

    return records(list(map(row, beliefs)), most_quotes)


def concepts_of(beliefs: BeliefQuerySet) -> QuerySet[Concept]:
    """Each concept that the beliefs name, once, in order of id."""
    unordered = beliefs.order_by()
    return Concept.objects.filter(id__in=unordered.values("subject").union(unordered.values("object"))).order_by("id")
