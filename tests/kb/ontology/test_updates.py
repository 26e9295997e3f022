from dataclasses import replace

import pytest

from kb import verdicts
from kb.ontology import files, updates
from kb.ontology.definition import Definition, OntologyError, Seed
from learners.ontology import Category
from tests.knowledge import ONTOLOGY, iterate, learned, load, no, statuses, yes


@pytest.fixture(autouse=True)
def knowledge(db):
    load()
    iterate({"Lima city": 0.9, "Ada person": 0.9, "Alan person": 0.9})


def edit_in_site():
    now = updates.current()
    declared = now.declarations | {"river": Category("river")}
    declared["city"] = replace(declared["city"], names=("town",))
    kept = [seed for seed in now.seeds if seed != Seed("country", "France")]
    updates.apply(Definition.of(declared.values(), [*kept, Seed("city", "Oslo")]))


def test_an_update_changes_seeds_and_keeps_beliefs():
    summary = load(ONTOLOGY.replace("seeds: [Paris]", "seeds: [Lima]"))
    assert (summary.seeds_added, summary.seeds_removed) == (1, 1)
    assert learned() == {"Lima city": "seed", "Ada person": "believed", "Alan person": "believed"}
    assert "Paris city" not in statuses()


def test_a_removed_predicate_takes_its_beliefs_and_keeps_its_verdicts_for_its_return():
    verdicts.record([no("Ada person")])
    summary = load(ONTOLOGY.replace("  person:\n    negatives: [Paris]\n", ""))
    assert learned() == {"Lima city": "believed"}
    assert summary.retracted == 1
    assert "verdicts on person" in summary.notes[0]
    load()
    assert learned() == {"Lima city": "believed", "Ada person": "rejected"}


def test_loading_keeps_and_reports_the_work_done_in_the_site():
    edit_in_site()
    summary = load(ONTOLOGY.replace("seeds: [Paris]", "seeds: [Paris, Rome]"))
    ontology, seeds = updates.current()
    assert "river" in ontology
    assert ontology["city"].names == ("town",)
    assert {seed.subject for seed in seeds if seed.predicate in ("city", "country")} == {"Paris", "Rome", "Oslo"}
    assert len(summary.notes) == 4


def test_replace_makes_the_file_the_whole_truth():
    edit_in_site()
    load(replace=True)
    assert "river" not in updates.current().ontology
    assert "Oslo city" not in statuses()


def test_loading_again_does_not_bring_back_a_seed_that_a_verdict_replaced():
    verdicts.record([no("Paris cityIn France")], replace=True)
    assert "replaced by a verdict" in load().notes[0]
    assert statuses()["Paris cityIn France"] == "rejected"


def test_a_seed_that_contradicts_a_verdict_needs_replace():
    verdicts.record([no("Lima city")])
    text = ONTOLOGY.replace("seeds: [Paris]", "seeds: [Paris, Lima]")
    with pytest.raises(OntologyError, match=r"line 5: .*contradicts the rejection “Lima is a city”"):
        load(text)
    assert statuses()["Lima city"] == "rejected"
    load(text, replace=True)
    assert statuses()["Lima city"] == "seed"


def test_a_new_parent_extends_what_approvals_imply():
    verdicts.record([yes("Ada person")])
    load(ONTOLOGY.replace("  person:\n", "  being:\n  person:\n    parents: [being]\n"))
    assert statuses()["Ada being"] == "approved"


def test_a_renamed_predicate_keeps_its_beliefs_and_a_preview_changes_nothing():
    definition = files.read(ONTOLOGY.replace("person", "human").encode(), "").definition
    assert updates.preview(definition).retracted == 2
    updates.apply(definition, renamed={"person": "human"})
    assert statuses()["Ada human"] == "believed"
