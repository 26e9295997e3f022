import pytest
from django.utils import timezone

from kb import verdicts
from kb.jobs import leases
from kb.learning import runs
from kb.models import Iteration, Job, Run, State
from learners.errors import InputError
from tests.knowledge import load, no


@pytest.fixture(autouse=True)
def knowledge(db):
    load()
    State.objects.update(documents=1)


def finish_iteration(changed, believed=1000):
    job, run = leases.claim(Job.objects.open().get().pk), runs.open_run()
    with State.locked() as state:
        state.iteration += 1
        counts = {"believed": believed, "candidates": 0, "promoted": changed, "demoted": 0}
        Iteration.objects.create(number=state.iteration, run=run, started=timezone.now(), **counts)
        leases.finish(job)
        runs.advance(state, run, state.sequence)
    return run.status


def test_beliefs_settle_when_under_half_a_percent_changed_twice_running():
    runs.start()
    assert [finish_iteration(changed) for changed in (1000, 4, 5, 4, 0)] == ["open"] * 4 + ["settled"]
    assert not Job.objects.open()


def test_beliefs_that_only_flicker_settle_once_their_number_is_level():
    runs.start()
    sizes = (950, 965, 980, 995, 1000, 998, 1001, 1000)
    assert [finish_iteration(15, believed) for believed in sizes] == ["open"] * 7 + ["settled"]


def test_a_run_that_never_settles_stops_after_thirty():
    runs.start()
    assert [finish_iteration(100) for _ in range(30)][-2:] == ["open", "finished"]


def test_a_set_number_of_iterations_runs_even_when_settled():
    runs.start(3)
    assert [finish_iteration(0) for _ in range(3)] == ["open", "open", "finished"]


def test_a_second_start_joins_the_first():
    assert runs.start() == runs.start(5)
    assert Job.objects.count() == 1


def test_learning_starts_by_itself_only_when_something_is_new():
    runs.start_if_due()
    finish_iteration(0), finish_iteration(0)
    runs.start_if_due()
    assert runs.open_run() is None
    verdicts.record([no("France person")])
    runs.start_if_due()
    assert runs.open_run()


def test_a_pause_holds_until_it_is_resumed():
    runs.start()
    runs.pause()
    runs.start_if_due()
    assert not Job.objects.open()
    runs.resume()
    assert finish_iteration(100) == "open"


def test_a_cancelled_run_loses_its_lease_and_is_not_started_again():
    runs.start()
    job = leases.claim(Job.objects.get().pk)
    runs.cancel()
    runs.start_if_due()
    assert Run.objects.get().status == "cancelled"
    with pytest.raises(leases.LeaseLostError):
        leases.renew(job)


def test_without_text_it_says_what_to_do():
    State.objects.update(documents=0)
    with pytest.raises(InputError, match="nell add"):
        runs.start()
