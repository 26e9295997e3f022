import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb import exports, feedback
from kb.exports.cells import escape, unescape
from learners.errors import InputError
from learners.snapshot import concept_id
from tests.knowledge import iterate, learned, load


@pytest.fixture
def knowledge(db):
    load()
    iterate({"Lima city": 0.9, "=1+1 city": 0.85, 'A"B city': 0.5, "Troy/old city": 0.9, "Troy/new city": 0.9})


def apply(text, **options):
    return feedback.apply(text.encode(), "verdicts.csv", **options)


def exported(*statuses):
    return list(csv.DictReader(io.StringIO(b"".join(exports.export("tsv", statuses)).decode()), delimiter="\t"))


@given(st.text("'=+-@\ta "))
def test_escaping_is_reversible_and_leaves_no_formula(cell):
    assert unescape(escape(cell)) == cell
    assert not escape(cell).startswith(tuple("=+-@\t"))


def test_the_export_has_what_is_held_and_all_adds_the_rest(knowledge):
    rows = exported()
    assert list(rows[0]) == ["subject", "predicate", "object", "confidence", "status", "subject_id", "object_id"]
    assert [row["subject"] for row in rows if row["predicate"] == "city"][::4] == ["Paris", "'=1+1"]
    others = {(row["subject"], row["status"]) for row in exported("all") if row not in rows}
    assert others == {('A"B', "candidate"), ("Paris", "rejected")}


def test_an_export_with_verdicts_filled_in_reads_back(knowledge):
    lines = b"".join(exports.export("tsv", ["all"])).decode().splitlines()
    answers = ["verdict", *("" if "\tseed\t" in line else "no" for line in lines[1:])]
    report = apply("\n".join(map("\t".join, zip(lines, answers, strict=True))))
    assert (len(report.recorded), report.repeated, report.problems, report.new_names) == (5, 1, [], [])
    assert set(learned().values()) == {"rejected"}


@pytest.mark.parametrize(
    "text",
    [
        "subject\tpredicate\tobject\tverdict\nLima\tcity\t\tno\n",
        "My verdicts\r\n\r\nVerdict;Subject;Predicate\r\nNO;lima;City\r\n",
        "Lima,city,,no\n",
        f"subject,predicate,object,verdict\n{concept_id('Lima')},city,,no\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_typed(knowledge, text):
    apply(text)
    assert learned()["Lima city"] == "rejected"


def test_each_bad_row_is_reported_and_the_rest_are_applied(knowledge):
    rows = [
        "Troy,city,,no",
        "Lima,cty,,no",
        "Lima,city,,perhaps",
        "Paris,city,,no",
        "Lima,cityIn,,yes",
        "Oslo,city,,yes",
    ]
    report = apply("\n".join(["subject,predicate,object,verdict", *rows]))
    causes = ["ambiguous", "Did you mean “city”", "yes or no", "contradicts the seed", "needs an object"]
    for line, (problem, cause) in enumerate(zip(report.problems, causes, strict=True), 2):
        assert f"line {line}:" in problem
        assert cause in problem
    assert report.replaceable
    assert report.new_names == ["Oslo"]
    assert learned()["Oslo city"] == "approved"


def test_a_table_without_verdicts_is_refused(knowledge):
    with pytest.raises(InputError, match="no column called verdict"):
        apply("subject,predicate,object,status\nLima,city,,believed\n")
