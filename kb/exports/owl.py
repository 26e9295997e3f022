"""The ontology in OWL. What OWL cannot say, such as a relation's phrase, is an annotation."""

from collections.abc import Iterator
from itertools import combinations

from kb.rdf import LABEL, NELL, OWL, RDFS, TYPE, Triple, predicate_iri
from learners.ontology import Ontology, Relation

TRAITS = {
    "functional": f"{OWL}FunctionalProperty",
    "inverse_functional": f"{OWL}InverseFunctionalProperty",
    "symmetric": f"{OWL}SymmetricProperty",
    "antisymmetric": f"{OWL}AsymmetricProperty",
    "irreflexive": f"{OWL}IrreflexiveProperty",
}
CATEGORY_LINKS = {"parents": f"{RDFS}subClassOf", "overlaps": f"{NELL}overlaps"}
RELATION_LINKS = {
    "domain": f"{RDFS}domain",
    "range": f"{RDFS}range",
    "parents": f"{RDFS}subPropertyOf",
    "inverse": f"{OWL}inverseOf",
    "excludes": f"{OWL}propertyDisjointWith",
}
NOUNS, PHRASE, STATUS, CONFIDENCE = (NELL + name for name in ("names", "phrase", "status", "confidence"))
ONTOLOGY = "urn:nell:ontology"
NOUN_SEPARATOR = "\n"
"""A category's names have an order, which separate triples would lose."""


def triples(ontology: Ontology) -> Iterator[Triple]:
    yield Triple(0, ONTOLOGY, TYPE, f"{OWL}Ontology", None)
    for annotation in (CATEGORY_LINKS["overlaps"], NOUNS, PHRASE, STATUS, CONFIDENCE):
        yield Triple(0, annotation, TYPE, f"{OWL}AnnotationProperty", None)
    for declared in ontology.categories + ontology.relations:
        iri = predicate_iri(declared.name)
        if isinstance(declared, Relation):
            types = [f"{OWL}ObjectProperty", *(type for trait, type in TRAITS.items() if getattr(declared, trait))]
            links, texts = RELATION_LINKS, {PHRASE: declared.phrase}
        else:
            types, links, texts = [f"{OWL}Class"], CATEGORY_LINKS, {NOUNS: NOUN_SEPARATOR.join(declared.names)}
        yield from (Triple(0, iri, TYPE, type, None) for type in types)
        yield from (Triple(0, iri, link, text, "") for link, text in {LABEL: declared.name, **texts}.items() if text)
        for key, link in links.items():
            others = getattr(declared, key)
            for other in filter(None, [others] if isinstance(others, str) else others):
                yield Triple(0, iri, link, predicate_iri(other), None)
    for first, second in _disjoint(ontology):
        yield Triple(0, predicate_iri(first), f"{OWL}disjointWith", predicate_iri(second), None)


def _disjoint(ontology: Ontology) -> list[tuple[str, str]]:
    """The highest pairs of categories that share no member, even through an overlap declared further down."""
    names = [category.name for category in ontology.categories]
    pairs = list(combinations(names, 2))
    sharing = {
        frozenset((above, other))
        for category in ontology.categories
        for overlapped in category.overlaps
        for above in ontology.lineage(category.name)
        for other in ontology.lineage(overlapped)
    }
    apart = {frozenset(pair) for pair in pairs if ontology.exclusive(*pair)} - sharing

    def inherited(first: str, second: str) -> bool:
        return any(frozenset((parent, second)) in apart for parent in ontology[first].parents)

    return [(a, b) for a, b in pairs if frozenset((a, b)) in apart and not (inherited(a, b) or inherited(b, a))]
