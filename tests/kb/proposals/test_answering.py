"""Accepting, rejecting and undoing, on an ontology that may have changed since the proposal was made."""

from dataclasses import replace

import pytest

from kb import verdicts
from kb.models import Change, Question
from kb.ontology import edits, updates
from kb.ontology.definition import OntologyError, Seed
from kb.proposals import answering, offers
from kb.training import answers, cards, history, questions
from learners.errors import InputError
from tests.cast import person
from tests.knowledge import iterate, load, no, statuses
from tests.offering import category, constraint, offer, relation, waiting

RIVER = category("river", "Nile", "Rhine", parents=("place",), overlaps=("canal",))
CAPITAL = relation("capital", "city", "country", ("Lima", "Peru"), ("Paris", "Spain"), parents=("cityIn",))


@pytest.fixture(autouse=True)
def ontology(db):
    load()


def accept(name, who="trainer"):
    return answering.accept(offers.named(name), person(who))


def declared(name):
    return updates.current().ontology[name]


def seeds(name):
    return [seed[1:3] for seed in updates.current().seeds if seed.predicate == name]


def test_an_accepted_category_is_a_predicate_like_any_other_until_that_is_undone():
    offer(RIVER)
    before = updates.current()
    change = accept("river")
    assert declared("river") == replace(RIVER.category, overlaps=())
    assert (statuses()["Nile river"], waiting()) == ("seed", [])
    assert history.steps()[0].sentence == "Add the category “river”"
    history.undo(change, person("trainer"))
    assert (updates.current(), waiting()) == (before, ["river"])


def test_seeds_that_contradict_a_seed_or_a_verdict_are_left_out():
    iterate({"Rhine place": 0.9})
    verdicts.record([no("Rhine place")])
    offer(replace(RIVER, seeds=(*RIVER.seeds, ("Paris",))), CAPITAL)
    accept("river"), accept("capital")
    assert (seeds("river"), seeds("capital")) == ([("Nile", "")], [("Lima", "Peru")])


@pytest.mark.parametrize(
    "said",
    [("inverse_functional", "borders"), ("overlaps", "city", "person"), ("parents", "person", "place")],
)
def test_a_constraint_is_declared_and_taken_back(said):
    load("categories: {place: , city: , person: }\nrelations: {borders: {domain: city, range: city}}", replace=True)
    offer(constraint(*said))
    before, change = updates.current(), accept(waiting()[0])
    assert getattr(declared(said[1]), said[0]) == (said[2:] or True)
    history.undo(change, person("trainer"))
    assert updates.current() == before


def test_a_constraint_that_the_seeds_break_is_not_offered():
    edits.save(edits.Edit("cityIn", declared("cityIn"), [Seed("cityIn", "Lyon", "France")]), None)
    offer(constraint("inverse_functional", "cityIn"), constraint("overlaps", "city", "country"))
    assert waiting() == ["city:overlaps:country"]


def test_a_rejected_proposal_outlasts_every_round_and_the_open_ones_do_not():
    offer(RIVER, CAPITAL)
    answering.reject(offers.named("river"), person("trainer"))
    offer(RIVER, category("lake", "Erie"))
    assert {each.name: each.status for each in offers.every()} == {"river": "rejected", "lake": "open"}
    with pytest.raises(InputError, match="only an admin"):
        accept("river", "colleague")
    accept("river", "admin")
    assert seeds("river")


def test_no_late_answer_takes_away_a_predicate_or_the_work_done_on_it():
    offer(RIVER)
    stale, change = offers.named("river"), accept("river")
    with pytest.raises(InputError, match="has been accepted"):
        answering.reject(stale, person("admin"))
    with pytest.raises(InputError, match="no longer fits"):
        answering.accept(stale, person("admin"))
    edits.save(edits.Edit("river", declared("river"), [Seed("river", "Elbe")]), None)
    with pytest.raises(InputError, match="would be lost"):
        history.undo(change, person("trainer"))
    assert len(seeds("river")) == 3


def test_proposals_follow_renamed_predicates_and_go_when_the_ontology_overtakes_them():
    offer(RIVER, CAPITAL, constraint("overlaps", "person", "city"))
    edits.save(edits.Edit("city", replace(declared("city"), name="town")), None)
    edits.save(edits.Edit("", replace(RIVER.category, name="River", overlaps=())), None)
    edits.remove("person", None)
    assert waiting() == ["capital"]
    accept("capital")
    assert declared("capital").domain == "town"


def test_ticked_categories_find_their_parents_and_overlaps_among_each_other():
    drug, poison = (
        category("drug", "morphine", "heparin", overlaps=("poison",)),
        category("poison", "ricin", "lead", overlaps=("drug",)),
    )
    offer(category("opioid", "morphine", parents=("drug",)), drug, poison)
    keys = {name: offers.named(name).key for name in ("opioid", "poison", "drug")}
    ticked = {keys["opioid"]: ["morphine"], keys["drug"]: ["morphine", "made up"], keys["poison"]: []}
    changes = Change.objects.count()
    with pytest.raises(InputError, match="Tick some seeds of poison"):
        answering.accept_ticked(keys.values(), ticked, person("trainer"))
    assert Change.objects.count() == changes
    answering.accept_ticked(keys.values(), ticked | {keys["poison"]: ["lead"]}, person("trainer"))
    assert (declared("opioid").parents, seeds("drug")) == (("drug",), [("morphine", "")])
    assert not updates.current().ontology.exclusive("drug", "poison")


def test_an_edit_that_makes_no_sense_leaves_the_proposal_open():
    offer(RIVER)
    with pytest.raises(OntologyError):
        answering.accept(offers.named("river"), person("trainer"), edits.Edit("", replace(RIVER.category, name="city")))
    assert waiting() == ["river"]


def test_the_queue_has_proposals_among_its_questions_through_every_iteration():
    offer(RIVER, CAPITAL)
    iterate({f"Town{n} city": 0.8 + n / 200 for n in range(30)})
    asked = Question.objects.filter(lane="queue").order_by("-worth", "id")
    assert [at for at, each in enumerate(asked) if each.topic.kind == "proposal"] == [6, 17]
    trainer = person("trainer")
    while (question := questions.next_for(trainer, "queue")).topic.kind != "proposal":
        questions.skip(trainer, question.topic)
    assert cards.card(question).declared.parents == ("place",)
    answers.answer(question.topic, True, trainer, channel="queue")
    assert seeds("river")
    assert questions.next_for(trainer, "queue").key != question.key
    assert answers.answer(question.topic, False, person("colleague"), channel="queue").disputed
