"""Where the text defines little, beliefs keep to what the seeds and the definitions bear out."""

import random
from dataclasses import replace

import pytest

SHARED = ["They flew to {} at dawn.", "Floods struck {} again.", "Prices rose in {} last year.", "She grew up in {}."]
CITY = ["The mayor of {} spoke.", "They met in downtown {} once.", "A suburb of {} burned."]
PROVINCE = ["The governor of {} spoke.", "They toured rural {} once.", "The coast of {} flooded."]


@pytest.fixture
def news(world):
    """Cities and provinces, spelled alike and mostly spoken of alike. A third of the provinces are called one."""
    chance, names = random.Random(0), list(world.cities)
    cities, provinces = names[:40], names[40:]
    called = provinces[::3]
    texts = [form.format(name) for name in names for form in SHARED]
    for group, own, other in ((cities, CITY, PROVINCE), (provinces, PROVINCE, CITY)):
        texts += [form.format(name) for name in group for form in own if chance.random() < 0.8]
        texts += [form.format(name) for name in group for form in other if chance.random() < 0.05]
    texts += [f"They marched in {name} province." for name in called]
    others = [document for document in world.documents if document["title"] in world.painters]
    return [*texts, *others], {"categories": {"city": {"seeds": cities[:8]}}}, set(cities), set(provinces), set(called)


def test_a_neighbour_class_that_the_ontology_lacks_does_not_follow_the_members_in(mind, news):
    documents, ontology, cities, provinces, called = news
    reader = mind(documents, ontology)
    believed = {subject for subject, _, _ in reader.learn(8)}
    assert cities <= believed and len(believed & called) <= 1 and len(believed & provinces) < 0.75 * len(provinces)


def test_seeds_that_the_text_does_not_use_alike_bring_in_no_crowd(mind, world):
    """Two seeds happen to stand where a crowd of other names does, and the rest each in a place of its own."""
    seeds, crowd = world.countries[:8], list(world.cities)
    places = ["We sold {} cheaply.", "They liked {} much.", "It was painted {} twice.", "He lost {} badly."]
    places += ["They broke {} open.", "She hid {} away."]
    texts = [form.format(name) for name in [*seeds[:2], *crowd] for form in SHARED]
    texts += [form.format(name) for form, name in zip(places, seeds[2:], strict=True)]
    beliefs = mind(texts, {"categories": {"relic": {"seeds": seeds}}}).learn(8)
    assert {subject for subject, _, _ in beliefs} == set(seeds)


def test_a_belief_at_the_threshold_keeps_its_lead_only_until_much_text_is_new(mind, news):
    reader = mind(*news[:2])
    reader.learn(4)

    def probabilities(new_text):
        outcome = reader.learner.iterate(replace(reader.snapshot, new_text=new_text))
        return sum(f.probability for f in outcome.findings if f.claim in reader.snapshot.beliefs)

    assert probabilities(0) == probabilities(0.01) > probabilities(0.1) == probabilities(0.5)
