import random

import pytest

from kb import concepts, evidence, verdicts
from kb.jobs import leases
from kb.learning import reports, snapshots
from kb.learning.publishing import OutdatedError
from kb.models import HELD, Belief, Change, Event, Iteration, Job, Name, State
from learners.corpus.document import Span
from learners.outcome import Evidence, Obstacle
from learners.snapshot import concept_id
from tests.knowledge import ONTOLOGY, claim, iterate, learned, load, no, outcome, publish_outcome, statuses, yes

FIRST = {"Lima city": 0.9, "Quito city": 0.85, "Peru city": 0.4}
SECOND = {"Lima city": 0.9, "Quito city": 0.3, "Oslo city": 0.95}
AFTER_FIRST = {"Lima city": "believed", "Quito city": "believed", "Peru city": "candidate"}
AFTER_SECOND = {"Lima city": "believed", "Quito city": "candidate", "Oslo city": "believed"}


@pytest.fixture(autouse=True)
def knowledge(db, monkeypatch):
    monkeypatch.setattr(leases, "TURN", 0)
    load()
    iterate(FIRST)


@pytest.fixture
def meanwhile(monkeypatch):
    """Do something once, after the next iteration's rows are staged and before its pointer moves."""

    def arrange(action):
        real = reports.stage

        def stage(*arguments):
            monkeypatch.setattr(reports, "stage", real)
            real(*arguments)
            action()

        monkeypatch.setattr(reports, "stage", stage)

    return arrange


def test_an_iteration_promotes_demotes_and_drops():
    iterate(SECOND)
    assert learned() == AFTER_SECOND
    assert Iteration.objects.values_list("believed", "promoted", "demoted").get(number=2) == (2, 1, 1)
    assert [belief.sentence for belief in Belief.objects.lately()] == ["Oslo is a city", "Lima is a city"]
    assert [event.after for event in evidence.history(claim("Quito city"))] == ["candidate", "believed"]
    assert Belief.objects.count() == Belief.objects.current().count()


def test_only_real_changes_are_written():
    rows = set(Belief.objects.values_list("id", flat=True))
    iterate(FIRST | {"Lima city": 0.9001, "Peru city": 0.41})
    assert set(Belief.objects.values_list("id", flat=True)) == rows
    iterate(FIRST | {"Lima city": 0.91})
    assert snapshots.take().snapshot.beliefs[claim("Lima city")] == 0.91


def test_a_snapshot_says_how_much_text_has_come_since_the_last_iteration():
    State.objects.update(words=900)
    iterate(FIRST)
    assert snapshots.take().snapshot.new_text == 0
    State.objects.update(words=1000)
    assert snapshots.take().snapshot.new_text == pytest.approx(0.1)


def test_reasons_come_back_as_they_went_in():
    sentence = Evidence("key", Span(0, 15), Span(0, 4), None, "patterns", "_ is a city")
    iterate(FIRST, evidence=(sentence,), obstacle=Obstacle.BOUND, leans_on=(claim("Paris city"),))
    reasons = Belief.objects.current().of(claim("Lima city")).get().reasons
    assert (reasons.scores, reasons.evidence, reasons.obstacle) == ({"patterns": 0.9}, (sentence,), Obstacle.BOUND)
    assert {belief.subject.name for belief in evidence.leaning_on(claim("Paris city"))} == {"Lima", "Quito"}


def test_nobody_sees_half_an_iteration(meanwhile):
    seen = []
    meanwhile(lambda: seen.append(learned()))
    iterate(SECOND)
    assert seen == [AFTER_FIRST]


def test_a_verdict_given_during_publishing_wins_and_is_numbered_first(meanwhile):
    meanwhile(lambda: verdicts.record([no("Oslo city"), no("Peru city")]))
    iterate(SECOND)
    assert learned() == AFTER_SECOND | {"Oslo city": "rejected", "Peru city": "rejected"}
    assert list(Change.objects.order_by("-sequence").values_list("kind", flat=True)[:2]) == ["iteration", "verdicts"]


def test_an_iteration_that_dies_leaves_no_trace(meanwhile):
    meanwhile(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        iterate(SECOND)
    iterate(FIRST)
    assert learned() == AFTER_FIRST
    assert not evidence.history(claim("Oslo city"))


def test_a_worker_that_lost_its_lease_publishes_nothing(meanwhile):
    meanwhile(lambda: Job.objects.open().update(holder="another 1 worker"))
    with pytest.raises(leases.LeaseLostError):
        iterate(SECOND)
    assert learned() == AFTER_FIRST


def test_an_outcome_for_other_predicates_is_not_published(meanwhile):
    meanwhile(lambda: load(ONTOLOGY.replace("person", "human")))
    with pytest.raises(OutdatedError):
        iterate(SECOND)
    assert State.get().iteration == 1


def test_a_verdict_follows_a_merge_and_its_undoing():
    verdicts.record([no("Quito city")])
    iterate({"San_Francisco city": 0.9}, same={"Quito": "San_Francisco"})
    assert learned() == {"San_Francisco city": "rejected"}
    assert concepts.find(concept_id("Quito")).name == "San_Francisco"
    assert [name.concept.name for name in Name.objects.starting_with("QUÍ")] == ["San_Francisco"]
    iterate({"San_Francisco city": 0.9})
    assert learned() == {"San_Francisco city": "believed", "Quito city": "rejected"}
    assert concepts.find(concept_id("Quito")).name == "Quito"


def test_a_verdict_follows_a_split():
    verdicts.record([no("Lima city")])
    iterate({"Lima/Peru city": 0.9}, same={"Lima": "Lima/bean"})
    assert learned() == {"Lima/bean city": "rejected", "Lima/Peru city": "believed"}


def test_a_verdict_given_during_an_iteration_follows_its_merge():
    inputs = snapshots.take()
    verdicts.record([no("Quito city")])
    publish_outcome(inputs, outcome(inputs, {"Lima city": 0.9}, same={"Quito": "Lima"}))
    assert learned() == {"Lima city": "rejected"}


@pytest.mark.parametrize("seed", range(3))
def test_replaying_the_events_gives_the_current_beliefs(seed, meanwhile):
    chance = random.Random(seed)
    claims = [f"{name} {category}" for name in ("Lima", "Quito", "Peru") for category in ("city", "place", "person")]
    given = []

    def judge():
        if given and chance.random() < 0.4:
            verdicts.undo([given.pop(chance.randrange(len(given)))])
        else:
            given.extend(verdicts.record([chance.choice([yes, no])(chance.choice(claims))], replace=True))

    for _ in range(8):
        judge()
        meanwhile(judge)
        iterate({words: chance.random() ** 0.3 for words in chance.sample(claims, 5)})
        statuses()
        mirror = {
            each.claim: (each.after, each.confidence)
            for each in Event.objects.visible().named().order_by("change__sequence", "id")
        }
        held = {each.claim: (each.status, each.confidence) for each in Belief.objects.held().named()}
        assert {key: value for key, value in mirror.items() if value[0] in HELD} == held
