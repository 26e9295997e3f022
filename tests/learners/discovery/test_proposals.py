"""Proposals from an invented world, whose ontology has had something taken out."""

import json
from dataclasses import replace
from itertools import pairwise

import pytest

from learners.discovery.proposal import Constraint, Property
from learners.discovery.propose import propose
from learners.ontology import Ontology
from learners.snapshot import Claim
from tests.minds import Mind, label, snapshot_of
from tests.world import World

WORLD = World.invent()
CITIES, COUNTRIES, PAINTERS = list(WORLD.cities), WORLD.countries, WORLD.painters
CAPITALS = dict(list(WORLD.cities.items())[: len(COUNTRIES)])
NEIGHBOURS = list(pairwise(COUNTRIES))
BIRTHS = dict(zip(PAINTERS, CITIES[7:], strict=False))
MORE = [
    *(f"{city} is the capital of {country}." for city, country in CAPITALS.items()),
    *(f"{country}'s capital, {city}, is old." for city, country in CAPITALS.items()),
    *(f"{first} borders {second}." for first, second in NEIGHBOURS),
    *(f"{second} is bordered by {first}." for first, second in NEIGHBOURS[::3]),
    *(f"{second} borders {first}." for first, second in NEIGHBOURS[::2]),
    *(f"{painter} was born in {city}." for painter, city in BIRTHS.items()),
    *(f"{city} is the birthplace of {painter}." for painter, city in list(BIRTHS.items())[:20]),
    *(f"{city} is located in {country}." for city, country in WORLD.cities.items()),
    *(f"{painter} never visited {country}." for painter, country in zip(PAINTERS, COUNTRIES, strict=True)),
    *(f"They talked of {painter}, {country} and more." for painter, country in zip(PAINTERS, COUNTRIES, strict=True)),
    *(f"{painter} was a poet." for painter in PAINTERS[:12]),
]


@pytest.fixture(scope="module")
def mind(tmp_path_factory):
    return Mind(tmp_path_factory.mktemp("store"), [*WORLD.documents, *MORE])


def proposed(mind, ontology, facts=WORLD.truth, settled=(), labels=()):
    """As if exactly those of the facts had been learned whose predicates the ontology has."""
    snapshot, concepts = snapshot_of(ontology), mind.index.concepts
    ids = dict(zip(concepts.name, concepts.ids, strict=True)) | {"": ""}
    beliefs = {Claim(p, ids[s], ids[o]): 0.9 for s, p, o in facts if p in snapshot.ontology}
    return propose(mind.index, replace(snapshot, beliefs=beliefs, labels=snapshot.labels + labels), settled)


def ontology(*without, **relations):
    whole = json.loads(WORLD.ontology)
    whole["relations"] |= relations
    return {
        kind: {name: each for name, each in listed.items() if name not in without} for kind, listed in whole.items()
    }


def by_name(found, kind):
    return {getattr(each, kind).name: each for each in found if each.kind == kind}


def constraints(found):
    return {each.constraint for each in found if each.constraint}


def test_with_no_ontology_the_texts_own_kinds_come_with_right_seeds_and_their_sentences(mind):
    found = proposed(mind, {})
    assert [each.merit for each in found] == sorted((each.merit for each in found), reverse=True)
    categories = by_name(found, "category")
    for name, members in {"city": CITIES, "country": COUNTRIES, "painter": PAINTERS}.items():
        seeds = [seed for (seed,) in categories[name].seeds]
        assert len(set(seeds)) == 12
        assert set(seeds) <= set(members)
        assert all(
            name in mind.quote(each) and mind.quote(each, "subject") in seeds for each in categories[name].evidence
        )
    assert "poet" in categories["painter"].category.overlaps
    assert "city" not in categories["painter"].category.overlaps


def test_a_subcategory_goes_under_the_category_that_holds_its_things(mind):
    categories = by_name(proposed(mind, ontology()), "category")
    assert categories.keys().isdisjoint({"city", "country", "painter"})
    assert categories["poet"].category.parents == ("painter",)


def test_a_seed_is_never_what_people_have_rejected_for_its_parent(mind):
    found = proposed(mind, ontology(), labels=(label("painter", PAINTERS[11], true=False),))
    before, after = (by_name(each, "category")["poet"].seeds for each in (proposed(mind, ontology()), found))
    assert set(before) - set(after) == {(PAINTERS[11],)}


def test_relations_come_with_a_name_a_phrase_their_shape_and_right_seeds(mind):
    found = by_name(proposed(mind, ontology()), "relation")
    capital, borders, born = found["capitalOf"], found["borders"], found["bornIn"]
    assert (capital.relation.domain, capital.relation.range) == ("city", "country")
    assert capital.relation.phrase == "{subject} is the capital of {object}"
    assert capital.relation.parents == ("cityIn",)
    assert capital.relation.functional
    assert capital.relation.inverse_functional
    assert set(capital.seeds) <= CAPITALS.items()
    assert borders.relation.symmetric
    assert {frozenset(seed) for seed in borders.seeds} <= set(map(frozenset, NEIGHBOURS))
    assert set(born.seeds) <= BIRTHS.items()
    assert [(mind.quote(each, "subject"), mind.quote(each, "object")) for each in born.evidence] == [*born.seeds[:4]]


def test_paraphrases_denials_and_mere_company_are_no_relations(mind):
    assert by_name(proposed(mind, ontology()), "relation").keys() == {"capitalOf", "borders", "bornIn"}


def test_a_removed_relation_comes_back_once_for_all_its_wordings_and_is_learned(mind, tmp_path):
    found = by_name(proposed(mind, ontology("cityIn")), "relation")
    (back,) = found.keys() - {"capitalOf", "borders", "bornIn"}
    assert set(found[back].words) == {"in", "locat"}
    assert set(found[back].seeds) <= WORLD.cities.items()
    born = found["bornIn"]
    taught = Mind(tmp_path, [*WORLD.documents, *MORE], ontology())
    extended = Ontology(taught.snapshot.ontology.categories, (born.relation,))
    seeds = [each for each in taught.snapshot.labels if not each.object]
    seeds += [label("bornIn", *seed, seed=True) for seed in born.seeds]
    taught.snapshot = replace(taught.snapshot, ontology=extended, labels=tuple(seeds))
    learned = {(subject, object) for subject, predicate, object in taught.learn(4) if predicate == "bornIn"}
    assert learned <= BIRTHS.items()
    assert len(learned) > 25


def test_before_any_learning_definitions_stand_in_for_beliefs(mind):
    assert "bornIn" in by_name(proposed(mind, ontology(), facts=()), "relation")


def test_what_was_answered_never_returns_even_in_other_words_or_under_other_names(mind):
    first = proposed(mind, ontology())
    assert proposed(mind, ontology(), settled=first) == []
    born = by_name(first, "relation")["bornIn"]
    reworded = replace(born, words=born.words[::-1], relation=replace(born.relation, domain="artist", name="other"))
    assert "bornIn" not in by_name(proposed(mind, ontology(), settled=[reworded]), "relation")


def test_constraints_that_the_beliefs_obey_are_proposed_until_they_are_declared(mind):
    pair = {"domain": "city", "range": "country"}
    relations = {
        "cityIn": pair,
        "capitalOf": pair,
        "hasCity": {"domain": "country", "range": "city"},
        "borders": {"domain": "country", "range": "country"},
    }
    facts = WORLD.truth | {(city, "capitalOf", country) for city, country in CAPITALS.items()}
    facts |= {(country, "hasCity", city) for city, country in WORLD.cities.items()}
    facts |= {(a, "borders", b) for a, b in NEIGHBOURS} | {(b, "borders", a) for a, b in NEIGHBOURS[::2]}
    assert constraints(proposed(mind, ontology(**relations), facts)) == {
        Constraint(Property.FUNCTIONAL, "cityIn"),
        Constraint(Property.FUNCTIONAL, "capitalOf"),
        Constraint(Property.INVERSE_FUNCTIONAL, "capitalOf"),
        Constraint(Property.INVERSE_FUNCTIONAL, "hasCity"),
        Constraint(Property.SUBSET, "capitalOf", "cityIn"),
        Constraint(Property.INVERSE, "cityIn", "hasCity"),
        Constraint(Property.SYMMETRIC, "borders"),
    }
    relations["cityIn"] = pair | {"functional": True, "inverse": "hasCity"}
    relations["capitalOf"] = pair | {"inverse_functional": True, "parents": ["cityIn"]}
    relations["borders"] |= {"symmetric": True}
    assert constraints(proposed(mind, ontology(**relations), facts)) == set()


def test_exclusive_categories_that_the_text_gives_the_same_things_overlap_or_nest(tmp_path):
    kinds = ["painter and muralist"] * 10 + ["painter"] * 12 + ["painter and poet"] * 8 + ["poet"] * 10
    documents = [{"title": name, "text": f"{name} was a {kind}."} for name, kind in zip(PAINTERS, kinds, strict=True)]
    found = proposed(Mind(tmp_path, documents), {"categories": {"painter": {}, "poet": {}, "muralist": {}}}, facts=())
    assert constraints(found) == {
        Constraint(Property.OVERLAP, "painter", "poet"),
        Constraint(Property.SUBSET, "muralist", "painter"),
    }


@pytest.mark.parametrize("texts", [[], ["Hello."], ["Lima is a city. Lima is in Peru."]])
def test_next_to_no_text_gives_no_proposals(tmp_path, texts):
    mind = Mind(tmp_path, texts, {"categories": {"city": {"seeds": ["Lima"]}, "country": {"seeds": ["Peru"]}, "x": {}}})
    assert propose(mind.index, mind.snapshot) == []
