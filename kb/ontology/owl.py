"""An ontology from RDFS or OWL: classes become categories, and properties relations.

Classes may share members unless they are declared not to, and categories may not unless they are declared to. NELL
learns by those exclusions, so we keep them, and add only the overlaps without which the file would contradict itself.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

from kb import rdf
from kb.constraints import implied
from kb.exports.owl import CATEGORY_LINKS, NOUN_SEPARATOR, NOUNS, PHRASE, RELATION_LINKS, TRAITS
from kb.ontology.checks import legal_name
from kb.ontology.definition import Definition, tidy
from kb.rdf import LABEL, OWL, RDF, RDFS, TYPE, XSD, Triple
from learners.decoding import decode
from learners.errors import InputError
from learners.ontology import Category, Ontology, Relation, words_of
from learners.snapshot import Claim
from learners.tabular import SAMPLE_CHARACTERS

CLASSES = {f"{OWL}Class", f"{RDFS}Class"}
PROPERTIES = {
    f"{RDF}Property",
    f"{OWL}ObjectProperty",
    f"{OWL}DatatypeProperty",
    f"{OWL}TransitiveProperty",
    *TRAITS.values(),
}
ANYTHING = f"{OWL}Thing"
"""The domain or range of a property that gives none."""
MOST_PREDICATES = 5000
"""Every pair of categories is a constraint. NELL's own ontology has some 1,200 predicates."""
_TABULATED = re.compile(
    r'(?m)^[^\s#]+"?[\t,; ] *["<]?(rdfs:|http://www.w3.org/2000/01/rdf-schema#)(sub\w+Of|domain|range)\b'
)


class Reading(NamedTuple):
    definition: Definition
    notes: list[str]


def read(content: bytes, name: str) -> Reading | None:
    """None if the file is not RDF."""
    if syntax := rdf.syntax_of(content, name):
        triples = rdf.triples(content, name, syntax)
    elif _TABULATED.search(decode(content[:SAMPLE_CHARACTERS])):
        triples = rdf.tabulated(content, name)
    else:
        return None
    schema = _Schema(triples)
    if not 0 < (size := len(schema.names)) <= MOST_PREDICATES:
        raise InputError(
            f"{name} has {size:,} classes and properties, and an ontology has up to {MOST_PREDICATES:,}. "
            "To load facts, or a vocabulary of terms, use `nell import`."
        )
    ontology, added = _with_overlaps(Ontology(tuple(schema.categories()), tuple(schema.relations())))
    notes = ["Categories exclude each other unless one is under the other, or lists it in its overlaps."]
    if added:
        shown = "; ".join(" and ".join(pair) for pair in added[:5])
        notes.append(
            f"{len(added):,} pairs may overlap, since the file gives them a subclass or an argument in common: {shown}."
        )
    return Reading(Definition(ontology), notes)


class _Schema:
    def __init__(self, triples: Iterable[Triple]) -> None:
        self._values: dict[tuple[str, str], list[str]] = defaultdict(list)
        classes, properties = [], []
        for triple in triples:
            _, subject, predicate, object, language = triple
            if language is None or rdf.in_english(triple):
                self._values[subject, predicate].append(object)
            if predicate == TYPE:
                classes += [subject] * (object in CLASSES)
                properties += [subject] * (object in PROPERTIES)
            elif predicate in CATEGORY_LINKS.values():
                classes += [subject, object]
            elif predicate in (RELATION_LINKS["domain"], RELATION_LINKS["range"]):
                properties.append(subject)
                classes.append(object)
            elif predicate in RELATION_LINKS.values():
                properties += [subject, object]
        self._classes = dict.fromkeys(filter(_is_named, classes))
        self._properties = {
            each: None
            for each in filter(_is_named, properties)
            if each not in self._classes and f"{OWL}AnnotationProperty" not in self._values[each, TYPE]
        }
        self._arguments = {
            (each, key): self._argument(each, key) for each in self._properties for key in ("domain", "range")
        }
        if ANYTHING in self._arguments.values():
            self._classes[ANYTHING] = None
        self.names = _names([*self._classes, *self._properties])

    def categories(self) -> Iterator[Category]:
        for iri in self._classes:
            links: dict[str, Any] = {
                key: self._linked(iri, link, self._classes) for key, link in CATEGORY_LINKS.items()
            }
            if ANYTHING in self._classes and iri != ANYTHING:
                links["parents"] = links["parents"] or (self.names[ANYTHING],)
            ours = [noun for text in self._values[iri, NOUNS] for noun in text.split(NOUN_SEPARATOR)]
            yield Category(self.names[iri], names=tuple(ours or self._labels(iri)), **links)

    def relations(self) -> Iterator[Relation]:
        for iri in self._properties:
            linked = {key: self._linked(iri, link, self._properties) for key, link in RELATION_LINKS.items()}
            phrases = [
                *self._values[iri, PHRASE],
                *(f"{{subject}} {label} {{object}}" for label in self._labels(iri)),
                "",
            ]
            traits: dict[str, Any] = {trait: type in self._values[iri, TYPE] for trait, type in TRAITS.items()}
            traits["symmetric"] |= iri in self._values[iri, RELATION_LINKS["inverse"]]
            yield Relation(
                self.names[iri],
                self.names[self._arguments[iri, "domain"]],
                self.names[self._arguments[iri, "range"]],
                phrases[0],
                linked["parents"],
                inverse=next(iter(linked["inverse"]), ""),
                excludes=linked["excludes"],
                **traits,
            )

    def _linked(self, iri: str, link: str, among: dict[str, None]) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(self.names[each] for each in self._values[iri, link] if each in among and each != iri)
        )

    def _labels(self, iri: str) -> list[str]:
        """Those that say more than its name does."""
        name = self.names[iri]
        labels = (tidy(label).lower() for label in self._values[iri, LABEL] if label != name)
        return [label for label in dict.fromkeys(labels) if label and label != words_of(name)]

    def _argument(self, iri: str, key: str) -> str:
        """The property's own, or else the nearest that it inherits. A union of classes is taken to be anything."""
        lineage = [iri]
        for each in lineage:
            if own := [one for one in self._values[each, RELATION_LINKS[key]] if one in self._classes]:
                return own[0]
            lineage += [one for one in self._values[each, RELATION_LINKS["parents"]] if one not in lineage]
        opposite = RELATION_LINKS["range" if key == "domain" else "domain"]
        mirrored = (
            one for other in self._values[iri, RELATION_LINKS["inverse"]] for one in self._values[other, opposite]
        )
        return next((one for one in mirrored if one in self._classes), ANYTHING)


def _is_named(iri: str) -> bool:
    """Restrictions and unions are blank nodes. Of the standard classes, dates and numbers are worth a category."""
    return not iri.startswith(("_:", RDF, RDFS, OWL, f"{XSD}string"))


def _names(iris: list[str]) -> dict[str, str]:
    """Local names, by which `nell import` finds the predicates of triples. Those that collide get a number."""
    names, taken = {}, set()
    for iri in iris:
        stem = legal_name(rdf.local_name(iri)) or "unnamed"
        name, number = stem, 1
        while name.casefold() in taken:
            name = f"{stem}{(number := number + 1)}"
        names[iri] = name
        taken.add(name.casefold())
    return names


def _with_overlaps(ontology: Ontology) -> tuple[Ontology, list[tuple[str, str]]]:
    together = {ontology.lineage(category.name) for category in ontology.categories}
    for relation in ontology.relations:
        claims = [each for each in implied(ontology, Claim(relation.name, "a", "b")) if not each.object]
        together |= {frozenset(each.predicate for each in claims if each.subject == side) for side in "ab"}
    pairs = {pair for group in together for pair in combinations(sorted(group), 2) if ontology.exclusive(*pair)}
    added: list[tuple[str, str]] = []
    overlaps = defaultdict(list)
    # Descendants follow an overlap, so the highest pairs settle most of the others.
    for first, second in sorted(pairs, key=lambda pair: (sum(len(ontology.lineage(each)) for each in pair), pair)):
        above = ontology.lineage(first), ontology.lineage(second)
        if not any((a in above[0] and b in above[1]) or (a in above[1] and b in above[0]) for a, b in added):
            added.append((first, second))
            overlaps[first].append(second)
    categories = (replace(each, overlaps=(*each.overlaps, *overlaps[each.name])) for each in ontology.categories)
    return Ontology(tuple(categories), ontology.relations), added
