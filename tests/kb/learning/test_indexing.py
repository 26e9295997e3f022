"""What iterations keep in the store, and the work that they share out."""

import numpy as np
import polars as pl
import pytest

from kb.jobs import leases
from kb.learning import crew, snapshots
from kb.learning.iteration import learner_for
from kb.models import Job
from kb.sources import removal
from kb.sources.adding import add_path
from kb.store import corpus_store
from learners import indexing
from learners.corpus import kept
from learners.corpus.document import Document
from learners.corpus.store import Store
from learners.views import meanings
from tests.corpus import do_jobs
from tests.knowledge import load

TEXTS = [f"Town{number} is a city by the lake. People like it there." for number in range(40)]
NAMES = pl.Series([f"name {number}" for number in range(25)])


def embed(store, names):
    return meanings.gathered(names, meanings.embed(store, names))


def add(path, text):
    path.write_text(text)
    add_path(path)
    do_jobs()


def build():
    learner_for(snapshots.take(["names"]), lambda step: None)


def is_kept():
    return bool(corpus_store().files.names(kept.FOLDER))


@pytest.fixture
def corpus(db, tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "FEWEST_KEPT", 0)
    monkeypatch.setattr("kb.learning.iteration._learners", {})
    load()
    add(tmp_path / "towns.jsonl", "".join(f'{{"text": "{text}"}}\n' for text in TEXTS))


def test_the_kept_index_goes_with_any_of_its_documents_but_not_with_a_recent_one(corpus, tmp_path):
    build()
    add(tmp_path / "note.txt", "Quorn is a city.")
    build()
    for text, stays in (("Quorn is a city.", True), (TEXTS[0], False)):
        assert removal.remove_documents([Document(text).key]) == 1
        do_jobs()
        assert is_kept() == stays


def test_a_document_that_is_removed_while_the_index_is_built_is_not_kept(corpus):
    def remove_meanwhile(step):
        if step == "Finding concepts":
            removal.remove_documents([Document(TEXTS[0]).key])
            do_jobs()

    learner_for(snapshots.take(["names"]), remove_meanwhile)
    assert not is_kept()


@pytest.fixture
def model(monkeypatch):
    """Like the real one, its vectors depend on the batch. Gives the size of each slice that it was asked for."""
    asked = []

    def run(texts):
        asked.append(len(texts))
        return np.array([[int(text.split()[1]), int(texts[0].split()[1])] * 192 for text in texts], np.int8)

    monkeypatch.setattr(meanings, "_model", lambda: None)
    monkeypatch.setattr(meanings, "_run", run)
    monkeypatch.setattr(meanings, "SLICE", 10)
    return asked


def order(names):
    orders = meanings.Orders(corpus_store(), crew.Crew("embed"))
    orders.place(names)
    return orders


def test_names_get_the_same_vectors_whoever_embeds_them_and_each_only_once(db, model, tmp_path):
    store = corpus_store()
    orders = order(NAMES)
    job = leases.claim(Job.objects.earliest("pk").pk)
    crew.embed(job, lambda step: None)
    leases.finish(job)
    orders.finish(lambda step: None)
    assert not Job.objects.open().exists()
    vectors = embed(store, NAMES)
    assert model == [10, 10, 5]
    assert vectors[:, 0].tolist() == list(range(25))
    assert np.array_equal(vectors, embed(Store(tmp_path), NAMES))


def test_a_slice_whose_job_failed_is_embedded_by_the_iteration(db, model, tmp_path):
    store = corpus_store()
    orders = order(NAMES)
    leases.finish(leases.claim(Job.objects.earliest("pk").pk), Job.Status.FAILED)
    orders.finish(lambda step: None)
    assert np.array_equal(embed(store, NAMES), embed(Store(tmp_path), NAMES))
    assert not any(name.endswith(".order") for name in store.files.names(meanings.FOLDER))


def test_orders_that_an_interrupted_iteration_left_are_filled_as_they_were_cut(db, model):
    store = corpus_store()
    order(NAMES[15:])
    order(NAMES).finish(lambda step: None)
    assert embed(store, NAMES)[15:, 1].tolist() == [15] * 10


def test_titles_are_embedded_before_the_concepts_are_found_and_not_again(corpus, model, tmp_path, monkeypatch):
    monkeypatch.setattr(meanings, "_run", lambda texts: model.extend(texts) or np.zeros((len(texts), 384), np.int8))
    towns = [f"Quorn{letter}" for letter in "abcdefghijkl"]
    add(tmp_path / "more.jsonl", "".join(f'{{"title": "{t} (town)", "text": "{t} is a city."}}\n' for t in towns))

    def work_meanwhile(step):
        if step == "Finding concepts":
            do_jobs()
            assert model == [town.lower() for town in towns[:10]]

    inputs = snapshots.take()
    index = learner_for(inputs, work_meanwhile).index(inputs.snapshot)
    index.view(meanings.name_vectors)
    assert sorted(model) == sorted(set(index.concepts.name.str.to_lowercase()))


def test_the_store_keeps_few_files_of_vectors_and_no_name_that_has_gone(model, monkeypatch):
    monkeypatch.setattr(meanings, "MOST_FILES", 3)
    store = corpus_store()
    for size in range(1, 9):
        before = embed(store, NAMES[:size])
        assert len(store.files.names(meanings.FOLDER)) <= 4
    assert np.array_equal(embed(store, NAMES[1:8]), before[1:])
    (name,) = store.files.names(meanings.FOLDER)
    assert b"name 1" in store.files.read(name) and b"name 0" not in store.files.read(name)
