"""When proposals are made, and what the job leaves behind."""

from functools import partial

import pytest
from django.utils import timezone

from kb import verdicts
from kb.browsing import names
from kb.learning import runs, snapshots
from kb.models import Job, State
from kb.proposals import answering, offers, rounds
from kb.sources import adding
from learners.errors import InputError
from tests.corpus import do_jobs
from tests.knowledge import load, yes
from tests.offering import offer, waiting
from tests.world import World

pytestmark = pytest.mark.django_db

WORLD = World.invent()


def due():
    rounds.start_if_due()
    return bool(Job.objects.open().filter(kind="propose").delete()[0])


def settle():
    with State.locked() as state:
        state.last_learned = state.sequence


@pytest.fixture
def text(tmp_path, monkeypatch):
    """The embedding model is left out, as it may need downloading."""
    monkeypatch.setattr(snapshots, "take", partial(snapshots.take, ["names"]))
    adding.add_path(WORLD.write(tmp_path)[1])


def test_with_no_text_there_is_nothing_to_do():
    load()
    assert not due()
    with pytest.raises(InputError, match="no text"):
        rounds.start()


def test_text_alone_brings_categories_and_suggested_seeds_and_a_rejection_holds(text):
    assert not due()
    do_jobs()
    assert names.suggest_seeds(["city"], []) == []
    rounds.start_if_due()
    do_jobs()
    assert {"city", "country", "painter"} <= set(waiting())
    assert set(names.suggest_seeds(["city"], [])) & WORLD.cities.keys()
    assert not due()

    answering.reject(offers.named("city"), None)
    assert rounds.start() == rounds.start()
    do_jobs()
    assert "city" not in waiting()
    assert rounds.up_to_date()


def test_a_round_follows_learning_and_verdicts_wait_for_the_hour(text):
    do_jobs()
    load()
    assert not due()
    settle()
    runs.pause()
    assert not due()
    runs.resume()
    assert due()

    offer()
    verdicts.record([yes("Paris place")])
    settle()
    assert not due()
    State.objects.update(proposed_at=timezone.now() - 2 * rounds.PERIOD)
    assert due()


def test_a_round_that_failed_is_not_tried_again_until_something_changes(text):
    do_jobs()
    with State.locked() as state:
        rounds.fail(state, Job.objects.create(kind="propose", status="failed", error="no memory"), "no memory")
    assert (due(), rounds.failure(), rounds.up_to_date()) == (False, "no memory", False)
