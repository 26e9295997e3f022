"""RDF, as N-Triples or as Turtle: the ontology, each concept's names, and the beliefs.

What NELL holds is a plain triple. Every claim also has an rdf:Statement with its status and confidence, and that is all
that a candidate or a rejected claim has, so a query never takes one for true.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter

from kb import bulk, rdf
from kb.exports import owl, records
from kb.models import HELD, Predicate
from kb.models.beliefs import BeliefQuerySet

PREFIXES = rdf.STANDARD | {"p": rdf.PREDICATE, "c": rdf.CONCEPT, "b": rdf.BELIEF}
_PREFIXED = re.compile(f"({'|'.join(map(re.escape, PREFIXES.values()))})([A-Za-z0-9_][A-Za-z0-9_-]*)")
_PREFIX_OF = {namespace: prefix for prefix, namespace in PREFIXES.items()}
_SPECIAL = re.compile(r'["\\\x00-\x1f\x7f\x85\u2028\u2029]')
_ESCAPES = {'"': r"\"", "\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"}

Properties = Iterable[tuple[str, str]]


def ntriples(beliefs: BeliefQuerySet) -> Iterator[bytes]:
    def describe(subject: str, properties: Properties) -> str:
        return "".join([f"{subject} {predicate} {object} .\n" for predicate, object in properties])

    return _write(beliefs, "<{}>".format, describe)


def turtle(beliefs: BeliefQuerySet) -> Iterator[bytes]:
    def spell(iri: str) -> str:
        return f"{_PREFIX_OF[found[1]]}:{found[2]}" if (found := _PREFIXED.fullmatch(iri)) else f"<{iri}>"

    def describe(subject: str, properties: Properties) -> str:
        return f"{subject} " + " ;\n    ".join([f"{predicate} {object}" for predicate, object in properties]) + " .\n"

    yield "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items()).encode()
    yield from _write(beliefs, spell, describe)


def _write(
    beliefs: BeliefQuerySet, spell: Callable[[str], str], describe: Callable[[str, Properties], str]
) -> Iterator[bytes]:
    for subject, given in groupby(owl.triples(Predicate.objects.all().ontology()), lambda triple: triple.subject):
        said = [
            (spell(p), spell(object) if language is None else _literal(object)) for _, _, p, object, language in given
        ]
        yield describe(spell(subject), said).encode()

    label, synonym = spell(rdf.LABEL), spell(f"{rdf.SKOS}altLabel")
    names = records.concepts_of(beliefs).values_list("id", "name", "names__text").iterator(bulk.BATCH)
    concepts = (
        describe(
            spell(rdf.concept_iri(id)),
            [
                (label, _literal(name)),
                *((synonym, _literal(text)) for text in sorted({row[2] for row in rows} - {name, None})),
            ],
        )
        for (id, name), rows in groupby(names, itemgetter(0, 1))
    )
    yield from ("".join(batch).encode() for batch in bulk.batches(concepts))

    type, statement, *reified = (
        spell(rdf.RDF + name) for name in ("type", "Statement", "subject", "predicate", "object")
    )
    standing, decimal = (spell(owl.STATUS), spell(owl.CONFIDENCE)), spell(f"{rdf.XSD}decimal")
    spelled = cache(lambda predicate: spell(rdf.predicate_iri(predicate)))
    for rows in records.batches(beliefs, ("predicate__name", "subject_id", "object_id", "status", "confidence")):
        parts = []
        for predicate, first, second, status, confidence in rows:
            triple = (
                spell(rdf.concept_iri(first)),
                *((spelled(predicate), spell(rdf.concept_iri(second))) if second else (type, spelled(predicate))),
            )
            if status in HELD:
                parts.append(f"{' '.join(triple)} .\n")
            values = (statement, *triple, f'"{status}"', f'"{confidence:.4f}"^^{decimal}')
            parts.append(
                describe(
                    spell(rdf.belief_iri(predicate, first, second or "")),
                    zip((type, *reified, *standing), values, strict=True),
                )
            )
        yield "".join(parts).encode()


def _literal(text: str) -> str:
    return '"' + _SPECIAL.sub(lambda found: _ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04X}", text) + '"'
