"""The user's terms and another system's scores: storing them, and handing them to the learners."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b

import msgspec

from kb import bulk
from kb.constraints import canonical
from kb.imports.records import Contents, Entry, Fact
from kb.learning import naming
from kb.models import Change, Concept, Import, Redirect, Score, State, Term
from kb.rulings import Catalogue
from learners import outcome, snapshot
from learners.snapshot import Claim, concept_id


def stored() -> dict[str, snapshot.Term]:
    rows = Term.objects.values_list("id", "name", "synonyms")
    return {id: snapshot.Term(id, name, tuple(synonyms)) for id, name, synonyms in sorted(rows)}


def for_learners(catalogue: Catalogue) -> tuple[tuple[snapshot.Term, ...], dict[Claim, float]]:
    """The terms, and the scores over them. A scored name that no term has gets a term of its own.

    A synonym that two terms share is left out, or it would merge them.
    """
    terms = stored()
    claimed = Counter(name for term in terms.values() for name in (term.name, *term.synonyms))
    shared = {name for name, times in claimed.items() if times > 1}
    for id, term in terms.items():
        if not shared.isdisjoint(term.synonyms):
            terms[id] = term._replace(synonyms=tuple(name for name in term.synonyms if name not in shared))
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
