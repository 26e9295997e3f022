"""Scoring that is shared with another learner, which has only the store."""

from contextlib import suppress
from dataclasses import replace
from zlib import crc32

import numpy as np
import pytest

from learners import indexing
from learners.corpus import kept
from learners.corpus.document import Document, Span, Table
from learners.integration import reading, scoring
from learners.iteration import Learner
from learners.views import meanings


class Crew:
    """Each offer is taken at once by `helper`, a function of the order. Without one, nobody comes."""

    def __init__(self, helper=None):
        self.helper, self.offered, self.waiting = helper, [], []

    def offer(self, order):
        self.offered.append(order)
        (self.helper or self.waiting.append)(order)

    def unclaimed(self):
        return len(self.waiting)

    def take_back(self, patience=None):
        while self.waiting:
            yield self.waiting.pop()


def table(pairs):
    text, rows = "", []
    for city, country in pairs:
        middle = len(text) + len(city)
        rows.append((Span(len(text), middle), Span(middle + 1, middle + 1 + len(country))))
        text += f"{city}\t{country}\n"
    return Document(text, "Cities", tables=(Table(tuple(rows), ("City", "Country")),))


@pytest.fixture
def reader(mind, world, monkeypatch):
    """With something for every reader to cite, and more candidates than are shown."""

    def vectors(texts):
        return np.array([np.random.default_rng(crc32(text.encode())).integers(-9, 9, 384) for text in texts], np.int8)

    monkeypatch.setattr(indexing, "FEWEST_KEPT", 0)
    monkeypatch.setattr(reading, "CANDIDATES", 5)
    monkeypatch.setattr(meanings, "_model", lambda: None)
    monkeypatch.setattr(meanings, "_run", vectors)
    listed = "They visited {}, {}, {} and {}.".format(*world.countries)
    reader = mind([*world.documents, listed, table(world.cities.items())], world.ontology, without=frozenset())
    reader.learn(2)
    return reader


def iterate(reader, crew=None):
    owner = Learner(reader.store, reader.store.shards(), hire=lambda work: crew if work == "score" else None)
    outcome = owner.iterate(reader.snapshot)
    assert not reader.store.files.names(kept.ORDERS)
    return outcome


def helper(store):
    def help(order):
        brief = scoring.read_brief(store, scoring.brief_name(order))
        Learner(store, brief.shards, brief.hidden).help(brief, order)

    return help


@pytest.mark.parametrize("recent", [False, True])
def test_what_helpers_score_is_not_scored_again_and_gives_the_same_outcome(reader, world, monkeypatch, recent):
    if recent:
        reader.store.write([Document(f"Quorn is a city in {world.countries[0]}. The mayor of Quorn spoke.")])
    expected, scored, convene = iterate(reader), [], reading.convene
    assert {"lists", "tables", "rows"} <= {each.reader for found in expected.findings for each in found.evidence}
    monkeypatch.setattr(reading, "convene", lambda *arguments: scored.append(1) or convene(*arguments))
    assert iterate(reader, crew := Crew(helper(reader.store))) == expected
    assert len(crew.offered) == len(scored) == 5


def test_what_nobody_takes_or_a_helper_drops_is_done_by_the_iteration(reader):
    expected = iterate(reader)
    assert iterate(reader, nobody := Crew()) == iterate(reader, Crew(lambda order: None)) == expected
    assert len(nobody.offered) == scoring.ON_OFFER + 1


def test_a_helper_that_lacks_the_owners_index_or_vectors_makes_none_of_its_own(reader):
    for folder in (meanings.FOLDER, kept.FOLDER):

        def help(order, folder=folder):
            brief = scoring.read_brief(reader.store, scoring.brief_name(order))
            reader.store.files.delete(name for name in reader.store.files.names(folder) if name.endswith(".arrays"))
            with pytest.raises(FileNotFoundError):
                Learner(reader.store, brief.shards).help(brief, order)

        assert iterate(reader, Crew(help)).findings
        assert not any(name.endswith(".arrays") for name in reader.store.files.names(folder))


def test_a_result_that_comes_after_a_removal_is_not_left_in_the_store(reader, monkeypatch):
    files, convene = reader.store.files, reading.convene
    reader.snapshot = replace(reader.snapshot, without=frozenset({"names"}))

    def remove_meanwhile(*arguments):
        kept.erase_unless_within(reader.store, reader.documents.keys)
        return convene(*arguments)

    def help(order):
        with monkeypatch.context() as patch, suppress(FileNotFoundError):
            patch.setattr(reading, "convene", remove_meanwhile)
            helper(reader.store)(order)
            assert not files.names(kept.ORDERS)

    assert iterate(reader, Crew(help)) == iterate(reader)
