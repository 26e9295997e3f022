import csv
import io
import random
from dataclasses import replace

from kb import concepts, exports
from kb.imports import loading
from kb.learning import snapshots
from kb.models import Belief
from learners.outcome import Concept
from learners.snapshot import Referent, Term
from tests.knowledge import learned, outcome, publish_outcome

VOCABULARY = """\
ID,Preferred name,Synonyms,Type
Q2868,Lima,"City of Kings|Lima, Peru",city
007,Peru,,country
X1,Atlantis,,
"""


def exported(*statuses):
    rows = csv.DictReader(io.StringIO(b"".join(exports.export("tsv", statuses)).decode()), delimiter="\t")
    return {(row["subject_id"], row["predicate"], row["object_id"]) for row in rows}


def test_terms_keep_their_ids_in_exports_and_reach_the_learners(load):
    report = load(VOCABULARY)
    assert (report.terms, report.verdicts, report.problems) == (3, 2, [])
    assert {("Q2868", "city", ""), ("007", "country", "")} <= exported()
    snapshot = snapshots.take().snapshot
    assert Term("Q2868", "Lima", ("City of Kings", "Lima, Peru")) in snapshot.terms


def test_a_terms_categories_reach_the_learners_once_a_relation_names_it(load):
    def labelled():
        return {label.subject for label in snapshots.take().snapshot.labels if not label.object}

    load(VOCABULARY)
    assert Referent("Lima", "Q2868") not in labelled()
    load("Q2868,cityIn,007\n")
    assert Referent("Lima", "Q2868") in labelled()


def test_later_facts_find_a_term_by_id_name_or_synonym(load):
    load(VOCABULARY)
    for subject in ("Q2868", "Lima", "City of Kings"):
        assert load(f"{subject},cityIn,007\n").problems == []
    assert {row for row in exported("approved") if row[2]} == {("Q2868", "cityIn", "007")}


def test_letter_case_tells_names_apart(load):
    load("id,name,category\nD1,ALL,city\n")
    assert load("all,person\n").problems == []
    assert learned() == {"ALL city": "approved", "ALL place": "approved", "all person": "approved"}


def test_conflicts_are_reported_by_row(load):
    rows = ["A,Lima,Kings,city", "A,Oslo,,city", "B,Paris,,country", "C,Peru,Kings,country|person", "D,,,city"]
    report = load("\n".join(["id,name,synonyms,category", *rows]))
    assert [problem.partition(", ")[2][:48] for problem in report.problems] == [
        "line 3: The id “A” is already “Lima”, on line 2.",
        "line 4: This contradicts the seed “Paris is a ci",
        "line 5: This contradicts line 5: person and coun",
        "line 6: The row has no name.",
    ]
    assert "line 5: “Kings” also names “A”" in report.notes[0]
    assert not any(term.synonyms for term in snapshots.take().snapshot.terms)


def test_commas_do_not_split_synonyms_and_the_report_says_so(load):
    report = load('id,name,synonyms\nD1,AML,"Leukemia, Acute"\n')
    assert snapshots.take().snapshot.terms == (Term("D1", "AML", ("Leukemia, Acute",)),)
    assert "Put | or ; between them" in report.notes[0]


def test_long_ids_of_any_script_fit_and_a_longer_one_is_refused(load):
    chance = random.Random(0)
    first, second = ("".join(chr(chance.randrange(0x4E00, 0x9FFF)) for _ in range(333)) for _ in range(2))
    report = load(f"subject,subject_id,predicate,object,object_id\nA,{first},cityIn,B,{second}\nC,{first}ab,city,,\n")
    assert (first, "cityIn", second) in exported()
    assert "line 3: An id is longer than 1,000 bytes" in report.problems[0]


def test_a_new_edition_renames_a_term_and_undoing_the_first_removes_it(load):
    first = load(VOCABULARY)
    assert load("id,name\nQ2868,Lima City\n").terms == 1
    assert Belief.objects.held().filter(subject="Q2868", subject__name="Lima City").count() == 2
    loading.undo(first.number)
    assert (learned(), snapshots.take().snapshot.terms) == ({}, ())


def test_iterations_forget_neither_a_term_nor_its_synonyms(load):
    load("id,name,synonyms\nX1,Atlantis,Lost City\n")
    inputs = snapshots.take()
    found = outcome(inputs, {})
    publish_outcome(inputs, found)
    publish_outcome(inputs, replace(found, concepts=(*found.concepts, Concept("X1", "Atlantis", mentions=3))))
    assert concepts.by_name(["Lost City"]) == {"Lost City": ["X1"]}
