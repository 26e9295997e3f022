import json

import pytest

from learners.outcome import Obstacle, Stance


@pytest.fixture
def read(mind, world):
    """Learns from the world and one more text, in which A to E stand for countries."""
    names = dict(zip("ABCDE", world.countries[10:], strict=False))
    pairs = list(zip(world.countries[:4], world.countries[4:8], strict=True))
    borders = {"domain": "country", "range": "country", "symmetric": True, "seeds": pairs}
    ontology = {"categories": {"country": {"seeds": world.countries[:20]}}, "relations": {"borders": borders}}

    def learn(text, title=""):
        known = [f"{first} borders {second}." for first, second in pairs]
        reader = mind(
            [*world.documents, *known, {"text": text.format(**names), "title": title.format(**names)}], ontology
        )
        reader.learn(3)
        letters = {name: letter for letter, name in names.items()}
        return {
            "".join(sorted(letters[subject] + letters[object])): finding
            for (subject, _, object), finding in reader.findings.items()
            if subject in letters and object in letters
        }

    return learn


def test_where_the_text_never_says_the_phrase_the_seeds_own_wording_serves(mind, world):
    pairs = list(zip(world.countries[:20], world.countries[20:], strict=True))
    others = [f"{first} defeated {second}." for first in world.countries[:6] for second in world.countries[6:18]]
    texts = [f"{first} adjoins {second}. On its coast {second} adjoins {first}." for first, second in pairs[:12]]
    borders = {"domain": "country", "range": "country", "symmetric": True, "seeds": pairs[:6]}
    ontology = {"categories": {"country": {"seeds": world.countries}}, "relations": {"borders": borders}}
    beliefs = mind([*world.documents, *texts, *others], ontology).learn(4)
    assert {frozenset((s, o)) for s, predicate, o in beliefs if predicate == "borders"} == set(
        map(frozenset, pairs[:12])
    )


def believed(findings):
    return {pair for pair, finding in findings.items() if finding.believed}


def test_a_relation_reaches_every_item_of_a_list_and_joins_no_two_of_them(read):
    assert believed(read("{A} borders {B}, {C} and {D}.")) == {"AB", "AC", "AD"}


def test_a_pronoun_means_the_topic(read):
    assert believed(read("{A} is a country. It is bordered by {B}.", title="{A}")) == {"AB"}


def test_an_apposition_is_read_through(read):
    assert believed(read("{A}, a small country, borders {B}.")) == {"AB"}


def test_a_denial_counts_against_a_claim_and_is_shown_as_such(read):
    finding = read("{A} does not border {B}.")["AB"]
    assert (finding.believed, finding.obstacle) == (False, Obstacle.NOT_ASSERTED)
    assert [evidence.stance for evidence in finding.evidence] == [Stance.DENIES]
    assert read("{A} borders {B}. {A} does not border {B}.")["AB"].probability < 0.5


@pytest.mark.parametrize(
    "text", ["{A} may border {B}.", "{A} is to border {B}.", "Does {A} border {B}?", "Ask whether {A} borders {B}."]
)
def test_a_plan_a_question_or_a_guess_promotes_nothing(read, text):
    finding = read(text)["AB"]
    assert (finding.believed, finding.obstacle) == (False, Obstacle.NOT_ASSERTED)


@pytest.mark.parametrize(
    "text",
    [
        "{A} is a small country that borders {B}.",
        "{A} is surrounded and bordered by {B}.",
        "{A} borders the country of {B}.",
        "{A} bordered, from May 1950, {B}.",
    ],
)
def test_a_definition_a_second_verb_a_date_or_a_category_noun_is_read_through(read, text):
    assert believed(read(text)) == {"AB"}


@pytest.mark.parametrize(
    "text", ["{A} borders {B} and invaded {C}.", "{A} borders {B} in the war with {C}.", "{A} borders {B}, near {C}."]
)
def test_a_later_name_that_is_no_item_of_the_list_is_no_argument(read, text):
    assert believed(read(text)) == {"AB"}


def test_a_wording_that_many_pairs_share_is_believed_though_the_seeds_are_said_otherwise(mind, world):
    born = dict(zip(world.painters, world.cities, strict=False))
    seeds, others = [*born.items()][:6], [*born.items()][6:]
    texts = [f"{painter} grew up in {city}." for painter, city in seeds]
    texts += [f"{painter} was born in {city}." for painter, city in seeds[:2] + others]
    texts += [f"{painter} visited {city}." for painter in born for city in [*world.cities][50:]]
    ontology = json.loads(world.ontology)
    ontology["relations"] = {
        "birthplace": {"domain": "painter", "range": "city", "phrase": "{subject} was born in {object}", "seeds": seeds}
    }
    beliefs = mind([*world.documents, *texts], ontology).learn(4)
    found = {(painter, city) for painter, predicate, city in beliefs if predicate == "birthplace"}
    assert found <= set(born.items())
    assert len(found) >= 0.9 * len(born)
