"""The user's terms and another system's scores: storing them, and handing them to the learners."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b

import msgspec
from django.db.models import Exists, OuterRef, Q, QuerySet

from kb import bulk
from kb.constraints import canonical
from kb.imports.records import Contents, Entry, Fact
from kb.jobs import leases
from kb.learning import naming
from kb.models import Change, Concept, Import, Job, Label, Redirect, Score, State, Term
from kb.rulings import Catalogue
from learners import outcome, snapshot
from learners.snapshot import Claim, concept_id


def stored() -> dict[str, snapshot.Term]:
    rows = Term.objects.values_list("id", "name", "synonyms")
    return {id: snapshot.Term(id, name, tuple(synonyms)) for id, name, synonyms in sorted(rows)}


def for_learners(catalogue: Catalogue) -> tuple[tuple[snapshot.Term, ...], dict[Claim, float]]:
    """The terms, and the scores over them. A scored name that no term has gets a term of its own."""
    changes = Change.objects.filter(kind__in=(Change.Kind.IMPORT, Change.Kind.UNDO)).order_by("-sequence")
    distinct = _distinct_terms(changes.values_list("sequence", "at").first())
    if not Score.objects.exists():
        return distinct, {}
    terms = {term.id: term for term in distinct}
    owners = {name: term.id for term in reversed(terms.values()) for name in (term.name, *term.synonyms)}

    def owner(name: str, id: str) -> str:
        if id in terms or not name:
            return id
        if name not in owners:
            owners[name] = concept_id(name)
            terms.setdefault(owners[name], snapshot.Term(owners[name], name))
        return owners[name]

    reported: dict[Claim, float] = {}
    scores = Score.objects.filter(predicate__in=catalogue.names)
    for row in scores.values_list(
        "predicate", "subject_name", "subject_term", "object_name", "object_term", "confidence"
    ):
        claim = canonical(catalogue.ontology, Claim(catalogue.names[row[0]], owner(*row[1:3]), owner(*row[3:5])))
        reported[claim] = max(row[5], reported.get(claim, 0))
    return tuple(sorted(terms.values())), dict(sorted(reported.items()))


@lru_cache(maxsize=1)
def _distinct_terms(last_change: object) -> tuple[snapshot.Term, ...]:
    """Read once after each import or undoing. A synonym that two terms share is left out, or it would merge them."""
    terms = stored().values()
    claimed = Counter(name for term in terms for name in (term.name, *term.synonyms))
    return tuple(term._replace(synonyms=tuple(name for name in term.synonyms if claimed[name] == 1)) for term in terms)


def unless_dormant(labels: QuerySet[Label]) -> QuerySet[Label]:
    """Without the labels that learners have no use for: the categories of terms that no text and no relation names.

    A vocabulary may hold many times more of those than the corpus has concepts.
    """
    if Score.objects.exists():
        return labels
    telling = Label.objects.filter(Q(seed=True) | Q(object__isnull=False), withdrawn=None)
    dormant = Q(subject__mentions=0) & Exists(Term.objects.filter(id=OuterRef("subject")))
    named = Q(subject__in=telling.values("subject")) | Q(subject__in=telling.exclude(object=None).values("object"))
    return labels.filter(~dormant | named)


def wake(job: Job, mentions: Mapping[str, int]) -> bool:
    """Note how often the corpus mentions some terms. Returns whether any of them was dormant."""
    woken = []
    for ids in bulk.batches(mentions):
        dormant = Concept.objects.filter(id__in=ids, mentions=0).values_list("id", flat=True)
        woken += [Concept(id, mentions=mentions[id]) for id in dormant]
    for concepts in bulk.batches(woken):
        with leases.writing(job):
            Concept.objects.bulk_update(concepts, ["mentions"], batch_size=100)
    return bool(woken)


def entered(contents: Contents, known: Mapping[str, snapshot.Term]) -> dict[str, snapshot.Term]:
    """The file's terms. A row that gives an id a second name is left out, with its categories."""
    first: dict[str, Entry] = {}
    refused = set()
    for entry in contents.entries:
        id = entry.id or concept_id(entry.name)
        if (earlier := first.setdefault(id, entry)).name != entry.name:
            message = f"The id “{id[:100]}” is already “{earlier.name}”, on {contents.unit} {earlier.line}."
            contents.problems.append((entry.line, message))
            refused.add(entry.line)
        elif earlier is not entry:
            first[id] = earlier._replace(synonyms=tuple(dict.fromkeys(earlier.synonyms + entry.synonyms)))
    contents.facts = [fact for fact in contents.facts if fact.line not in refused]

    owners = {name: id for id, term in known.items() if id not in first for name in (term.name, *term.synonyms)}
    for id, entry in first.items():
        for name in (entry.name, *entry.synonyms):
            if (other := owners.setdefault(name, id)) != id:
                message = f"“{name}” also names “{other[:100]}”, so text alone cannot tell which it means."
                contents.notes.append((entry.line, message))
    return {id: snapshot.Term(id, entry.name, entry.synonyms) for id, entry in first.items()}


def store_terms(terms: Iterable[snapshot.Term], origin: Import) -> None:
    """Each term is a concept at once. A term that exists takes its new names."""
    for batch in bulk.batches(sorted(terms)):
        ids = [term.id for term in batch]
        with State.locked() as state:
            origins = dict(Term.objects.filter(id__in=ids).values_list("id", "origin"))
            bulk.delete(Term, "id", ids)
            bulk.delete(Redirect, "id", ids)
            rows = [(id, name, _json(synonyms), origins.get(id, origin.pk)) for id, name, synonyms in batch]
            bulk.insert(Term, "id name synonyms origin_id", rows)
            old = Concept.objects.in_bulk(ids)
            concepts = [_concept(term, old.get(term.id)) for term in batch]
            renamed = {each for each in concepts if each.id in old and old[each.id].name != each.name}
            naming.store([each for each in concepts if each not in renamed])
            naming.rename(sorted(renamed), state.change(Change.Kind.IMPORT))


def store_scores(facts: Sequence[Fact], catalogue: Catalogue, origin: Import) -> int:
    """The mentions' ids are terms', or empty. A later file's score replaces an earlier one's. Returns how many."""
    rows = {}
    for _, predicate, subject, object, _, confidence in sorted(facts, key=lambda fact: fact.confidence):
        id = catalogue.ids[predicate]
        key = blake2b(
            _json((id, subject.id or subject.name, object.id or object.name)).encode(), digest_size=16
        ).hexdigest()
        rows[key] = (key, id, *subject[:2], *object[:2], confidence, origin.pk)
    for keys in bulk.batches(sorted(rows)):
        with State.locked() as state:
            state.change(Change.Kind.IMPORT)
            bulk.delete(Score, "key", keys)
            columns = "key predicate_id subject_name subject_term object_name object_term confidence origin_id"
            bulk.insert(Score, columns, [rows[key] for key in keys])
    return len(rows)


def _concept(term: snapshot.Term, old: Concept | None) -> outcome.Concept:
    sense, mentions = (old.sense, old.mentions) if old else ("", 0)
    return outcome.Concept(term.id, term.name, sense, (term.name, *term.synonyms), mentions)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
