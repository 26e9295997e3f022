import pytest

from kb.ontology import updates
from tests.knowledge import load
from tests.offering import category, constraint, offer, relation


@pytest.fixture
def api(caller):
    load()
    offer(
        category("river", "Nile", parents=("place",), overlaps=("canal",)),
        relation("capital", "city", "country", ("Lima", "Peru"), functional=True),
        constraint("overlaps", "city", "country"),
    )
    return caller("trainer")


def keys(api):
    return [each["key"] for each in api("get", "/proposals")["items"]]


def test_proposals_come_best_first_in_the_words_of_an_ontology_file(api):
    river, capital, overlap = api("get", "/proposals")["items"]
    assert river.items() >= {"kind": "category", "seeds": ["Nile"], "parents": ["place"], "overlaps": []}.items()
    assert capital.items() >= {"seeds": [["Lima", "Peru"]], "domain": "city", "functional": True}.items()
    assert overlap.items() >= {"constraint": "overlaps", "predicate": "city", "other": "country"}.items()
    assert (
        api("get", "/proposals", kind="relation")["items"] == [capital] == [api("get", f"/proposals/{capital['key']}")]
    )
    assert {each["key"] for each in api("get", "/review")["items"]} == set(keys(api))


def test_accepting_with_changes_rejecting_and_undoing(api):
    river, capital, overlap = keys(api)
    api("post", f"/proposals/{river}/accept", {"name": "stream"})
    api("post", f"/proposals/{capital}/accept", {"seeds": [["Oslo", "Norway"]], "functional": False})
    batch = api("post", f"/proposals/{overlap}/reject")["batch"]
    ontology, seeds = updates.current()
    assert {("stream", "Nile", "", True), ("capital", "Oslo", "Norway", True)} <= set(seeds)
    assert not ontology["capital"].functional
    assert (keys(api), len(api("get", "/proposals", status="accepted")["items"])) == ([], 2)
    api("delete", f"/verdicts/{batch}")
    api("post", f"/proposals/{overlap}/accept", {})
    assert not updates.current().ontology.exclusive("city", "country")


@pytest.mark.parametrize(
    "changes", [{"name": "city"}, {"phrase": "x"}, {"seeds": [["a", "b"]]}, {"parents": ["nothing"]}, {"colour": 1}]
)
def test_a_wrong_change_is_refused_and_nothing_is_added(api, changes):
    before = keys(api)
    api("post", f"/proposals/{before[0]}/accept", changes, expect=400)
    assert keys(api) == before
