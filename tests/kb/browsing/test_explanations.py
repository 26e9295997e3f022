import pytest

from kb.browsing.explanations import belief_of, explain
from learners.snapshot import Claim
from tests import atlas
from tests.knowledge import claim


@pytest.fixture(autouse=True)
def knowledge(db):
    atlas.furnish()


def why(words):
    return explain(belief_of(claim(words)))


def test_an_inferred_belief_gives_its_rule_in_words_and_its_premises():
    found = why("Rohan cityIn Chile")
    assert found.rule == f"If X {atlas.MARKUP} Z and Z borders Y, then X {atlas.MARKUP} Y"
    assert [premise.predicate.name for premise in found.premises] == ["cityIn", "borders"]
    assert not found.why_not


def test_a_candidate_names_its_obstacle_and_its_rival():
    found = why("Monaco city")
    assert "does not allow" in found.why_not
    assert [rival.sentence for rival in found.rivals] == ["Monaco is a country"]
    assert found.exclusion[1:3] == ("city", "country")
    assert "not strong enough" in why("Quito city").why_not


def test_a_claim_that_was_never_a_candidate_is_explained_too():
    found = why("Lima cityIn Chile")
    assert "cityIn is functional" in found.why_not
    assert [rival.object.name for rival in found.rivals] == ["Peru"]
    assert why("Quito person").rivals == []


def test_a_claim_is_found_through_a_merge_and_either_way_round():
    assert belief_of(claim("Cuzco city")).subject.name == "Cusco"
    assert belief_of(claim("Peru borders Chile")) == belief_of(claim("Chile borders Peru"))
    assert belief_of(Claim("city", "nobody")) is None
    assert belief_of(claim("Lima cityIn")) is None
