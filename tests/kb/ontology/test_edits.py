from contextlib import closing
from dataclasses import replace
from threading import Thread

import pytest
from django.db import connection, transaction

from kb.learning import snapshots
from kb.models.training import Kind, Topic
from kb.ontology import edits, previews, updates
from kb.ontology.definition import Seed
from kb.ontology.edits import Edit
from kb.training import answers, decisions, disputes
from learners.errors import InputError
from learners.ontology import Category
from tests import atlas
from tests.cast import person
from tests.knowledge import claim, statuses


@pytest.fixture(autouse=True)
def knowledge(db):
    atlas.furnish({"Peru borders Brazil": 0.9})


def changed(was, added=(), removed=(), **fields):
    return Edit(was, replace(updates.current().ontology[was], **fields), added, removed)


def falling(edit):
    return [(belief.sentence, reason) for belief, reason in previews.preview(edit).examples]


def test_a_rename_keeps_beliefs_references_and_decisions():
    decisions.record(Topic(Kind.PATTERN, "city", "mayor of _"), False, person("trainer"))
    decisions.record(Topic(Kind.RULE, "cityIn", atlas.RULE), False, person("trainer"))
    edits.save(changed("city", name="town"), person("trainer"))
    edits.save(changed("borders", name="adjoins"), person("trainer"))
    snapshot = snapshots.take().snapshot
    assert (statuses()["Lima town"], statuses()["Paris town"]) == ("believed", "seed")
    assert snapshot.ontology["cityIn"].domain == "town"
    assert snapshot.patterns == {("town", "mayor of _"): False}
    assert snapshot.rules == {"cityIn(x,y) <- cityIn(x,z), adjoins(z,y)": False}


def test_a_dispute_outlasts_a_rename():
    for name, true in {"trainer": True, "colleague": False}.items():
        answers.answer(Topic.of(claim("Lima city")), true, person(name), channel="site")
    edits.save(changed("city", name="town"), person("trainer"))
    disputes.settle(disputes.cases()[0].dispute, True, person("admin"))
    assert statuses()["Lima town"] == "rejected"


def test_an_edit_that_waits_for_another_does_not_undo_it(transactional_db):
    def remove():
        with closing(connection):
            edits.remove("person", None)

    later = Thread(target=remove)
    with transaction.atomic():
        edits.save(Edit("", Category("river")), None)
        later.start()
        later.join(0.5)
    later.join()
    assert updates.current().declarations.keys() & {"river", "person"} == {"river"}


def test_a_name_that_is_taken_is_refused():
    with pytest.raises(InputError, match="already a predicate called “country”"):
        edits.save(changed("city", name="country"), person("trainer"))


def test_a_removed_categorys_children_move_up():
    edits.remove("place", person("trainer"))
    assert updates.current().ontology["city"].parents == ()
    with pytest.raises(InputError, match="argument of cityIn"):
        edits.remove("city", person("trainer"))


def test_a_preview_names_what_would_be_retracted_and_changes_nothing():
    before = statuses(), updates.current()
    assert falling(changed("city", [Seed("city", "Mordor", "", False)])) == [
        ("Mordor is a city", "it becomes a counter-example")
    ]
    assert falling(changed("country", [Seed("country", "Gondor")])) == [
        ("Gondor is a city", "city and country exclude each other")
    ]
    [(sentence, reason)] = falling(changed("borders", functional=True))
    assert "Brazil" in sentence
    assert reason == "borders is functional"
    assert not previews.preview(changed("city", name="town", names=("town",))).costly
    assert (statuses(), updates.current()) == before


def test_loading_the_file_again_keeps_an_edit():
    edits.save(changed("city", [Seed("city", "Lima")]), person("trainer"))
    atlas.furnish()
    assert "Lima" in updates.dump()
