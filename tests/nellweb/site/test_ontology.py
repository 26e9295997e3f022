import pytest
from django.core.files.base import ContentFile

from kb.ontology import updates
from kb.ontology.definition import Seed
from learners.ontology import Relation
from tests import atlas
from tests.cast import visitor
from tests.knowledge import ONTOLOGY, statuses

CITY = {"name": "city", "parents": ["place"], "shown_seeds": "Paris", "seeds": "Paris"}


@pytest.fixture
def trainer(db):
    atlas.furnish()
    return visitor("trainer")


def test_a_relation_is_defined_in_a_form(trainer):
    form = {"name": "capitalOf", "domain": "city", "range": "country", "functional": "on", "parents": ["cityIn"]}
    assert trainer.post("/ontology/new-relation/", form | {"seeds": "Lima; Peru"}).url == "/predicates/capitalOf/"
    assert updates.current().ontology["capitalOf"] == Relation("capitalOf", "city", "country", "", ("cityIn",), True)
    assert statuses()["Lima capitalOf Peru"] == "seed"


def test_a_change_that_costs_beliefs_is_shown_before_it_is_made(trainer):
    form = CITY | {"negatives": "Mordor"}
    assert "This would retract 1 belief" in trainer.post("/predicates/city/edit/", form | {"action": "save"}).text
    assert statuses()["Mordor city"] == "believed"
    trainer.post("/predicates/city/edit/", form | {"action": "confirm"})
    assert statuses()["Mordor city"] == "rejected"


def test_a_form_that_was_open_for_a_while_keeps_a_colleagues_seeds(trainer):
    visitor("colleague").post("/predicates/city/edit/", CITY | {"seeds": "Paris\nLima"})
    trainer.post("/predicates/city/edit/", CITY | {"seeds": "Paris\nCusco"})
    assert {Seed("city", name) for name in ("Paris", "Lima", "Cusco")} <= set(updates.current().seeds)


def test_a_mistake_is_named_and_what_was_typed_is_kept(trainer):
    page = trainer.post("/predicates/city/edit/", CITY | {"seeds": "Paris\nFrance\nBergen"}).text
    assert "city and country exclude each other" in page
    assert "Bergen" in page
    assert Seed("city", "Bergen") not in updates.current().seeds


def test_loading_a_file_says_what_it_kept_of_work_done_in_the_site(trainer):
    trainer.post("/predicates/city/edit/", CITY | {"seeds": "Paris\nLima"})
    sent = {"file": ContentFile(ONTOLOGY.encode(), "o.yaml"), "replace": "on"}
    assert "Kept the seed “Lima” of city" in trainer.post("/ontology/load/", sent, follow=True).text
    assert "Lima" in trainer.get("/downloads/ontology.yaml").text


def test_removal_says_what_it_would_retract(trainer):
    assert "3 beliefs" in trainer.get("/predicates/cityIn/remove/").text
    trainer.post("/predicates/cityIn/remove/")
    assert "cityIn" not in updates.current().ontology
