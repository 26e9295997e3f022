"""A mirror kept by the change feed equals a fresh export, whatever happens, and whenever its pages are fetched."""

import json
import random
from contextlib import suppress
from dataclasses import replace

import pytest

from kb import changes, exports, verdicts
from kb.imports import loading
from kb.learning import housekeeping, snapshots
from kb.models import Label, Source
from kb.ontology import updates
from kb.ontology.definition import Definition
from kb.sources import removal
from learners.errors import InputError
from tests import atlas
from tests.knowledge import ONTOLOGY, iterate, load, no, outcome, publish_outcome, yes

FIELDS = ("subject", "predicate", "object", "confidence", "status", "subject_id", "object_id")
CITIES, COUNTRIES = ["Lima", "Cusco", "Cuzco", "Quito"], ["Peru", "Chile", "Bolivia"]
CLAIMS = [
    *(f"{city} city" for city in CITIES),
    *(f"{city} cityIn {country}" for city in CITIES for country in COUNTRIES),
    "Peru borders Chile",
    "Chile borders Bolivia",
]


class Mirror:
    def __init__(self, api, cursor=""):
        self.api, self.cursor, self.beliefs, self.resets = api, cursor, {}, 0

    def step(self, limit=3):
        feed = self.api("get", "/changes", cursor=self.cursor, limit=limit)
        self.beliefs, self.cursor = {} if feed["reset"] else self.beliefs, feed["cursor"]
        self.resets += feed["reset"]
        for item in feed["items"]:
            key = item["predicate"], item["subject_id"], item["object_id"]
            self.beliefs.pop(key, None)
            if item["action"] == "put":
                self.beliefs[key] = tuple(map(item.get, FIELDS))
        return feed["more"]

    def check(self):
        while self.step(10):
            pass
        lines = b"".join(exports.export("jsonl")).splitlines()
        assert set(self.beliefs.values()) == {tuple(map(json.loads(line).get, FIELDS)) for line in lines}


@pytest.mark.parametrize("seed", range(3))
def test_a_mirror_equals_a_fresh_export(caller, seed, tmp_path):
    chance = random.Random(seed)

    def learn():
        same, inputs = chance.choice([{}, {"Cuzco": "Cusco"}, {"Cusco": "Cuzco"}]), snapshots.take()
        claims = [each for each in chance.sample(CLAIMS, 12) if each.split()[0] not in same]
        found = outcome(
            inputs,
            {each: chance.choice([0.3, 0.85, 0.9, 0.99]) for each in claims if each.split()[1] in inputs.catalogue.ids},
            same,
        )
        if chance.random() < 0.3:
            judge()
        shouted = tuple(
            each._replace(name=each.name.upper()) if each.name == "Bolivia" and chance.random() < 0.5 else each
            for each in found.concepts
        )
        publish_outcome(inputs, replace(found, concepts=shouted))

    def judge():
        with suppress(InputError):
            verdicts.record([chance.choice([yes, no])(chance.choice(CLAIMS))], replace=True)

    def undo():
        verdicts.undo(Label.objects.standing().verdicts().order_by("pk")[:1])

    def edit():
        load(
            chance.choice([ONTOLOGY, ONTOLOGY.partition("  borders")[0], ONTOLOGY.replace("[Paris]", "[Paris, Lyon]")]),
            replace=True,
        )

    def bring():
        (path := tmp_path / "terms.csv").write_text(f"id,name,category\nP1,Ada{chance.randrange(3)},person\n")
        loading.load(path)

    def remove():
        atlas.add_text()
        removal.remove_source(Source.objects.get())

    load()
    learn()
    mirror = Mirror(caller("viewer"))
    for _ in range(25):
        mirror.step()
        chance.choices([learn, judge, undo, edit, bring, remove], [8, 6, 2, 2, 2, 1])[0]()
        if chance.random() < 0.25:
            mirror.check()
    mirror.check()
    assert mirror.resets == 1


def test_the_feed_starts_again_when_events_cannot_tell_what_happened(api, monkeypatch):
    mirror = Mirror(api)
    mirror.check()
    ontology, seeds = updates.current()
    renamed = [replace(each, name="touches") if each.name == "borders" else each for each in ontology.relations]
    updates.apply(Definition.of([*ontology.categories, *renamed], seeds), renamed={"borders": "touches"})
    mirror.check()
    assert mirror.resets == 2

    for module in (changes, housekeeping):
        monkeypatch.setattr(module, "DETAILED_ITERATIONS", 2)
    for iterations, resets in [(2, 2), (3, 3)]:
        for step in range(iterations):
            iterate({"Lima city": 0.9 if step else 0.8 + iterations / 100})
        mirror.check()
        assert mirror.resets == resets


def test_a_feed_can_start_from_now(api):
    cursor = api("get", "/changes", cursor="now")["cursor"]
    verdicts.record([no("Mordor city")])
    (item,) = api("get", "/changes", cursor=cursor)["items"]
    assert (item["action"], item["subject"], item["status"]) == ("retract", "Mordor", "rejected")
