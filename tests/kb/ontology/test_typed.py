import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.ontology import typed
from kb.ontology.definition import Seed, tidy
from learners.errors import InputError


@pytest.mark.parametrize(
    "text",
    [
        "Lima\nNew York\nOslo",
        "Lima\r\n\r\n  New   York \r\nOslo\r\nLima\r\n",
        "Lima, New York, Oslo",
        "Lima,\nNew York,\nOslo",
        "Lima; New York\nOslo",
        "Lima\tNew York\tOslo\t\t",
        "- Lima\n• New York\n3. Oslo",
        "[Lima, New York, Oslo]",
        '"Lima", "New York"\n“Oslo”',
    ],
)
def test_names_read_the_same_however_they_are_typed(text):
    assert typed.read(text, pairs=False) == [("Lima", ""), ("New York", ""), ("Oslo", "")]


@pytest.mark.parametrize("line", ["Lima; Peru", "Lima,Peru", "Lima\tPeru", "Lima | Peru", "- [Lima, Peru]"])
def test_so_do_pairs(line):
    assert typed.read(line, pairs=True) == [("Lima", "Peru")]


def test_what_is_ambiguous_is_asked_about():
    with pytest.raises(InputError, match="one name or two"):
        typed.read("Washington, D.C.", pairs=False)
    with pytest.raises(InputError, match="not a pair"):
        typed.read("Washington, D.C., United States", pairs=True)
    assert typed.read("Washington, D.C.; United States", pairs=True) == [("Washington, D.C.", "United States")]


NAMES = st.text('ab1 ,;|"“”[]-.', min_size=1, max_size=8).map(tidy).filter(bool)


@settings(max_examples=300, derandomize=True)
@given(NAMES, st.just("") | NAMES)
def test_a_stored_seed_comes_back_unchanged(subject, object):
    assert typed.read(typed.write([Seed("p", subject, object)]), bool(object)) == [(subject, object)]
