import pytest

from learners.corpus import directory
from learners.corpus.document import Document, Span, Table
from learners.corpus.store import Store
from learners.errors import InputError

PLAIN = Document("Lima is a city.", "Lima", "2020", "a1", "https://example.org/lima", pages=(0, 5))
TABLED = Document("Lima | Peru", tables=(Table(((Span(0, 4), Span(7, 11)),), ("City", "Country"), "Capitals"),))


def test_documents_come_back_as_they_went_in(tmp_path):
    store = Store(tmp_path)
    shard = store.write([PLAIN, TABLED])
    assert store.read(shard.name, shard.words) == {PLAIN.key: PLAIN, TABLED.key: TABLED}
    assert shard.words[PLAIN.key] == 4


def test_a_shard_is_named_by_its_documents(tmp_path):
    store = Store(tmp_path)
    assert store.write([PLAIN, TABLED]) == store.write([TABLED, PLAIN, PLAIN])


def test_a_rewrite_and_a_deletion_leave_nothing_of_a_document(tmp_path):
    store = Store(tmp_path)
    old = store.write([PLAIN, TABLED])
    new = store.rewrite([old.name], without=[PLAIN.key])
    store.delete(old.name)
    assert set(new.words) == {TABLED.key}
    assert {path.name.split(".")[0] for path in tmp_path.iterdir()} == {"format", new.name}


def test_a_store_from_a_later_release_is_refused(tmp_path):
    (tmp_path / "format").write_text("99")
    with pytest.raises(InputError, match="format 99"):
        Store(tmp_path)


def test_repeated_text_counts_once(mind):
    concepts = mind(
        ["We sailed to Zanzibar. Day one.", "We sailed to Zanzibar. Day two.", "Zanzibar is warm."]
    ).index.concepts
    assert concepts.count[concepts.meanings(["Zanzibar"])["Zanzibar"]].tolist() == [2]


def test_the_directory_finds_any_name_with_its_sentences_and_suggests_seeds(mind):
    reader = mind(["São Paulo is a city. We toured Lima, Quito and Cusco."])
    assert len(reader.index) > 0
    (entry,) = directory.search(reader.store, "sao p")
    (sighting,) = directory.sentences(reader.store, entry.concept)
    assert (reader.quote(sighting), reader.quote(sighting, "name")) == ("São Paulo is a city.", "São Paulo")
    assert {entry.name for entry in directory.suggest(reader.store, ["city"], ["lima"])} == {
        "São Paulo",
        "Quito",
        "Cusco",
    }
