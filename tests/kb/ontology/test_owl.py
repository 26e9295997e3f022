import pytest
import rdflib

from kb import exports
from kb.ontology import files, updates
from learners.errors import InputError
from learners.ontology import Category, Relation
from tests import knowledge

TURTLE = """\
@prefix : <http://example.org/schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:Place a owl:Class ; rdfs:subClassOf owl:Thing .
:Q515 a owl:Class ; rdfs:label "City"@en, "Stadt"@de ; rdfs:subClassOf :Place, [ a owl:Restriction ] .
:University rdfs:subClassOf :Place, :Organization .
:in rdfs:domain :Q515 ; rdfs:range :Place ; a owl:FunctionalProperty ; rdfs:label "lies in" .
:capitalOf rdfs:subPropertyOf :in .
:holds owl:inverseOf :in .
:founded a owl:DatatypeProperty ; rdfs:domain :Organization ; rdfs:range xsd:date .
:note a owl:AnnotationProperty ; rdfs:range rdfs:Literal .
"""


@pytest.mark.parametrize("syntax", ["turtle", "nt", "xml"])
def test_classes_and_properties_become_predicates(db, syntax):
    summary = updates.load(rdflib.Graph().parse(data=TURTLE).serialize(format=syntax, encoding="utf-8"), "schema.owl")
    ontology = summary.definition.ontology
    assert {each.name for each in ontology.categories} == {"Place", "Q515", "University", "Organization", "date"}
    assert ontology["Q515"] == Category("Q515", ("Place",), names=("city",))
    assert set(ontology.relations) == {
        Relation("in", "Q515", "Place", "{subject} lies in {object}", functional=True),
        Relation("capitalOf", "Q515", "Place", parents=("in",)),
        Relation("holds", "Place", "Q515", inverse="in"),
        Relation("founded", "Organization", "date"),
    }
    assert not ontology.exclusive("Place", "Organization")
    assert ontology.exclusive("Place", "date")
    assert "Organization and Place" in summary.notes[1]


def test_a_table_of_triples_will_do_and_a_missing_range_is_anything(db):
    table = b"X:city\trdfs:subClassOf\tX:place\nX:near\trdfs:domain\tX:city\n"
    ontology = updates.load(table, "ontology.tsv").definition.ontology
    assert (ontology["near"], ontology.lineage("city")) == (
        Relation("near", "city", "Thing"),
        {"city", "place", "Thing"},
    )


@pytest.mark.parametrize("format", ["nt", "ttl"])
def test_an_export_has_the_whole_ontology(db, format):
    more = "  has:\n    {domain: country, range: city, inverse: cityIn, excludes: [borders],\n"
    more += "     phrase: '{subject} has {object}'}\n"
    text = knowledge.ONTOLOGY.replace(
        "  person:\n", "  big port:\n    overlaps: [city]\n    names: [port, harbour]\n  person:\n"
    )
    ontology = knowledge.load(text + more).definition.ontology
    data = b"".join(exports.export(format))
    read = files.read(data, "beliefs").definition.ontology
    assert (set(read.categories), set(read.relations)) == (set(ontology.categories), set(ontology.relations))
    graph = rdflib.Graph().parse(data=data, format=format)
    apart = {
        frozenset(str(graph.value(each, rdflib.RDFS.label)) for each in pair)
        for pair in graph[: rdflib.OWL.disjointWith]
    }
    assert apart == set(
        map(frozenset, [("city", "country"), ("place", "person"), ("big port", "person"), ("big port", "country")])
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TURTLE + ":a :b", "not valid RDF"),
        ("<http://a.org/a> <http://a.org/b> <http://a.org/c> .", "use `nell import`"),
        (TURTLE + ":Place rdfs:subClassOf :Q515 .", "schema.ttl: The parents form a cycle"),
        ('<?xml version="1.0"?>\n<rdf:RDF>', "not valid RDF"),
    ],
)
def test_a_mistake_is_named(db, content, message):
    with pytest.raises(InputError, match=message):
        updates.load(content.encode(), "schema.ttl")
