import pytest

from learners.views.kinds import kinds


def firmly_a(noun, reader):
    index = reader.index
    view = index.view(kinds)
    strength = view.strength[:, view.named([noun])].sum(axis=1)
    return set(index.concepts.name.filter(strength > 0.9))


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("ibuprofen", "a nonsteroidal anti-inflammatory medicine used to relieve pain; it is sold freely"),
        ("ibuprofen", "A medicine that is taken when a joint is sore. It was found in 1961."),
        ("ibuprofen", "Any of several medicines made by Boots."),
        ("ibuprofen", "1. (IBU) The medicine of choice, in place of ibuprofen salts."),
        ("ibuprofen", "common medicine for pain"),
        ("", "ibuprofen: a medicine that eases pain."),
        ("", "ibuprofen - A medicine for pain."),
    ],
)
def test_a_gloss_defines_its_headword_firmly(mind, title, text):
    assert firmly_a("medicine", mind([{"title": title, "text": text}])) == {"ibuprofen"}


def test_synonyms_may_share_a_gloss(mind):
    entries = [{"title": title, "text": "a medicine for pain"} for title in ("paracetamol", "acetaminophen")]
    assert firmly_a("medicine", mind(entries)) == {"paracetamol", "acetaminophen"}


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Health news", "A medicine was withdrawn on Monday."),
        ("Health news", "A medicine killed three people."),
        ("Health news", "A medicine that doctors gave to children has failed."),
        ("Health news", "A medicine for everything?"),
        ("Health news", "Herbal medicine\n\nSales rose."),
        ("Doctors are worried", "A medicine with a past."),
        ("Ibuprofen: a medicine in doubt", "Sales fell."),
        ("Fluconazole and hepatitis.", "A medicine developed resistance."),
        ("", "CASE: A medicine given with food."),
        ("", "Warning: a medicine can harm."),
    ],
)
def test_a_headline_or_a_label_is_not_defined_by_what_follows(mind, title, text):
    assert len(mind([{"title": title, "text": text}]).index.definitions.thing) == 0


def test_the_evidence_quotes_the_headword_with_its_gloss(mind, world):
    reader = mind([*world.documents, {"title": "Quorn", "text": "A city in the hills. It is old."}], world.ontology)
    reader.learn(2)
    evidence = reader.findings["Quorn", "city", ""].evidence[0]
    assert (reader.quote(evidence), reader.quote(evidence, "subject")) == ("Quorn\n\nA city in the hills.", "Quorn")
