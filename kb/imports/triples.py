"""RDF. A resource is a term whose id is its IRI, its labels are its names, and its types are its categories."""

from collections import defaultdict

from kb import rdf
from kb.imports.records import Contents, Entry, Fact, Mention, mention, standing
from kb.rdf import LABEL, NELL, OWL, RDF, RDFS, SKOS, TYPE, Triple
from learners.errors import InputError

NAMES = (
    f"{SKOS}prefLabel",
    LABEL,
    "http://schema.org/name",
    "https://schema.org/name",
    "http://xmlns.com/foaf/0.1/name",
)
"""The best first."""
SYNONYMS = (f"{SKOS}altLabel", f"{SKOS}hiddenLabel", "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym")
NOT_FACTS = (*rdf.STANDARD.values(), "http://purl.org/dc/", "http://www.geneontology.org/formats/oboInOwl#")
"""Namespaces that describe a graph, and not the world."""
THINGS = (f"{SKOS}Concept", f"{OWL}NamedIndividual", f"{OWL}Thing", f"{RDFS}Resource")
"""The types among those that a thing of the world can have."""
_REIFIED = (f"{RDF}subject", f"{RDF}predicate", f"{RDF}object")


def read(content: bytes, name: str, syntax: str) -> Contents:
    contents = Contents(name, "line" if syntax in ("nt", "nq") else "triple")
    labels: dict[str, list[Triple]] = defaultdict(list)
    statements: dict[str, dict[str, Triple]] = defaultdict(dict)
    asserted, schema = [], set()
    for triple in rdf.triples(content, name, syntax):
        _, subject, predicate, object, _ = triple
        if predicate in NAMES or predicate in SYNONYMS:
            if rdf.in_english(triple):
                labels[subject].append(triple)
        elif predicate == TYPE and object.startswith(NOT_FACTS):
            if object not in THINGS:
                schema.add(subject)
        elif predicate == TYPE or not predicate.startswith(NOT_FACTS):
            if triple.language is None or rdf.in_english(triple):
                asserted.append(triple)
            schema.add(object if predicate == TYPE else predicate)
        else:
            statements[subject][predicate] = triple

    # NELL's own exports say how each belief stands in an rdf:Statement, which a candidate has without the triple.
    judged = [parts for parts in statements.values() if {f"{NELL}status", *_REIFIED} <= parts.keys()]
    rows = {triple[1:4]: (triple, "", "") for triple in asserted if triple.subject not in schema}
    for parts in judged:
        subject, predicate, object = (parts[each].object for each in _REIFIED)
        status, confidence = parts[f"{NELL}status"], parts.get(f"{NELL}confidence")
        triple = Triple(status.line, subject, predicate, object, None)
        rows[triple[1:4]] = triple, status.object, confidence.object if confidence else ""

    named = _named(contents, {resource: given for resource, given in labels.items() if resource not in schema})
    for triple, said, sure in rows.values():
        try:
            member = triple.predicate == TYPE
            if member:
                other = Mention()
            else:
                other = _resource(triple.object, named) if triple.language is None else mention(triple.object)
            predicate = rdf.local_name(triple.object if member else triple.predicate)
            contents.facts.append(
                Fact(triple.line, predicate, _resource(triple.subject, named), other, *standing(said, sure))
            )
        except InputError as error:
            contents.problems.append((triple.line, str(error)))
    return contents


def _named(contents: Contents, labels: dict[str, list[Triple]]) -> dict[str, Mention]:
    """Each labelled resource. Those whose ids are the user's become entries too."""
    named, preference = {}, (*NAMES, *SYNONYMS)
    for resource, given in labels.items():
        best, *others = sorted(given, key=lambda triple: preference.index(triple.predicate))
        try:
            named[resource] = term = _mention(resource, best.object)
            synonyms = tuple(
                each for each in dict.fromkeys(mention(t.object).name for t in others) if each != term.name
            )
        except InputError as error:
            contents.problems.append((best.line, str(error)))
            continue
        if term.name and term.id and term.own:
            contents.entries.append(Entry(best.line, term.id, term.name, tuple(filter(None, synonyms))))
    return named


def _resource(resource: str, named: dict[str, Mention]) -> Mention:
    if resource not in named:
        if resource.startswith("_:"):
            raise InputError("A blank node has no label, so nothing names it.")
        named[resource] = _mention(resource, rdf.local_name(resource).replace("_", " "))
    return named[resource]


def _mention(resource: str, name: str) -> Mention:
    id = "" if resource.startswith("_:") else rdf.concept_id_of(resource)
    return mention(name, id, exported=resource.startswith(rdf.CONCEPT))
