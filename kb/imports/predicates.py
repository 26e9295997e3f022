"""Matching a file's predicates with the ontology's, and declaring those that it lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from kb import rdf
from kb.imports.records import Contents, Fact, Mention
from kb.ontology.checks import legal_name
from kb.ontology.definition import Declaration, did_you_mean
from learners.ontology import Category, Ontology, Relation
from learners.tabular import heading_key

MEMBERSHIP = frozenset({"a", "isa", "type", "rdftype", "instanceof", "category", "generalizations"})
"""In a table of triples, these say that the subject belongs to the category that the object names."""
ANYTHING = "thing"
"""The category of a new relation's arguments, where the file says nothing of them."""


def spelled(facts: Iterable[Fact], ontology: Ontology) -> Iterator[Fact]:
    """The facts, with each predicate as the ontology spells it or, if it is new, much as the file first does."""
    names = [each.name for each in ontology.categories + ontology.relations]
    spellings = {heading_key(name): name for name in names}
    exact = {name.casefold(): name for name in names}

    @cache
    def spelling(typed: str) -> str:
        typed = legal_name(rdf.local_name(typed.strip("<>")) if ":" in typed else typed)
        return exact.get(typed.casefold()) or spellings.setdefault(heading_key(typed) or typed, typed)

    for fact in facts:
        name = spelling(fact.predicate)
        if fact.object and name not in ontology and heading_key(name) in MEMBERSHIP:
            yield fact._replace(predicate=spelling(fact.object.name or fact.object.id), object=Mention())
        else:
            yield fact._replace(predicate=name)


def fitting(contents: Contents, ontology: Ontology) -> tuple[list[Fact], int]:
    """The facts that the ontology can state, and how many others have a predicate that it lacks.

    Each of those predicates is reported once.
    """
    kept, unknown = [], defaultdict(list)
    for fact in contents.facts:
        if not (fact.subject and fact.predicate):
            contents.problems.append((fact.line, f"The row has no {'predicate' if fact.subject else 'subject'}."))
        elif fact.predicate not in ontology:
            unknown[fact.predicate].append(fact.line)
        elif isinstance(ontology[fact.predicate], Relation) != bool(fact.object):
            kind = "category, and takes no" if fact.object else "relation, and needs an"
            contents.problems.append((fact.line, f"{fact.predicate} is a {kind} object."))
        else:
            kept.append(fact)
    names = [each.name for each in ontology.categories + ontology.relations]
    for rank, (name, lines) in enumerate(unknown.items()):
        more = f", here and {len(lines) - 1:,} more {'time' if len(lines) == 2 else 'times'}" if lines[1:] else ""
        hint = did_you_mean(name, names) if rank < 100 else ""  # Each compares the name with every predicate's.
        contents.problems.append((lines[0], f"Unknown predicate “{name[:100]}”{more}.{hint}"))
    return kept, sum(map(len, unknown.values()))


def missing(facts: Iterable[Fact], ontology: Ontology) -> list[Declaration]:
    """Declarations for the new predicates, loose enough for all that the file says."""
    categories: dict[Mention, set[str]] = defaultdict(set)
    pairs: dict[str, list[Fact]] = defaultdict(list)
    for fact in facts:
        if fact.predicate and fact.subject:
            if not fact.object and not (fact.predicate in ontology and isinstance(ontology[fact.predicate], Relation)):
                categories[fact.subject].add(fact.predicate)
            elif fact.predicate not in ontology:
                pairs[fact.predicate].append(fact)

    overlaps: dict[str, set[str]] = defaultdict(set)
    for together in {frozenset(each) for each in categories.values()}:
        # A member of a category is a member of its ancestors too.
        above = {each for name in together for each in (ontology.lineage(name) if name in ontology else [name])}
        for name in together:
            if name not in ontology:
                overlaps[name] |= above - {name}

    def shared(arguments: Iterable[Mention]) -> str:
        distinct = set(arguments)
        typed = [categories[each] for each in distinct if each in categories]
        counts = Counter(name for names in typed for name in names)
        most = 2 * len(typed) > len(distinct)
        return min((name for name, count in counts.items() if most and count == len(typed)), default=ANYTHING)

    relations = [
        Relation(name, shared(fact.subject for fact in given), shared(fact.object for fact in given))
        for name, given in pairs.items()
        if name not in overlaps
    ]
    if ANYTHING not in ontology and any(ANYTHING in (each.domain, each.range) for each in relations):
        overlaps[ANYTHING] = {*overlaps, *(each.name for each in ontology.categories if not each.parents)} - {ANYTHING}
    return [*(Category(name, overlaps=tuple(sorted(overlaps[name]))) for name in sorted(overlaps)), *relations]
