import gzip

import pytest

from kb import verdicts
from kb.imports import labelling, loading
from kb.learning import snapshots
from kb.models import Belief, Predicate, Term
from kb.ontology import updates
from kb.ontology.definition import Seed
from learners.errors import InputError
from tests.knowledge import SEEDS, claim, iterate, learned, no, statuses

LIMA = dict.fromkeys(["Lima city", "Lima place", "Peru country", "Peru place", "Lima cityIn Peru"], "approved")
TRIPLES = """\
# Two resources
<http://example.org/Q2868> <http://www.w3.org/2000/01/rdf-schema#label> "Lima"@en .
<http://example.org/Q2868> <http://www.w3.org/2000/01/rdf-schema#label> "Лима"@ru .
<http://example.org/Q2868> <http://www.w3.org/2004/02/skos/core#altLabel> "City of Kings" .
<http://example.org/Q2868> <http://www.w3.org/2000/01/rdf-schema#comment> "A capital." .
<http://example.org/Q2868> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://example.org/schema#City> .
<http://example.org/schema#City> <http://www.w3.org/2000/01/rdf-schema#label> "city" .

<http://example.org/Q2868> <http://example.org/schema#cityIn> <http://example.org/Peru> .
"""


@pytest.mark.parametrize(
    "content",
    [
        "subject,predicate,object\nLima,cityIn,Peru\n",
        "My graph\n\nHead;Relation;Tail\r\nLima;city in;Peru\r\n\r\nLima;City;\r\n",
        "Lima\tcityIn\tPeru\nLima\tcity\nPeru\tis a\tcountry\n",
        "Lima,city\nLima,cityIn,Peru\n",
        "Lima,rdf:type,geo:City\nLima,http://example.org/cityIn,Peru\n",
        '{"subject": "Lima", "predicate": "cityIn", "object": "Peru"}\n',
        gzip.compress(b"Lima\tcityIn\tPeru\n"),
        "Lima\tcityIn\tPeru\n".encode("utf-16"),
        TRIPLES,
        '@prefix : <http://example.org/> .\n:Lima a :City ; :cityIn "Peru" .',
    ],
)
def test_facts_are_approved_with_all_that_they_imply(load, content):
    assert load(content).problems == []
    assert learned() == LIMA
    again = load(content)
    assert (again.number, again.verdicts, again.terms) == (None, 0, 0)


def test_resources_keep_their_iris_and_names(load):
    load(TRIPLES, "graph.nt")
    assert set(Term.objects.values_list("id", "name")) == {
        ("http://example.org/Q2868", "Lima"),
        ("http://example.org/Peru", "Peru"),
    }
    assert Term.objects.get(name="Lima").synonyms == ["City of Kings"]


def test_a_conflict_among_triples_names_its_line(load):
    report = load(TRIPLES + "<http://example.org/Peru> <http://example.org/borders> <http://example.org/Peru> .\n")
    assert [problem.partition(", ")[2] for problem in report.problems] == [
        "line 10: This cannot be: borders is irreflexive."
    ]


def test_each_bad_row_is_reported_and_the_rest_are_loaded(load):
    rows = [
        "Lima,cityIn,Peru",
        "Lima,cityIn,Chile",
        "Paris,country,",
        "Oslo,cty,",
        "Bern,cty,",
        "Rome,cityIn,",
        ",city,",
    ]
    report = load("\n".join(["subject,predicate,object", *rows]))
    assert [problem.partition(", ")[2] for problem in report.problems] == [
        "line 3: This contradicts line 2: cityIn is functional.",
        "line 4: This contradicts the seed “Paris is a city”: country and city exclude each other.",
        "line 5: Unknown predicate “cty”, here and 1 more time. Did you mean “city”?",
        "line 7: cityIn is a relation, and needs an object.",
        "line 8: The row has no subject.",
    ]
    assert (report.unknown, report.replaceable, learned()) == (2, True, LIMA)


def test_rows_replace_what_they_contradict_when_asked_and_undo_brings_it_back(load, monkeypatch):
    monkeypatch.setattr(labelling, "VERDICTS_AT_ONCE", 1)
    iterate({"Lima city": 0.9})
    verdicts.record([no("Lima city")])
    before = statuses()
    report = load("Lima,cityIn,Peru\nOslo,city,\n", replace=True)
    assert (report.problems, learned()["Lima city"]) == ([], "approved")
    assert loading.undo(report.number)
    assert statuses() == before


def test_an_ambiguous_name_is_settled_by_its_category_or_reported(load):
    iterate({"Georgia/state place": 0.9, "Georgia/nation country": 0.9, "Georgia/nation place": 0.9})
    report = load("Tbilisi,cityIn,Georgia\nGeorgia,place,\n")
    assert learned()["Tbilisi cityIn Georgia/nation"] == "approved"
    assert len(report.problems) == 1
    assert "line 2: “Georgia” is ambiguous" in report.problems[0]


def test_scored_rows_are_evidence_and_approve_nothing_unless_asked(load):
    table = "subject;predicate;object;confidence\nLima;cityIn;Peru;0,9\nOslo;city;;\n"
    report = load(table)
    snapshot = snapshots.take().snapshot
    assert (learned(), snapshot.reported) == ({}, {claim("Lima cityIn Peru"): 0.9})
    assert {(term.id, term.name) for term in snapshot.terms} == {
        (claim(f"{name} x").subject, name) for name in ("Lima", "Peru")
    }
    assert "line 3: The confidence should be a number" in report.problems[0]
    loading.undo(report.number)
    assert not snapshots.take().snapshot.reported
    load(table, approve=True)
    assert learned() == LIMA


def test_a_missing_score_approves_nothing(load):
    assert "line 1: The confidence" in load('{"subject": "Lima", "predicate": "city", "confidence": null}').problems[0]
    assert learned() == {}


def test_nells_own_rows_are_scores(load):
    def row(entity, relation, value, probability, *best):
        return "\t".join(
            [entity, relation, value, "7", probability, "MBL-Iter%3A7", '"a" "b" ', "", *best, "", "", "%5B%5D"]
        )

    rows = [
        row("concept:city:lima", "generalizations", "concept:city", "0.97", "Lima", ""),
        row("concept:city:lima", "candidate:concept:cityin", "concept:country:peru", "[0.5, 0.75]", "Lima", "Peru"),
    ]
    assert load("\n".join(rows)).problems == []
    assert snapshots.take().snapshot.reported == {claim("Lima city"): 0.97, claim("Lima cityIn Peru"): 0.75}
    load("\n".join(rows), approve=True)
    assert learned() == {"Lima city": "approved", "Lima place": "approved"}
    assert Belief.objects.held().filter(subject="concept:city:lima").count() == 2


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("City,Country\nLima,Peru\nOslo,\n", {}),
        ("name,category\nLima,city\nOslo,city\nPeru,country\n", {}),
        ("Lima,city\nOslo,city\nPeru,country\n", {}),
        ("Lima\nOslo\n", {"category": "city"}),
        ("City\nLima\nOslo\n", {"category": "city"}),
    ],
)
def test_seeds_come_from_a_spreadsheet(load, content, options):
    report = load(content, seeds=True, **options)
    expected = {"Lima city": "seed", "Oslo city": "seed"} | ({} if options else {"Peru country": "seed"})
    assert (report.problems, learned()) == ([], expected)
    assert Seed("city", "Lima") in updates.current().seeds
    loading.undo(report.number)
    assert statuses() == SEEDS


def test_a_seed_that_contradicts_another_is_left_out_or_replaces_it(load):
    assert "line 1: This contradicts the seed" in load("France,city\n", seeds=True).problems[0]
    assert statuses() == SEEDS
    assert load("France,city\n", seeds=True, replace=True).problems == []
    assert statuses() == {"Paris city": "seed", "Paris person": "rejected", "France city": "seed"}


def test_a_graph_can_bring_its_own_predicates(load):
    rows = "Ada,type,poet\nAda,type,person\nAda,bornIn,Paris\nAda,/food/likes,tea\nParis,/food/likes,Ada\n"
    report = load(rows, extend=True)
    assert (report.problems, report.verdicts) == ([], 5)
    ontology = Predicate.objects.all().ontology()
    assert (ontology["bornIn"].domain, ontology["food_likes"].range) == ("person", "thing")
    assert not ontology.exclusive("poet", "person")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ('[{"subject": "Lima", "predicate": "city"}]', "one JSON array"),
        ("subject,predicate,object\n", "holds no facts"),
        ('subject,predicate,object\n"Lima,cityIn,Peru\n', "line 2: a cell starts with a quotation mark"),
        ("a,b,c,d,e\n1,2,3,4,5\n", "A vocabulary has id, name"),
        ("<http://a.org/a> <http://a.org/b> <http://a.org/c> .\n<a b", "not valid RDF.*line 2"),
        (gzip.compress(b"Lima,city\n" * 99)[:-9], "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_changes_nothing(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content)
    assert statuses() == SEEDS
