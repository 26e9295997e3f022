import pytest

from kb import evidence, verdicts
from kb.learning import runs, snapshots
from kb.models import Label
from kb.verdicts import ConflictError
from learners.errors import InputError
from tests.knowledge import SEEDS, claim, iterate, learned, load, no, statuses, yes

BEFORE = {"Lima city": "believed", "Peru person": "candidate", "Chile country": "candidate"}
FOUND = {"Lima city": 0.9, "Peru person": 0.3, "Chile country": 0.5}


@pytest.fixture(autouse=True)
def knowledge(db):
    load()
    iterate(FOUND)


def test_a_verdict_shows_at_once_and_no_iteration_overturns_it():
    verdicts.record([no("Lima city")])
    assert learned()["Lima city"] == "rejected"
    assert runs.activity().due
    assert any(label.subject.name == "Lima" and not label.true for label in snapshots.take().snapshot.labels)
    iterate(FOUND)
    assert learned()["Lima city"] == "rejected"


def test_an_approval_implies_parents_and_argument_types_until_it_is_undone():
    recorded = verdicts.record([yes("Lima cityIn Peru")])
    implied = ["Lima cityIn Peru", "Lima city", "Lima place", "Peru country", "Peru place"]
    assert learned() == BEFORE | dict.fromkeys(implied, "approved")
    iterate(FOUND | dict.fromkeys(implied, 1.0))
    verdicts.undo(recorded)
    assert learned() == BEFORE


def test_an_implication_stays_while_another_approval_makes_it():
    first, _ = verdicts.record([yes("Lima cityIn Peru"), yes("Chile borders Peru")])
    verdicts.undo([first])
    assert learned()["Peru country"] == "approved"
    assert learned()["Lima city"] == "believed"


def test_a_batch_is_undone_as_one_and_stays_in_the_log():
    batch = verdicts.record([no("Lima city"), yes("Chile country")])[0].batch
    assert verdicts.undo(batch.labels.all()) == 2
    assert verdicts.undo(batch.labels.all()) == 0
    assert learned() == BEFORE
    assert Label.objects.verdicts().count() == 2
    assert [event.after for event in evidence.history(claim("Lima city"))] == ["believed", "rejected", "believed"]


def test_saying_the_same_again_records_nothing():
    verdicts.record([yes("Chile borders Peru")])
    assert verdicts.record([yes("Peru borders Chile"), yes("Paris city")]) == []


@pytest.mark.parametrize(
    ("verdict", "reason"),
    [
        (no("Paris city"), "city cannot both"),
        (no("France place"), "place cannot both"),
        (yes("France person"), "exclude each other"),
        (yes("Paris cityIn Peru"), "cityIn is functional"),
        (yes("Peru borders Peru"), "borders is irreflexive"),
    ],
)
def test_a_contradiction_is_shown_and_nothing_is_recorded(verdict, reason):
    with pytest.raises(ConflictError, match=reason):
        verdicts.record([yes("Chile country"), verdict])
    assert learned() == BEFORE


def test_undoing_a_replacement_brings_back_what_it_replaced():
    recorded = verdicts.record([yes("Paris cityIn Peru")], replace=True)
    assert statuses()["Paris cityIn Peru"] == "approved"
    assert "Paris cityIn France" not in statuses()
    verdicts.undo(recorded)
    assert statuses() == SEEDS | BEFORE


def test_what_was_replaced_stays_out_while_a_later_verdict_contradicts_it():
    verdicts.record([yes("Peru person")])
    second = verdicts.record([yes("Peru country")], replace=True)
    third = verdicts.record([yes("Chile borders Peru")])
    verdicts.undo(second)
    assert learned()["Peru person"] == "candidate"
    verdicts.undo(third)
    assert learned()["Peru person"] == "approved"


def test_a_batch_cannot_contradict_itself_even_with_replace():
    with pytest.raises(ConflictError, match="another of these"):
        verdicts.record([yes("Peru person"), yes("Peru country")], replace=True)


@pytest.mark.parametrize("words", ["Lima town", "Lima cityIn", "Lima city Peru", "Nowhere city"])
def test_a_verdict_must_be_about_a_possible_claim(words):
    with pytest.raises(InputError):
        verdicts.record([yes(words)])
