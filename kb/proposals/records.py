"""Proposals as plain records, the same from `nell proposals --json` and in the API."""

from collections.abc import Sequence
from dataclasses import dataclass

from kb import evidence
from kb.exports.records import Sentence
from kb.models import Predicate
from kb.proposals.drafts import fitted
from kb.proposals.offers import Offer
from learners.discovery.proposal import Property

FLAGS = (Property.FUNCTIONAL, Property.INVERSE_FUNCTIONAL, Property.SYMMETRIC)


@dataclass(slots=True)
class ProposalRecord:
    """Its keys are those of an ontology file. A key that its kind does not have is empty."""

    key: str
    kind: str
    name: str
    status: str
    merit: float
    sentence: str
    reason: str
    seeds: list[str | list[str]]
    sentences: list[Sentence]
    parents: Sequence[str] = ()
    overlaps: Sequence[str] = ()
    names: Sequence[str] = ()
    domain: str | None = None
    range: str | None = None
    phrase: str | None = None
    functional: bool = False
    inverse_functional: bool = False
    symmetric: bool = False
    constraint: str | None = None
    """The key that a constraint would set in `predicate`, to `other` or to true. `seeds` are the cases behind it."""
    predicate: str | None = None
    other: str | None = None


def records(listed: Sequence[Offer]) -> list[ProposalRecord]:
    ontology = Predicate.objects.all().ontology()
    cited = evidence.quoted([each for offer in listed for each in offer.found.evidence])
    quotes = {quote.evidence: Sentence.of(quote) for quote in cited}
    found = []
    for offer in listed:
        proposed = offer.found
        record = ProposalRecord(
            offer.key,
            proposed.kind,
            offer.name,
            offer.status.value,
            round(proposed.merit, 3),
            offer.sentence,
            proposed.reason,
            [list(names) if names[1:] else names[0] for names in proposed.seeds],
            [quotes[each] for each in proposed.evidence if each in quotes],
        )
        declared = proposed.declaration and fitted(proposed.declaration, ontology)
        for key in ("parents", "overlaps", "names", "domain", "range", "phrase", *FLAGS):
            setattr(record, key, getattr(declared, key, getattr(record, key)))
        if proposed.constraint:
            key, record.predicate, other = proposed.constraint
            record.constraint, record.other = key.value, other or None
        found.append(record)
    return found
