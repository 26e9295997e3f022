import itertools
import json
import random
from collections import Counter
from itertools import combinations

import pytest

from learners.integration.promotion import FEWEST_PROMOTED
from learners.iteration import Learner
from learners.ontology import Relation
from learners.outcome import Obstacle, Stage
from learners.parts import PARTS
from learners.views import meanings
from tests.minds import label
from tests.world import CITY, World


def test_it_learns_true_things_and_shows_where_it_read_them(mind, world):
    reader = mind(world.documents, world.ontology)
    beliefs = reader.learn(4)
    assert beliefs <= world.truth and len(beliefs) > 0.9 * len(world.truth)
    for (subject, predicate, object), finding in reader.findings.items():
        if finding.believed and predicate != "place" and finding.probability < 1 and not finding.inference:
            assert subject in {reader.quote(evidence, "subject") for evidence in finding.evidence}
            assert not object or object in {reader.quote(evidence, "object") for evidence in finding.evidence}
    shown = {(feature.predicate, feature.text) for feature in reader.outcome.features}
    assert {("city", "mayor of _"), ("city", "suffix=burg"), ("cityIn", "{subject} is city in {object}")} <= shown


def test_an_iteration_does_not_depend_on_how_the_corpus_is_sharded(mind, world):
    one, many = mind(world.documents, world.ontology), mind(world.documents[::-1], world.ontology, shards=3)
    one.learn(2), many.learn(2)
    assert one.outcome == many.outcome


@pytest.mark.parametrize("part", [part for part in PARTS if part != "names"])
def test_it_learns_without_any_one_part(mind, world, part):
    beliefs = mind(world.documents, world.ontology, without=frozenset({"names", part})).learn(3)
    assert len(beliefs & world.truth) > 100


def test_without_the_embedding_model_it_says_so_and_learns(mind, world, monkeypatch):
    def unreachable():
        raise meanings.ModelUnavailable("The model could not be downloaded")

    monkeypatch.setattr(meanings, "_model", unreachable)
    reader = mind(world.documents, world.ontology, without=frozenset())
    assert len(reader.learn(2)) > 100
    assert reader.outcome.notes == ("The model could not be downloaded, so NELL learns without it.",)


@pytest.mark.parametrize("documents", [[], [""], ["12 34."], ["Hello."], ["It is a city."]])
def test_with_nothing_to_read_only_the_seeds_stand_and_are_named_as_unmentioned(mind, world, documents):
    reader = mind(documents, world.ontology)
    assert {predicate for _, predicate, _ in reader.learn(2)} == {"city", "country", "painter", "place", "cityIn"}
    assert reader.outcome.unmentioned["painter"] == tuple(world.painters[:8])


def test_with_no_ontology_it_learns_nothing(mind, world):
    assert mind(world.documents).learn() == set()


def test_one_defining_sentence_is_enough(mind, world):
    reader = mind([*world.documents, {"title": "Quorn", "text": "Quorn is a city in the hills."}], world.ontology)
    assert ("Quorn", "city", "") in reader.learn(3)


def test_a_definition_as_something_else_vetoes(mind, world):
    forts = [
        {"title": name, "text": f"{name} is a fortress. The streets of {name} were crowded."}
        for name in ("Quornburg", "Wexburg", "Yarburg", "Jessburg")
    ]
    reader = mind([*world.documents, *forts], world.ontology)
    assert ("Quornburg", "city", "") not in reader.learn(4)
    assert reader.findings["Quornburg", "city", ""].obstacle == Obstacle.DEFINED_OTHERWISE


def test_promotion_is_bounded_and_relations_wait_for_their_categories(mind):
    world = World.invent(size=130)
    reader = mind(world.documents, world.ontology)
    gained = Counter(predicate for _, predicate, _ in reader.learn())
    waiting = [claim for claim, finding in reader.findings.items() if finding.obstacle == Obstacle.BOUND]
    assert FEWEST_PROMOTED < gained["city"] < len(world.cities) and waiting
    assert {p.predicate: p.stage for p in reader.outcome.progress}["cityIn"] == Stage.WAITING
    assert set(waiting) <= reader.learn(3)


def test_a_belief_that_loses_its_support_is_demoted(mind, world):
    page = {"title": "Quorn", "text": "Quorn is a city in the hills."}
    reader = mind([*world.documents, page, "We spoke of Quorn."], world.ontology)
    assert ("Quorn", "city", "") in reader.learn(3)
    shards = reader.store.shards()
    hidden = [key for key, document in reader.documents.items() if document.title == "Quorn"]
    reader.learner = Learner(reader.store, shards, hidden)
    assert ("Quorn", "city", "") not in reader.learn()


def test_a_rejection_takes_with_it_what_rested_on_it(mind, world):
    city, country = list(world.cities.items())[20]
    reader = mind(world.documents, world.ontology)
    assert (city, "cityIn", country) in reader.learn(3)
    reader.tell(label("city", city, true=False))
    assert not {(city, "city", ""), (city, "cityIn", country)} & reader.learn()


def test_rejections_take_with_them_what_resembles_them(mind, world):
    names = [f"{stem}burg" for stem in ("Quorn", "Wex", "Yar", "Jess", "Orl", "Fen", "Ulm", "Axe", "Ive", "Rye")]
    toys = [{"title": n, "text": f"{n} is a toy city. Children build {n} from plastic bricks."} for n in names]
    reader = mind([*world.documents, *toys], world.ontology)
    rest = {(name, "city", "") for name in names[4:]}
    assert rest <= reader.learn(3)
    reader.tell(*(label("city", name, true=False) for name in names[:4]))
    beliefs = reader.learn(3)
    assert not rest & beliefs and {(city, "city", "") for city in world.cities} <= beliefs


def test_a_predicate_whose_estimated_precision_falls_stops_promoting(mind):
    world = World.invent(size=130)
    reader = mind(world.documents, world.ontology)
    before = {claim for claim in reader.learn() if claim[1] == "city"}
    reader.tell(best_precision={"city": 1.2})
    assert {claim for claim in reader.learn() if claim[1] == "city"} <= before
    assert {p.predicate: p.stage for p in reader.outcome.progress}["city"] == Stage.DRIFTING


def test_it_infers_what_it_never_read_and_the_inference_falls_with_its_premise(mind, world):
    capitals = dict(list(world.cities.items())[:40])
    ontology = json.loads(world.ontology)
    ontology["relations"]["capitalOf"] = {
        "domain": "city",
        "range": "country",
        "inverse_functional": True,
        "seeds": list(capitals.items())[1:],
    }
    reader = mind(world.documents, ontology)
    premise = label("capitalOf", "Quorn", world.countries[0])
    reader.tell(premise._replace(seed=True))
    assert ("Quorn", "cityIn", world.countries[0]) in reader.learn(4)
    inference = reader.findings["Quorn", "cityIn", world.countries[0]].inference
    assert inference.rule == "cityIn(x,y) <- capitalOf(x,y)" and len(inference.premises) == 1
    reader.snapshot = reader.snapshot.__class__(**{**vars(reader.snapshot), "labels": reader.snapshot.labels[:-1]})
    assert ("Quorn", "cityIn", world.countries[0]) not in reader.learn()


@pytest.mark.parametrize("seed", range(6))
def test_after_any_iteration_no_believed_set_breaks_a_constraint(mind, seed):
    chance, world = random.Random(seed), World.invent(size=25, seed=seed)
    names, countries = [*world.cities, *world.countries, *world.painters], world.countries
    forms = [
        "{0} is a city in {1}.",
        "{0} is a country.",
        "{0} was a painter.",
        "{0} rules {1}.",
        "{0} trades with {1}.",
    ]
    lies = [chance.choice(forms).format(chance.choice(names), chance.choice(countries)) for _ in range(250)]
    lies += [f"{chance.choice(countries)} {verb} {chance.choice(countries)}." for verb in ("rules", "trades with") * 60]
    ontology, between = json.loads(world.ontology), {"domain": "country", "range": "country"}
    ontology["relations"] |= {
        "knows": between,
        "rules": between
        | {
            "antisymmetric": True,
            "irreflexive": True,
            "inverse": "ruledBy",
            "parents": ["knows"],
            "inverse_functional": True,
            "seeds": [countries[:2]],
        },
        "ruledBy": between,
        "trades": between | {"symmetric": True, "excludes": ["rules"], "seeds": [countries[2:4]]},
    }
    reader = mind([*world.documents, *lies], ontology, threshold=chance.choice([0.55, 0.8]))
    for _ in range(4):
        reader.learn()
        held = {finding.claim for finding in reader.outcome.findings if finding.believed}
        assert_consistent(reader.snapshot.ontology, held | {(p, o, s) for p, s, o in held if p == "trades"})
        if wrong := sorted(claim for claim in reader.beliefs - world.truth if claim[1] in ("city", "rules")):
            subject, predicate, object = chance.choice(wrong)
            if [subject, object] != countries[:2]:
                reader.tell(label(predicate, subject, object or None, true=False))
    assert sum(claim.predicate in ("rules", "trades") for claim in held) >= 2


def assert_consistent(ontology, held):
    for predicate, subject, object in held:
        spec = ontology[predicate]
        assert all((parent, subject, object) in held for parent in spec.parents)
        if isinstance(spec, Relation):
            assert (spec.domain, subject, "") in held and (spec.range, object, "") in held
            assert all((inverse, object, subject) in held for inverse in ontology.inverses(predicate))
            assert not (spec.irreflexive and subject == object)
            assert not (spec.antisymmetric and (predicate, object, subject) in held)
    for (p, s, o), (q, t, u) in combinations(held, 2):
        assert not ((s, o) == (t, u) and ontology.exclusive(p, q))
        assert not (
            p == q and o and ((ontology[p].functional and s == t) or (ontology[p].inverse_functional and o == u))
        )


def test_people_are_known_by_how_the_text_speaks_of_them_whatever_their_trade(mind, world):
    others = [f"{first.split()[0]} {second.split()[1]}" for first, second in itertools.pairwise(world.painters)]
    texts = [
        f"We asked Mr {name}. Later {name}, who farms, replied. Then Mr {name} left."
        for name in world.painters + others
    ]
    ontology = {"categories": {"person": {"seeds": world.painters[:8]}}}
    people = {subject for subject, _, _ in mind([*world.documents, *texts], ontology).learn(4)}
    assert len(people & set(others)) >= 0.9 * len(others)
    assert people <= {*world.painters, *others}


def test_a_month_is_no_member_though_the_text_uses_it_like_one(mind, world):
    texts = [form.format(name, world.countries[0]) for name in ("December", "Quorn") for form in CITY[1:5]]
    cities = {
        name for name, predicate, _ in mind([*world.documents, *texts], world.ontology).learn(3) if predicate == "city"
    }
    assert cities & {"December", "Quorn"} == {"Quorn"}
