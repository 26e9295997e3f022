"""Storing an outcome's concepts. New ones can be written early, since nothing visible refers to them yet."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from django.db.models import Exists, F, OuterRef, Q, Subquery

from kb import bulk
from kb.models import Belief, Change, Concept, Event, Name, Redirect, Term
from kb.models.concepts import fold
from kb.rulings import EVENT_COLUMNS
from learners import outcome


class Naming(NamedTuple):
    """How an outcome's concepts differ from the stored ones."""

    new: list[outcome.Concept]
    renamed: list[outcome.Concept]
    """Its best name is another now, so beliefs read differently."""
    revised: list[outcome.Concept]
    """Its other names or its mentions changed, or it is back."""
    forgotten: list[str]

    @classmethod
    def of(cls, concepts: Sequence[outcome.Concept]) -> "Naming":
        """A term keeps the names that the user gave it, whether or not the corpus has them."""
        rows = Concept.objects.values_list("id", "name", "digest")
        stored = {
            row[0]: row[1:] for row in rows.exclude(Exists(Term.objects.filter(id=OuterRef("id")))).iterator(10_000)
        }
        terms: dict[str, list[str]] = {}
        for ids in bulk.batches(concept.id for concept in concepts if concept.id not in stored):
            terms.update(Term.objects.filter(id__in=ids).values_list("id", "synonyms"))
            stored.update((row[0], row[1:]) for row in rows.filter(id__in=ids))
        naming = cls([], [], [], [])
        for concept in concepts:
            if concept.id in terms:
                concept = concept._replace(names=(*concept.names, *terms[concept.id]))
            if (row := stored.pop(concept.id, None)) is None:
                naming.new.append(concept)
            elif row[0] != concept.name:
                naming.renamed.append(concept)
            elif row[1] != _digest(concept):
                naming.revised.append(concept)
        naming.forgotten.extend(id for id, (_, digest) in stored.items() if digest is not None)
        naming.new.sort()
        return naming


def store(concepts: Sequence[outcome.Concept]) -> None:
    ids = [concept.id for concept in concepts]
    bulk.delete(Concept, "id", ids)
    bulk.delete(Name, "concept_id", ids)
    rows = [(each.id, each.name, each.sense, int(each.mentions), _digest(each)) for each in concepts]
    bulk.insert(Concept, "id name sense mentions digest", rows)
    names = [(each.id, name, fold(name)) for each in concepts for name in dict.fromkeys((each.name, *each.names))]
    bulk.insert(Name, "concept_id text folded", names)


def rename(concepts: Sequence[outcome.Concept], change: Change) -> None:
    """Store the concepts, and log their beliefs so that a mirror hears of the new names."""
    for batch in bulk.batches(concepts):
        store(batch)
        ids = [concept.id for concept in batch]
        for side in ("subject", "object"):
            best = Name.objects.filter(concept=OuterRef(side), text=F("concept__name")).values("folded")[:1]
            Belief.objects.filter(**{f"{side}__in": ids}).update(**{f"{side}_folded": Subquery(best)})
        beliefs = Belief.objects.held().filter(Q(subject__in=ids) | Q(object__in=ids))
        rows = beliefs.values_list("predicate", "subject", "object", "status", "confidence")
        bulk.insert(Event, EVENT_COLUMNS, [(change.pk, *row[:4], *row[3:]) for row in rows])


class Redirects(NamedTuple):
    new: dict[str, str]
    ended: list[str]

    @classmethod
    def of(cls, concepts: Sequence[outcome.Concept]) -> "Redirects":
        """A redirect lasts until its id is a concept again, or is absorbed by another."""
        live = {concept.id for concept in concepts}
        stored = dict(Redirect.objects.values_list("id", "concept"))
        wanted = {id: concept.id for concept in concepts for id in concept.absorbed if id not in live}
        wanted = {id: wanted[target] for id, target in stored.items() if target in wanted and id not in live} | wanted
        new = {id: target for id, target in wanted.items() if stored.get(id) != target}
        return cls(new, [id for id in stored if id in live])


def redirect(targets: Sequence[tuple[str, str]]) -> None:
    ids = [id for id, _ in targets]
    bulk.delete(Redirect, "id", ids)
    bulk.insert(Redirect, "id concept_id", targets)
    bulk.delete(Name, "concept_id", ids)


def forget(ids: Sequence[str]) -> None:
    """The rows stay, for history and old links, but no name leads to them any more."""
    bulk.delete(Name, "concept_id", ids)
    Concept.objects.filter(id__in=ids).update(digest=None)


def _digest(concept: outcome.Concept) -> int:
    return crc32("\n".join((concept.name, concept.sense, str(concept.mentions), *concept.names)).encode())
