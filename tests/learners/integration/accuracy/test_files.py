import gzip

import pytest

from benchmarks.planted import Shape, plant
from learners.errors import InputError
from learners.integration.accuracy import Method
from learners.integration.accuracy.files import estimate_files, write_probabilities

TASK = plant(Shape(tasks=1, rows=400, readers=4, silence=0.1))[0]


def table(words=("", "1", "0"), separator=",", header="a b c d", first=None):
    rows = [[*([first(at)] if first else []), *(words[s] for s in row)] for at, row in enumerate(TASK.votes.signs)]
    return "\n".join(map(separator.join, [header.split(" "), *rows]))


@pytest.fixture
def save(tmp_path):
    def save(content, name="votes.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(tmp_path / name)

    return save


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(table().encode()),
        table(("NA", "TRUE", "FALSE"), "\t").encode("utf-16"),
        table(("", "1,0", "0,0"), ";"),
        "Votes in March\n\n" + table((" ", "Yes", "no")).replace("\n", "\r\n"),
        table(("", "1.0", "0.0"), header=" a b c d", first=str),
        table(("nan", "1.000e+00", "0.000e+00")),
        table(header="phrase a b c d", first="thing {}".format),
    ],
    ids=["gzip", "from R", "decimal commas", "typed", "from pandas", "from numpy", "named rows"],
)
def test_a_file_as_people_save_it_gives_the_same_rates(save, content):
    (clean,), (saved,) = estimate_files([save(table())]), estimate_files([save(content, "other")])
    assert saved.errors() == clean.errors()
    assert list(clean.errors().values()) == pytest.approx(TASK.errors(), abs=0.05)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a,b,c\n1,0,1\n1,maybe,0", {}, 'line 3: "maybe" under "b" is not a vote'),
        ("a,b,c\n1,-1,1", {}, '"-1" under "b"'),
        ("a,b,c\n0.9,1,1\n0.2,0,0", {}, '"0.9" under "a"'),
        ("1,0\n1,1\n0,0", {}, "no header"),
        ("a,b,c\n", {}, "no rows"),
        (table(), {"labels": "truth"}, '"truth" names no column'),
        (table(), {"families": ["a,z"]}, '"z" names no voter'),
        (table(), {"exclusive": ["votes,city"]}, '"city" names no file'),
        (table(), {"exclusive": ["votes"]}, "two or more"),
        (table(), {"subsets": ["votes"]}, "a part and then its whole"),
        (table(), {"chosen": True, "method": Method.BAYESIAN}, "Only the default"),
    ],
    ids=range(11),
)
def test_a_mistake_is_named(save, content, options, message):
    with pytest.raises(InputError, match=message):
        estimate_files([save(content)], **options)


def test_a_column_of_labels_is_the_truth_and_not_a_voter(save):
    file = save(table(header="Gold a b c d", first=lambda at: str(int(TASK.truth[at] > 0))))
    (report,) = estimate_files([file], labels="gold")
    assert report.errors() == pytest.approx(dict(zip("abcd", TASK.errors(), strict=True)))


def test_probabilities_never_overwrite_the_votes(save, tmp_path):
    reports = estimate_files([save(table())])
    with pytest.raises(InputError, match="holds votes"):
        write_probabilities(reports, tmp_path / "votes.csv")
    assert (tmp_path / "votes.csv").read_text() == table()
