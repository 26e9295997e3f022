"""The index that the store keeps, and its extension by recent text."""

import numpy as np
import pytest

from learners import indexing
from learners.corpus import directory, kept
from learners.corpus.chunks import Chunks
from learners.corpus.document import Document
from learners.corpus.index import Index, principal
from learners.corpus.tokens import Vocabulary
from learners.iteration import Learner
from learners.views import meanings
from learners.views.embeddings import topic_vectors, usage_vectors
from learners.views.spellings import spellings
from learners.views.standing import spread
from tests.minds import label

PARIS = [
    {"title": "Paris", "text": "Paris is a city on the Seine in France. It has the Louvre and many boulevards."},
    {"title": "Paris (mythology)", "text": "Paris is a prince of Troy. He took Helen from Sparta and began the war."},
    {"title": "Mercury", "text": "Mercury is a planet near the sun. It has no moon and a short orbit."},
    {"title": "Wolfgang Mozart", "text": "Wolfgang Mozart was a composer. Mozart wrote operas. Mozart died young."},
    "Wolfgang Mozart toured as a child. Later Mozart settled down.",
]


@pytest.fixture(autouse=True)
def keep_even_small_indexes(monkeypatch):
    monkeypatch.setattr(indexing, "FEWEST_KEPT", 0)


@pytest.fixture
def reader(mind, world):
    reader = mind([*world.documents, *PARIS], world.ontology)
    assert len(reader.index)
    return reader


def reopen(reader, *documents, hidden=()):
    """As another process would, after adding some documents as a shard. Returns the steps that indexing took."""
    if added := [Document(d) if isinstance(d, str) else Document(**d) for d in documents]:
        reader.store.write(added)
        reader.documents |= {document.key: document for document in added}
    reader.learner, steps = Learner(reader.store, reader.store.shards(), hidden), []
    reader.learner.index(reader.snapshot, steps.append)
    return steps


def meant_in(reader, text):
    index, key = reader.index, next(key for key, document in reader.documents.items() if document.text == text)
    rows = index.mentions.concept[index.stream.document[index.mentions.sentence] == index.stream.numbers[key]]
    return {(index.concepts.name[row], index.concepts.sense[row]) for row in rows.tolist()}


def test_a_kept_index_is_not_built_again_and_gives_the_same_findings(reader, monkeypatch):
    assert reopen(reader) == []
    from_kept = reader.learner.iterate(reader.snapshot)
    monkeypatch.setattr(indexing, "FEWEST_KEPT", 10**9)
    kept.erase(reader.store)
    assert "Finding concepts" in reopen(reader)
    assert reader.learner.iterate(reader.snapshot) == from_kept


def test_recent_text_extends_the_index_and_teaches_new_things_with_their_evidence(reader, world):
    reader.learn(3)
    text = f"Quorn is a city in {world.countries[0]}. The mayor of Quorn spoke."
    assert reopen(reader, {"title": "Quorn", "text": text}) == ["Indexing the new text"]
    assert {("Quorn", "city", ""), ("Quorn", "cityIn", world.countries[0])} <= reader.learn(2)
    evidence = reader.findings["Quorn", "cityIn", world.countries[0]].evidence[0]
    assert reader.quote(evidence) == f"Quorn is a city in {world.countries[0]}."
    assert reader.quote(evidence, "object") == world.countries[0]

    (entry,) = directory.search(reader.store, "quorn")
    assert {
        reader.documents[seen.document].excerpt(seen.name) for seen in directory.sentences(reader.store, entry.concept)
    } == {"Quorn"}
    assert directory.search(reader.store, "mercury")


def test_recent_text_keeps_to_the_merges_and_senses_that_were_found(reader):
    prince, tune = "Paris took Helen from Sparta to Troy before the war.", "They played Mozart all night."
    metal = "Mercury is a metal that is liquid in thermometers."
    reopen(reader, prince, tune, {"title": "Mercury (element)", "text": metal})
    assert ("Paris", "mythology") in meant_in(reader, prince)
    assert ("Wolfgang Mozart", "") in meant_in(reader, tune)
    assert ("Mercury", "element") in meant_in(reader, metal)
    assert reader.meant("Mercury") == {("Mercury", ""), ("Mercury", "element")}
    assert len(set(reader.index.concepts.ids)) == len(reader.index)


def test_counts_are_those_of_an_index_built_afresh_and_repeats_count_once(reader, world):
    def counts():
        concepts = reader.index.concepts
        return {
            name: concepts.count[concepts.meanings([name])[name]].sum() for name in ("Paris", "Quorn", *world.cities)
        }

    reopen(
        reader,
        f"Trains run from Quorn to Paris and to {min(world.cities)}.",
        "Later Mozart settled down. He took Helen from Sparta and began the war.",
    )
    extended = counts()
    kept.erase(reader.store)
    assert "Finding concepts" in reopen(reader)
    assert counts() == extended


def test_an_extension_does_not_depend_on_how_the_recent_text_came(mind, world):
    recent, indexes = [f"Quorn{letter} is a city in {world.countries[0]}." for letter in "abc"], []
    reader = mind(world.documents, world.ontology)
    before = set(reader.store.shards())
    size = len(reader.index)
    for batches in ([recent], [recent[2:], recent[:2]]):
        for shard in set(reader.store.shards()) - before:
            reader.store.delete(shard)
        for batch in batches:
            assert reopen(reader, *batch) == ["Indexing the new text"]
        indexes.append(reader.index)
    first, second = indexes
    assert first.concepts.ids == second.concepts.ids
    for view in (usage_vectors, topic_vectors):
        assert np.array_equal(first.view(view), second.view(view))
        city, painter = (
            first.view(view)[first.concepts.meanings([name])[name][0]]
            for name in (min(world.cities), world.painters[0])
        )
        assert (first.view(view)[size:] @ (city - painter) > 0).tolist() == [True] * 3


def test_a_recent_name_is_spelled_with_the_features_of_the_earlier_ones(reader):
    def features(name):
        view = reader.index.view(spellings)
        return set(view.text.gather(view.features[reader.index.concepts.meanings([name])[name]].indices))

    before = features("Paris")
    assert reopen(reader, "Zyxxyq is a city.") == ["Indexing the new text"]
    assert features("Paris") == before
    assert features("Zyxxyq") == {"shape=Xx", "case=capital", "words=1"}


def test_what_an_extension_carries_over_is_what_it_would_work_out(reader, world):
    reopen(reader, f"Trains run to Quorn, Paris and {min(world.cities)}.", "Zyxxyq hums.")
    index = reader.index
    stream, chunks = index.stream, Chunks(index.stream, index.chunks.start, index.chunks.end)
    plain = Index(index.store, stream, index.concepts, index.mentions, chunks, index.definitions, index.topic)
    assert np.array_equal(index.chunks.first, chunks.first)
    assert stream.vocabulary.described.equals(Vocabulary(stream.vocabulary.words).described)
    assert all(np.array_equal(index.view(view), plain.view(view)) for view in (principal, spread))


def test_names_keep_their_vectors_when_text_is_added_and_when_the_store_loses_them(reader, monkeypatch):
    def model(texts):
        return np.array([np.random.default_rng([*text.encode()]).integers(-40, 40, 384) for text in texts], np.int8)

    monkeypatch.setattr(meanings, "_model", lambda: None)
    monkeypatch.setattr(meanings, "_run", model)
    before = reader.index.view(meanings.name_vectors)
    reopen(reader, "Quorn is a city.")
    after = reader.index.view(meanings.name_vectors)
    assert len(after) == len(reader.index) > len(before) and after[-1].any()
    assert np.array_equal(after[: len(before)], before)
    reader.store.files.delete([f"{reader.index.origin}.names"])
    reopen(reader)
    assert np.array_equal(reader.index.view(meanings.name_vectors), after)


@pytest.mark.parametrize("text", ["12 34.", "Hello.", "It is."])
def test_recent_text_may_name_nothing(reader, text):
    assert reopen(reader, text) == ["Indexing the new text"]
    assert reader.learn()


def test_much_recent_text_or_a_new_seed_has_the_index_built_afresh(reader):
    assert "Finding concepts" in reopen(
        reader, *(f"Note {number} says little of anything at all." for number in range(400))
    )
    reader.tell(label("city", "Paris", seed=True))
    assert "Finding concepts" in reopen(reader)
    assert len(reader.store.files.names(kept.FOLDER)) == 2


def test_a_removed_document_leaves_no_word_in_what_is_kept(reader):
    def has(word):
        files = reader.store.files
        return any(word in files.read(name) for name in files.names(kept.FOLDER))

    assert has(b"boulevards")
    reopen(reader, hidden=[Document(**PARIS[0]).key])
    assert has(b"Sparta") and not has(b"boulevards")


def test_a_lost_directory_is_written_again(reader):
    reader.store.files.delete(reader.store.files.names("directory"))
    reopen(reader, "Quorn is a city.")
    assert directory.search(reader.store, "quorn") and directory.search(reader.store, "mercury")
