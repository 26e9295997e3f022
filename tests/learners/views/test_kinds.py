import pytest

from learners.views.kinds import kinds


def kinds_of(index, name):
    view = index.view(kinds)
    return set(view.text.gather(view.strength[index.concepts.meanings([name])[name]].indices))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Vorna is a river in the north.", "river"),
        ("Vorna (born 1950) was a Czech poet, playwright and novelist.", "novelist"),
        ("Vorna is a kind of large, flightless bird.", "bird"),
        ("Vorna is one of the oldest cities in the world.", "cities"),
        ("They crossed rivers such as the Elbe, the Oder and the Vorna.", "rivers"),
        ("They crossed the Vorna and other rivers.", "rivers"),
        ("They met the composer Vorna there.", "composer"),
        ("They tried Vorna, a new drug, on mice.", "drug"),
        ("Vorna is a programming language.", "programming language"),
        ("Vorna is a part of the body.", "part of the body"),
        ("Vorna is a unit of currency.", "currency"),
        ("They found a gland called the Vorna.", "gland"),
        ("The currency of Laos is the Vorna.", "currency"),
        ("They met in the northern city of Vorna.", "city"),
        ("They met in Vorna province.", "province"),
        ("They met Mr Vorna there.", "he or she"),
        ("They met Vorna, who paints.", "he or she"),
    ],
)
def test_the_text_says_what_kind_of_thing_something_is(mind, text, kind):
    assert kind in kinds_of(mind([text]).index, "Vorna")


@pytest.mark.parametrize(
    "text",
    [
        "Lima is the largest city of Vorna.",
        "They met the mayor of Vorna.",
        "Vorna is not a river.",
        "The capital of Vorna is a city.",
        "Vorna is near a river.",
    ],
)
def test_other_sentences_do_not(mind, text):
    assert kinds_of(mind([text]).index, "Vorna") == set()


def test_a_category_finds_its_kind_with_or_without_of(mind):
    view = mind(["Vorna is a part of the body.", "Elbe is a water body."]).index.view(kinds)
    assert set(view.text.gather(view.named(["body part", "body of water"]))) == {"part of the body", "water body"}


def test_a_pronoun_defines_the_documents_topic(mind):
    assert "port" in kinds_of(mind([{"title": "Vorna", "text": "Vorna is a town. It is also a port."}]).index, "Vorna")


def test_a_document_about_a_namesake_does_not_define_a_common_noun(mind, world):
    texts = [{"title": "Mulberry, Florida", "text": "Mulberry is a city."}, "We ate a mulberry.", "A mulberry fell."]
    index = mind([*world.documents, *texts]).index
    assert not index.view(kinds).defined[index.concepts.meanings(["mulberry"])["mulberry"][0]]
