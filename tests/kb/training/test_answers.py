import pytest

from kb.learning import snapshots
from kb.models import Dispute, Predicate
from kb.models.training import Kind, Topic
from kb.training import answers, disputes, history, overlaps
from kb.verdicts import ConflictError
from learners.errors import InputError
from learners.snapshot import Identity, Referent
from tests import atlas
from tests.cast import person
from tests.knowledge import claim, statuses

MORDOR = Topic.of(claim("Mordor city"))
PATTERN = Topic(Kind.PATTERN, "city", atlas.PATTERN)


def say(name, topic, true, **options):
    return answers.answer(topic, true, person(name), channel="site", **options)


def test_a_rejection_can_name_the_right_category_and_both_are_undone_together():
    before = statuses()
    change = say("trainer", MORDOR, False, instead="COUN").change
    assert (statuses()["Mordor city"], statuses()["Mordor country"]) == ("rejected", "approved")
    history.undo(change, person("trainer"))
    assert statuses() == before


def test_an_unclear_category_records_nothing():
    with pytest.raises(InputError, match="could be place or person"):
        say("trainer", MORDOR, False, instead="p")
    assert statuses()["Mordor city"] == "believed"


def test_changing_ones_own_mind_has_to_be_confirmed():
    say("trainer", MORDOR, True)
    with pytest.raises(ConflictError):
        say("trainer", MORDOR, False)
    say("trainer", MORDOR, False, replace=True)
    assert statuses()["Mordor city"] == "rejected"


@pytest.mark.parametrize(("uphold", "status"), [(True, "rejected"), (False, "approved")])
def test_a_disagreement_changes_nothing_until_an_admin_settles_it(uphold, status):
    say("trainer", MORDOR, True)
    assert say("colleague", MORDOR, False, replace=True) == (None, 1)
    assert statuses()["Mordor city"] == "approved"
    [case] = disputes.cases()
    assert [(side.change.user.username, side.true) for side in case.against] == [("trainer", True)]
    disputes.settle(case.dispute, uphold, person("admin"))
    assert statuses()["Mordor city"] == status
    assert not Dispute.objects.exists()


def test_only_an_admin_undoes_someone_elses_step():
    change = say("trainer", MORDOR, False).change
    with pytest.raises(InputError, match="Only an admin"):
        history.undo(change, person("colleague"))
    history.undo(change, person("admin"))
    assert statuses()["Mordor city"] == "believed"


def test_rejecting_a_doubtful_seed_replaces_it_until_that_is_undone():
    seed = Topic.of(claim("France country"), Kind.SEED)
    before = statuses()
    change = say("trainer", seed, False).change
    assert statuses()["France country"] == "rejected"
    assert history.undo(change, person("trainer")) == [seed]
    assert statuses() == before


def test_decisions_reach_the_next_iteration():
    say("trainer", PATTERN, False)
    say("trainer", Topic(Kind.RULE, "cityIn", atlas.RULE), True)
    say("trainer", Topic(Kind.MERGE, "", "Cusco", "Qosqo", ("id", "")), False)
    say("trainer", Topic(Kind.SENSES, "", "Lima"), True)
    snapshot = snapshots.take().snapshot
    assert snapshot.patterns == {("city", atlas.PATTERN): False}
    assert snapshot.rules == {atlas.RULE: True}
    assert snapshot.identities == (Identity(Referent("Cusco", "id"), Referent("Qosqo"), False),)
    assert snapshot.senses == {"Lima": True}


def test_undoing_a_decision_restores_the_one_before_it():
    say("trainer", PATTERN, True)
    assert say("colleague", PATTERN, False).disputed
    history.undo(say("trainer", PATTERN, False).change, person("trainer"))
    assert snapshots.take().snapshot.patterns == {("city", atlas.PATTERN): True}


def test_allowing_both_lifts_the_exclusion_and_can_be_undone():
    [blockage] = overlaps.blockages()
    assert [belief.sentence for belief in blockage.examples] == ["Monaco is a city"]
    change = say("trainer", blockage.topic, True).change
    assert not Predicate.objects.all().ontology().exclusive("city", "country")
    assert overlaps.blockages() == []
    history.undo(change, person("trainer"))
    assert Predicate.objects.all().ontology().exclusive("city", "country")
    assert len(overlaps.blockages()) == 1


def test_history_tells_each_step_in_words():
    say("trainer", MORDOR, False, instead="country")
    say("colleague", Topic(Kind.RULE, "borders", "borders(x,y) <- borders(y,x)"), False)
    assert [(step.sentence, step.true, step.more) for step in history.steps()] == [
        ("If Y borders X, then X borders Y", False, 0),
        ("Mordor is a city", False, 1),
    ]
