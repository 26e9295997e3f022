"""Relations as news says them: by a title before a name, and by the adjective of a place."""

import json

import pytest

HEADS = {"domain": "painter", "range": "country", "phrase": "{subject} is the prime minister of {object}"}


@pytest.fixture
def holds(mind, world):
    """Whether a text, said in three documents, makes {person} the prime minister of {country}."""
    seeds = list(zip(world.painters[:6], world.countries[:6], strict=True))
    names = {"person": world.painters[10], "country": world.countries[10], "adjective": f"{world.countries[10]}n"}
    ontology = json.loads(world.ontology) | {"relations": {"heads": HEADS | {"seeds": seeds}}}
    known = [f"{person} is the prime minister of {country}." for person, country in seeds]

    def learn(text):
        texts = [
            f"{text} spoke {when}. Prices rose in {{country}}.".format(**names) for when in ("here", "again", "last")
        ]
        return (names["person"], "heads", names["country"]) in mind([*world.documents, *known, *texts], ontology).learn(
            3
        )

    return learn


@pytest.mark.parametrize(
    "text",
    [
        "Talks with {country}'s Prime Minister {person}",
        "Today {adjective} Prime Minister {person}",
        "Today {person}, founder and prime minister of {country},",
    ],
)
def test_a_title_joins_a_person_to_a_place_or_its_adjective(holds, text):
    assert holds(text)


@pytest.mark.parametrize(
    "text",
    [
        "{country}'s foreign minister {person}",
        "{country}'s Deputy Prime Minister {person}",
        "{person} and the prime minister of {country}",
    ],
)
def test_another_office_or_another_person_does_not(holds, text):
    assert not holds(text)


def test_a_participle_with_a_hyphen_turns_the_phrase(mind, world):
    cities = list(world.cities)
    based = {"domain": "painter", "range": "city", "phrase": "{subject} is based in {object}", "functional": True}
    seeds = list(zip(world.painters[:6], cities[:6], strict=True))
    ontology = json.loads(world.ontology) | {"relations": {"basedIn": based | {"seeds": seeds}}}
    texts = [f"{person} is based in {city}." for person, city in seeds]
    texts += [
        f"We met the {cities[10]}-based landscape painter {world.painters[10]} {when}." for when in ("here", "again")
    ]
    assert (world.painters[10], "basedIn", cities[10]) in mind([*world.documents, *texts], ontology).learn(3)
