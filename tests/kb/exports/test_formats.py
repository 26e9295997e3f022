"""Each format is read by a library that knows nothing of NELL, and those that `nell import` reads go back in."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, unquote

import networkx
import pandas
import pytest
import rdflib
from django.core.management import call_command
from django.db import connection

from kb import exports, feedback, verdicts
from kb.exports import frames
from kb.exports.cells import unescape
from kb.imports import loading
from kb.learning import snapshots
from kb.models import HELD, Belief, Concept, Document, Shard
from kb.ontology.definition import tidy
from kb.store import corpus_store
from learners.corpus import document
from learners.corpus.document import Span
from learners.errors import InputError
from learners.outcome import Evidence, Inference
from tests import knowledge
from tests.knowledge import claim, iterate, no, yes

AWKWARD = {
    "Lima": '"Weird" \\ O\'Neil, <b>&amp;',
    "Peru": "tab\there",
    "Oslo": "two\nlines\r\nand\u2028more",
    "Bern": "東京 القاهرة 🏔",
    "Rome": "=1+1",
    "Chile": "'-NA",
}
SOURCE = document.Document("It is old. Lima is in\nPeru.", "=Lima", url="https://example.org/lima")


@pytest.fixture
def learned(db):
    knowledge.load()
    shard = Shard.objects.create(name=corpus_store().write([SOURCE]).name)
    Document.objects.create(key=SOURCE.key, shard=shard, words=7)
    evidence = (
        Evidence(SOURCE.key, Span(11, 27), Span(11, 15), Span(22, 26), "patterns", "_ is in _"),
        Evidence(SOURCE.key, Span(-7, -2), Span(-6, -2), None, "titles"),
    )
    chances = {
        "Lima cityIn Peru": 0.95,
        "Oslo city": 0.9,
        "Bern city": 0.4,
        "Rome city": 0.85,
        "Peru borders Chile": 0.9,
    }
    iterate(chances | {"Bern person": 0.3}, evidence=evidence, inference=Inference("a rule", (claim("Paris city"),)))
    verdicts.record([yes("Oslo city"), no("Bern person")])
    for plain, awkward in AWKWARD.items():
        Concept.objects.filter(name=plain).update(name=awkward)


def export(format, *statuses, **options):
    return b"".join(exports.export(format, statuses, **options))


def stored():
    return {
        (
            each.subject.name,
            each.predicate.name,
            each.object.name if each.object else "",
            each.confidence,
            each.status,
            *each.claim[1:],
        )
        for each in Belief.objects.current().named()
    }


def from_frame(frame, clean=str):
    columns = frame.iloc[:, :7].astype(object).fillna("").itertuples(index=False)
    return {(clean(s), p, clean(o), float(c), status, *ids) for s, p, o, c, status, *ids in columns}


def from_delimited(separator):
    def read(data):
        return from_frame(pandas.read_csv(io.BytesIO(data), sep=separator, dtype=str, keep_default_na=False), unescape)

    return read


def from_rdf(syntax):
    query = """SELECT * { ?belief rdf:subject ?s ; rdf:predicate ?p ; rdf:object ?o ;
        <urn:nell:schema:status> ?status ; <urn:nell:schema:confidence> ?confidence .
        ?s rdfs:label ?subject . ?o rdfs:label ?object }"""

    def read(data):
        graph, found = rdflib.Graph().parse(data=data, format=syntax), set()
        for row in graph.query(query):
            assert ((row.s, row.p, row.o) in graph) == (str(row.status) in HELD)
            s, p, o = (unquote(each.rpartition(":")[2]) for each in (row.s, row.p, row.o))
            predicate, object, id = (o, "", "") if row.p == rdflib.RDF.type else (p, str(row.object), o)
            found.add((str(row.subject), predicate, object, float(row.confidence), str(row.status), s, id))
        return found

    return read


def from_graphml(data):
    graph = networkx.read_graphml(io.BytesIO(data), force_multigraph=True)
    names = {id: node["name"] if node["kind"] == "concept" else "" for id, node in graph.nodes(data=True)}
    return {
        (names[s], edge["predicate"], names[o], edge["confidence"], edge["status"], s, o if names[o] else "")
        for s, o, edge in graph.edges(data=True)
    }


def from_nell(data):
    frame, found = pandas.read_csv(io.BytesIO(data), sep="\t", keep_default_na=False), set()
    assert {len(line.split("\t")) for line in data.decode().splitlines()} == {13}
    spellings = {name.lower(): name for _, name, *_ in stored()}
    for row in frame.itertuples(index=False):
        source = dict(parse_qsl(row.Source))
        assert row.Relation.startswith("candidate:") == (source["status"] not in HELD)
        predicate = spellings[
            (row.Value if row.Relation.endswith("generalizations") else row.Relation).rpartition(":")[2]
        ]
        subject, object = source.get("subject", unescape(row[8])), source.get("object", unescape(row[9]))
        found.add(
            (
                subject,
                predicate,
                object,
                row.Probability,
                source["status"],
                source["subject_id"],
                source.get("object_id", ""),
            )
        )
    return found


READERS = {
    "tsv": from_delimited("\t"),
    "csv": from_delimited(","),
    "jsonl": lambda data: from_frame(pandas.read_json(io.BytesIO(data), lines=True, dtype=False, precise_float=True)),
    "parquet": lambda data: from_frame(pandas.read_parquet(io.BytesIO(data))),
    "nt": from_rdf("nt"),
    "ttl": from_rdf("turtle"),
    "graphml": from_graphml,
    "nell": from_nell,
}


@pytest.mark.parametrize("format", exports.FORMATS)
def test_another_library_reads_the_same_beliefs(learned, format):
    assert READERS[format](export(format, "all")) == stored()
    assert READERS[format](export(format)) == {row for row in stored() if row[4] in HELD}


@pytest.mark.parametrize("format", exports.FORMATS)
def test_an_empty_export_is_still_a_file_of_its_format(db, format):
    assert READERS[format](export(format)) == set()


@pytest.mark.parametrize("format", ["tsv", "csv", "jsonl", "nell", "nt", "ttl"])
def test_an_import_keeps_peoples_statuses_and_takes_the_rest_as_scores(learned, format, tmp_path):
    before = {(tidy(s), p, tidy(o), *rest) for s, p, o, *rest in stored()}
    (path := tmp_path / "beliefs").write_bytes(export(format, "all"))
    connection.check_constraints()  # PostgreSQL empties no table that has checks pending.
    call_command("flush", interactive=False)
    knowledge.load(
        "".join(line for line in knowledge.ONTOLOGY.splitlines(True) if "seeds" not in line and "negat" not in line)
    )

    assert loading.load(path).problems == []
    assert stored() == {row for row in before if row[4] not in ("believed", "candidate")}
    snapshot = snapshots.take().snapshot
    names = {"": ""} | {term.id: term.name for term in snapshot.terms}
    scored = {(p, frozenset({names[s], names[o]}), score) for (p, s, o), score in snapshot.reported.items()}
    assert scored == {
        (p, frozenset({s, o}), c) for s, p, o, c, status, *_ in before if status in ("believed", "candidate")
    }

    loading.load(path, loading.Options(approve=True))
    approved = {row[:3] for row in stored() if row[4] == "approved"}
    assert approved >= {row[:3] for row in before if row[4] == "believed"}
    assert not approved & {row[:3] for row in before if row[4] == "candidate"}


def test_the_csv_shows_the_best_sentence_and_its_verdicts_come_back(learned):
    header, row = csv.reader(io.StringIO(export("csv", "believed", predicates=["cityIn"]).decode("utf-8-sig")))
    cells = dict(zip(header, row, strict=True))
    assert (cells["sentence"], cells["document"], cells["url"]) == ("Lima is in Peru.", "'=Lima", SOURCE.url)
    saved = io.StringIO()
    csv.writer(saved).writerows([header, (cells | {"verdict": "no"}).values()])
    assert feedback.apply(saved.getvalue().encode(), "beliefs.csv").problems == []
    assert Belief.objects.current().of(claim("Lima cityIn Peru")).get().status == "rejected"


def test_json_lines_have_all_the_evidence(learned):
    belief = json.loads(export("jsonl", "believed", predicates=["cityIn"]))
    assert [each["text"][slice(*each["subject_at"])] for each in belief["evidence"]] == ["Lima", "Lima"]
    assert (belief["rule"], belief["premises"][0]["predicate"], belief["scores"]) == (
        "a rule",
        "city",
        {"patterns": 0.95},
    )


def test_sentences_survive_the_rewriting_of_their_shard(learned):
    corpus_store().write([SOURCE, document.Document("Another.")])
    corpus_store().delete(Shard.objects.get().name)
    assert b"Lima is in Peru." in export("csv")


def test_filters_narrow_an_export(learned):
    def predicates(*statuses, **filters):
        return sorted(row[1] for row in READERS["tsv"](export("tsv", *statuses, filters=exports.Filters(**filters))))

    assert predicates(concept=claim("Peru x").subject) == ["borders", "cityIn"]
    assert predicates("all", min_confidence=0.1, max_confidence=0.86) == ["city", "city"]
    assert predicates("believed", iteration=2) == []
    with pytest.raises(InputError, match="no concept"):
        predicates(concept="nobody")


@pytest.mark.parametrize("format", ["tsv", "nt", "graphml"])
def test_an_export_is_of_one_moment_and_holds_up_no_writer(transactional_db, learned, format, monkeypatch):
    monkeypatch.setattr(frames, "ROWS_AT_ONCE", 1)
    monkeypatch.setattr(frames, "CHUNK_BYTES", 1)
    before, chunks = stored(), exports.export(format, ["all"])
    start = next(chunks)

    def change():
        iterate({"Quito city": 0.9})
        connection.close()

    with ThreadPoolExecutor() as pool:
        pool.submit(change).result(timeout=20)
    assert READERS[format](start + b"".join(chunks)) == before != stored()
