import csv
import io
import random

import pytest

from learners.errors import InputError
from learners.rules.files import mine, predict

PEOPLE, HELD = 300, range(0, 300, 10)


def all_facts():
    facts = [(f"team {i}", "team plays", f"sport {i % 7}") for i in range(100)]
    for i in range(PEOPLE):
        facts += [(f"p{i}", "playsFor", f"team {i % 100}"), (f"p{i}", "playsSport", f"sport {i % 100 % 7}")]
        facts += [(f"p{i}", "bornIn", f"town {i % 11}"), (f"p{i}", "speaks", f'"tongue" {i % 11 % 4}')]
    return facts


def write(path, rows, separator="\t"):
    path.write_text("".join(separator.join(row) + "\n" for row in rows), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    folder, held = tmp_path_factory.mktemp("rules"), {f"p{i}" for i in HELD}
    facts = [fact for fact in all_facts() if fact[0] not in held or fact[1] in ("playsFor", "bornIn")]
    mine(write(folder / "facts.tsv", facts), folder / "rules.tsv")
    return folder


@pytest.fixture
def ask(mined, tmp_path):
    def answers(*queries, rules=None, explain=False):
        out, file = io.StringIO(), mined / "rules.tsv"
        if rules is not None:
            (file := tmp_path / "edited.tsv").write_text(rules, encoding="utf-8")
        predict(mined / "facts.tsv", file, write(tmp_path / "queries.tsv", queries), out, explain)
        return [line.split("\t") for line in out.getvalue().splitlines()]

    return answers


def test_missing_objects_come_first(ask):
    lines = ask(*((f"p{i}", relation, "?") for i in HELD for relation in ("playsSport", "speaks")))
    first = {(subject, relation): answer for subject, relation, _, answer, _ in reversed(lines)}
    assert len(first) == 2 * len(HELD)
    assert {(*query, answer) for query, answer in first.items()} <= set(all_facts())


def test_missing_subjects_come_first_and_known_ones_never(ask):
    missing = {f"p{i}" for i in HELD if i % 100 % 7 == 3}
    answers = [line[3] for line in ask(("?", "playsSport", "sport 3"))]
    assert set(answers[: len(missing)]) == missing
    assert "p3" not in answers


def test_every_answer_names_a_rule_of_the_file(ask, mined):
    lines = ask(("p0", "playsSport", "?"), ("?", "speaks", '"tongue" 1'), ("nobody", "speaks", "?"), explain=True)
    rules = {line.split("\t")[2] for line in (mined / "rules.tsv").read_text().splitlines() if line[0] != "#"}
    assert {line[0] for line in lines} == {"p0", "?", "nobody"}
    assert {line[5] for line in lines} <= rules
    assert 'playsSport(x,y) <- playsFor(x,z), "team plays"(z,y)' in rules


def test_only_the_rules_in_the_file_give_answers(ask):
    assert ask(("p0", "playsSport", "?"), rules="") == []
    typed = (
        '0.9\t0\tplaysSport(x,y) <- bornIn(x,y)\n0.9\t0\tgone(x,y) <- bornIn(x,y)\r\n0.5\t2\tspeaks(x,"gone") <- true'
    )
    assert ask(("p0", "playsSport", "?"), rules=typed) == [["p0", "playsSport", "?", "town 0", "1"]]


def test_a_query_gets_the_same_answers_alone(ask):
    queries = [("nobody", "speaks", "?"), ("?", "bornIn", "town 1"), *((f"p{i}", "speaks", "?") for i in range(9))]
    assert sorted(ask(*queries)) == sorted(line for query in queries for line in ask(query))


def test_order_repeats_and_separator_do_not_change_the_rules(mined, tmp_path):
    rows = [line.split("\t") for line in (mined / "facts.tsv").read_text().splitlines()]
    rows += rows[:50]
    random.Random(0).shuffle(rows)
    quoted = [['"' + cell.replace('"', '""') + '"' for cell in row] for row in rows]
    mine(write(tmp_path / "facts.csv", [("Head", "Predicate", "Tail"), *quoted], ";"), tmp_path / "rules.tsv")
    assert (tmp_path / "rules.tsv").read_text() == (mined / "rules.tsv").read_text()


@pytest.mark.parametrize("facts", [[("a", "r", "b")], [("a", "r", "a")], [("a", "r", "b"), ("b", "s", "c")]])
def test_a_few_facts_give_no_rules_and_no_answers(facts, tmp_path):
    file, out = write(tmp_path / "facts.tsv", facts), io.StringIO()
    assert mine(file, tmp_path / "rules") == (len(facts), 0, 0)
    queries = write(tmp_path / "queries.tsv", [("a", "r", "?"), ("?", "r", "z"), ("a", "t", "?")])
    assert predict(file, tmp_path / "rules", queries, out) == ["z", "t"]
    assert out.getvalue() == ""


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a(x,y) <- b(x,y)", "expected a confidence"),
        ("high\t3\ta(x,y) <- b(x,y)", 'not "high"'),
        ("93\t3\ta(x,y) <- b(x,y)", "between 0 and 1"),
        ("0.9\t3\ta(x,y) <- b(x,z)", "two ends"),
        ("0.9\t3\tspeaks(x,y) <- bornIn(x,y)\ty\tweight=1", "no weight called weight"),
        ("0.9\t3\tspeaks(x,y) <- bornIn(x,y)\tz", "finds x or y"),
    ],
)
def test_a_bad_rule_is_reported_by_its_line(ask, line, cause):
    with pytest.raises(InputError, match=f"edited.tsv, line 2: .*{cause}"):
        ask(("p0", "speaks", "?"), rules=f"# mine\n{line}\n")


@pytest.mark.parametrize("query", [("p0", "speaks", "p1"), ("?", "speaks", "?"), ("p0", "", "?")])
def test_a_bad_query_is_reported_by_its_line(ask, query):
    with pytest.raises(InputError, match=r"queries.tsv, line 2"):
        ask(("p0", "speaks", "?"), query)


def test_mining_never_overwrites_the_facts(mined):
    with pytest.raises(InputError, match="overwrite"):
        mine(mined / "facts.tsv", mined / "facts.tsv")


def test_a_rule_file_saved_by_a_spreadsheet_gives_the_same_answers(ask, mined):
    saved = io.StringIO()
    rows = [line.split("\t") for line in (mined / "rules.tsv").read_text().splitlines()]
    csv.writer(saved, delimiter="\t", lineterminator="\r").writerows(row + [""] * (5 - len(row)) for row in rows)
    assert ask(("p0", "speaks", "?"), rules=saved.getvalue()) == ask(("p0", "speaks", "?"))
