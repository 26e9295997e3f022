from dataclasses import replace

import pytest

from kb.browsing import lists
from kb.learning import snapshots
from kb.models import Predicate
from tests.knowledge import iterate, load, outcome, publish_outcome

pytestmark = pytest.mark.django_db

TOWNS = {f"Town{n}": 0.8 + n % 3 / 20 for n in range(11)}


def names(predicate, **filters):
    found, after = [], None
    while True:
        page = lists.of_predicate(Predicate.objects.get(name=predicate), after=after, **filters)
        found += [belief.subject.name for belief in page.beliefs]
        if not (after := page.next):
            return found


@pytest.fixture(autouse=True)
def knowledge(db, monkeypatch):
    monkeypatch.setattr(lists, "PAGE", 2)
    load()
    old = {f"{name} city": probability for name, probability in TOWNS.items()}
    iterate(old)
    iterate(old | {"Évora city": 0.81, "Evian city": 0.5, "Town1 cityIn Évoland": 0.9, "Town2 country": 0.1})


def test_pages_cover_the_list_once_and_in_order_despite_ties():
    surest = names("city", status="believed")
    assert sorted(surest) == sorted([*TOWNS, "Évora"])
    assert surest == sorted(surest, key=lambda name: -TOWNS.get(name, 0.81))
    assert names("city", status="believed", sort="doubtful") == surest[::-1]
    newest = names("city", sort="newest")
    assert (newest[0], len(newest)) == ("Évora", 12)


def test_the_filter_ignores_case_and_accents_and_looks_at_both_names():
    assert names("city", typed="EV") == ["Évora"]
    assert names("city", typed="év", status="candidate") == ["Evian"]
    assert names("cityIn", typed="evo") == ["Town1"]


@pytest.mark.parametrize("sort", lists.SORTS)
def test_matches_of_either_name_come_once_each_in_the_lists_order(sort):
    pairs = ["Town1 Évoland", "Oslo Tonga", "Town2 Togo", "Lima Togo", "Town3 Peru"]
    iterate({" cityIn ".join(pair.split()): 0.8 + n % 3 / 20 for n, pair in enumerate(pairs)})
    assert names("cityIn", sort=sort, typed="to") == [each for each in names("cityIn", sort=sort) if each != "Paris"]


def test_the_filter_finds_synonyms_and_follows_a_change_of_name():
    inputs = snapshots.take()
    found = outcome(inputs, {"Évora city": 0.81, "Town1 cityIn Évoland": 0.9})
    renamed = {"Évora": "Ebora", "Évoland": "Lusitania"}
    concepts = tuple(each._replace(name=renamed.get(each.name, each.name)) for each in found.concepts)
    publish_outcome(inputs, replace(found, concepts=concepts))
    assert names("city", typed="ebo") == names("city", typed="evo") == ["Ebora"]
    assert names("cityIn", typed="lus") == names("cityIn", typed="evol") == ["Town1"]


def test_lately_is_the_latest_beliefs_with_the_surest_first(monkeypatch):
    monkeypatch.setattr(lists, "LATELY_POOL", 2)
    assert [belief.sentence for belief in lists.lately(5)] == ["Town1 city in Évoland", "Évora is a city"]
