import random
import subprocess
import sys
from dataclasses import replace

import pytest

from learners.ontology import Category, Ontology, Relation
from learners.rules.reasoning import reason
from learners.snapshot import Claim

CAPITAL_RULE = "cityInCountry(x,y) <- capitalOf(x,y)"
SPORT_RULE = "playsSport(x,y) <- playsForTeam(x,z), teamPlaysSport(z,y)"
ONTOLOGY = Ontology(
    (
        *(Category(name) for name in ("city", "country", "state", "person", "team", "sport")),
        Category("athlete", parents=("person",)),
        Category("politician", parents=("person",)),
    ),
    (
        Relation("capitalOf", "city", "country", functional=True, inverse_functional=True),
        Relation("cityInCountry", "city", "country", functional=True),
        Relation("cityInState", "city", "state", functional=True),
        Relation("borders", "country", "country", symmetric=True, irreflexive=True),
        Relation("playsForTeam", "person", "team", functional=True),
        Relation("teamPlaysSport", "team", "sport", functional=True),
        Relation("playsSport", "person", "sport", functional=True),
        Relation("citizenOf", "person", "country", functional=True),
        Relation("presidentOf", "person", "country", functional=True),
    ),
)


def world(seed=0, scale=1):
    """All that is true. Countries lie on a grid; most cities are in the first, which alone has states."""
    rng, facts = random.Random(seed), set()
    countries = [f"country{i:03}" for i in range(100)]
    for i, country in enumerate(countries):
        facts |= {Claim("country", country), Claim("capitalOf", f"city{i}", country)}
        facts |= {Claim("borders", country, countries[j]) for j in (i + 1, i + 10, i + 11) if j < 100}
    for i in range(1500 * scale):
        country = countries[i] if i < 100 else countries[0] if rng.random() < 0.7 else rng.choice(countries)
        facts |= {Claim("city", f"city{i}"), Claim("cityInCountry", f"city{i}", country)}
        if country == countries[0]:
            facts.add(Claim("cityInState", f"city{i}", f"state{rng.randrange(30)}"))
    for i in range(60 * scale):
        facts |= {Claim("team", f"team{i}"), Claim("teamPlaysSport", f"team{i}", f"sport{i % 8}")}
    for i in range(1200 * scale):
        person, country, team = f"person{i}", rng.choice(countries[:10]), rng.randrange(60 * scale)
        facts |= {Claim("person", person), Claim("citizenOf", person, country)}
        if i % 2:
            facts |= {Claim("athlete", person), Claim("playsForTeam", person, f"team{team}")}
            facts.add(Claim("playsSport", person, f"sport{team % 8}"))
        else:
            facts.add(Claim("politician", person))
            if rng.random() < 0.1:
                facts.add(Claim("presidentOf", person, country))
    return facts


def read(facts, seed=0, recall=0.5, noise=0.04):
    """Some of the facts, a few with the wrong object, and honest probabilities."""
    rng, beliefs = random.Random(seed), {}
    objects = {}
    for claim in sorted(facts):
        objects.setdefault(claim.predicate, set()).add(claim.object)
    objects = {predicate: sorted(found) for predicate, found in objects.items()}
    for claim in sorted(facts):
        if rng.random() < recall:
            doubt = rng.uniform(0, 2 * noise)
            if rng.random() < doubt:
                claim = claim._replace(object=rng.choice(objects[claim.predicate]))
            if claim.predicate == "borders":
                claim = Claim("borders", *sorted(claim[1:]))
            beliefs[claim] = 1 - doubt
    return beliefs


@pytest.fixture(scope="module")
def beliefs():
    return read(world())


def confidences(reasoning):
    return {rule.text: rule.confidence for rule in reasoning.rules}


def changed(name, **changes):
    relations = [replace(relation, **changes) if relation.name == name else relation for relation in ONTOLOGY.relations]
    return replace(ONTOLOGY, relations=tuple(relations))


def test_finds_paths_constants_and_category_heads(beliefs):
    found = confidences(reason(ONTOLOGY, beliefs, names={"country000": "Freedonia"}))
    assert found[CAPITAL_RULE] > 0.8
    assert found[SPORT_RULE] > 0.8
    assert found['cityInCountry(x,"Freedonia") <- cityInState(x,_)'] > 0.9
    assert found["athlete(x) <- playsForTeam(x,_)"] > 0.9


@pytest.mark.parametrize(("seed", "recall", "noise"), [(1, 0.5, 0.04), (2, 0.8, 0.1), (3, 0.3, 0.02), (4, 0.6, 0.0)])
def test_new_conclusions_are_right_as_often_as_they_claim(seed, recall, noise):
    truth = world(seed)
    beliefs = read(truth, seed, recall, noise)
    new = {c: found.probability for c, found in reason(ONTOLOGY, beliefs).conclusions.items() if c not in beliefs}
    for floor in (0.5, 0.7, 0.9):
        right = [claim in truth for claim, probability in new.items() if probability >= floor]
        assert len(right) > 30
        assert sum(right) / len(right) >= floor


def test_tempting_rules_are_not_trusted(beliefs):
    reasoning = reason(changed("capitalOf", inverse_functional=False), beliefs)
    likely = {c.predicate for c, found in reasoning.conclusions.items() if c not in beliefs and found.probability > 0.5}
    assert not likely & {"borders", "presidentOf", "capitalOf", "cityInState"}
    assert 'cityInCountry(x,"country000") <- city(x)' not in confidences(reasoning)


def test_a_conclusion_shows_its_premises_and_falls_with_them(beliefs):
    conclusions = reason(ONTOLOGY, beliefs).conclusions
    for claim, found in conclusions.items():
        assert claim not in found.inference.premises
        assert all(premise in beliefs for premise in found.inference.premises)
    claim = next(c for c, found in conclusions.items() if found.inference.rule == CAPITAL_RULE and c not in beliefs)
    premise = Claim("capitalOf", claim.subject, claim.object)
    assert conclusions[claim].inference.premises == (premise,)
    assert claim not in reason(ONTOLOGY, {c: p for c, p in beliefs.items() if c != premise}).conclusions


def test_a_banned_rule_concludes_nothing(beliefs):
    reasoning = reason(ONTOLOGY, beliefs, {CAPITAL_RULE: False})
    assert CAPITAL_RULE not in confidences(reasoning)
    assert all(found.inference.rule != CAPITAL_RULE for found in reasoning.conclusions.values())


def test_an_approved_rule_needs_no_support_but_yields_to_rivals_and_denials():
    beliefs = {Claim("capitalOf", city, city.upper()): 1.0 for city in "abc"} | {Claim("cityInCountry", "b", "Z"): 1.0}
    verdicts = {CAPITAL_RULE: True, "gone(x,y) <- capitalOf(x,y)": True, "nonsense": True}
    reasoning = reason(ONTOLOGY, beliefs, verdicts, denied=[Claim("cityInCountry", "c", "C")])
    assert list(reasoning.conclusions) == [Claim("cityInCountry", "a", "A")]
    assert confidences(reasoning) == {CAPITAL_RULE: 0.99}


def test_the_ontology_is_not_restated(beliefs):
    found = confidences(reason(changed("capitalOf", parents=("cityInCountry",)), beliefs))
    assert CAPITAL_RULE not in found
    assert not [text for text in found if text.startswith(("city(x)", "person(x)", "borders(x,y) <- borders(y,x)"))]


def test_a_symmetric_conclusion_stands_once_with_the_lesser_id_first():
    ontology = Ontology(
        (Category("person"),),
        (Relation("sibling", "person", "person", symmetric=True), Relation("mother", "person", "person")),
    )
    beliefs = {Claim("mother", f"{child}{i}", f"m{i}"): 1.0 for i in range(60) for child in "ab"}
    beliefs |= {Claim("sibling", f"a{i}", f"b{i}"): 1.0 for i in range(40)}
    conclusions = reason(ontology, beliefs).conclusions
    assert {c for c in conclusions if c.predicate == "sibling"} == {
        Claim("sibling", f"a{i}", f"b{i}") for i in range(60)
    }


def test_the_order_of_beliefs_does_not_matter(beliefs):
    assert reason(ONTOLOGY, dict(reversed(beliefs.items()))) == reason(ONTOLOGY, beliefs)


@pytest.mark.parametrize("claims", [[], [Claim("city", "a")], [Claim("borders", "a", "a")], [Claim("gone", "a", "b")]])
def test_next_to_no_beliefs_give_no_rules(claims):
    assert reason(ONTOLOGY, dict.fromkeys(claims, 1.0)).rules == ()


def test_reasoning_compiles_nothing():
    check = "import sys, learners.rules.reasoning; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_silence_counts_where_nearly_everything_is_known():
    """Only some firms are listed. Those that are have all been read, as the rule from hasListing shows."""
    names = ("basedIn", "listedIn", "hasListing")
    ontology = Ontology((Category("thing"),), tuple(Relation(name, "thing", "thing") for name in names))
    beliefs = {Claim("basedIn", f"firm{i}", f"city{i % 20}"): 1.0 for i in range(200)}
    beliefs |= {Claim("listedIn", f"firm{i}", f"city{i % 20}"): 1.0 for i in range(100)}
    beliefs |= {Claim("hasListing", f"city{i % 20}", f"firm{i}"): 1.0 for i in range(100)}
    assert set(reason(ontology, beliefs).conclusions) <= set(beliefs)
