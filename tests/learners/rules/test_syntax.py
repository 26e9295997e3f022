import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learners.rules.syntax import LONGEST_PATH, PathRule, Step, Trait, TraitRule, parse_rule

names = st.text(min_size=1) | st.sampled_from(["x", "_", "true", "a <- b", "#1", 'say "hi"', "f(x,y), g"])
steps = st.builds(Step, names, st.booleans())
traits = st.builds(Trait, steps, st.none() | names) | st.builds(
    Trait, st.builds(Step, names, st.just(False)), st.just("")
)
paths = st.builds(PathRule, names, st.lists(steps, max_size=LONGEST_PATH).map(tuple))


@settings(derandomize=True, deadline=None)
@given(paths | st.builds(TraitRule, traits, st.none() | traits))
def test_a_rule_is_one_line_that_reads_back_whatever_its_names(rule):
    assert parse_rule(str(rule)) == rule
    assert not set(str(rule)) & set("\t\r\n")


def test_an_inverse_step_swaps_its_variables():
    rule = PathRule("sibling", (Step("mother"), Step("mother", backward=True)))
    assert str(rule) == "sibling(x,y) <- mother(x,z), mother(y,z)"
    assert parse_rule("sibling( x, y ) <- mother(x, a),mother(y, a)") == rule


@pytest.mark.parametrize(
    "text",
    ["a(x,y)", "a(x,y) <- ", "a(x,y) <- b(x,z)", "a(x,y) <- b(x,z), c(w,y)", 'a(x,"k) <- b(x,_)', "true <- b(x,_)"],
)
def test_what_is_no_rule_is_refused(text):
    with pytest.raises(ValueError, match=r"."):
        parse_rule(text)
