import subprocess
from datetime import timedelta

import pytest
from django.utils import timezone

from kb.jobs import leases, outages, running
from kb.jobs.kinds import KINDS
from kb.jobs.worker import working
from kb.learning import runs
from kb.models import File, Job, State
from kb.sources.adding import add_path
from tests.knowledge import eventually, load


def test_a_worker_goes_on_to_the_next_iteration_before_others_may_unless_a_job_has_waited_longer(db):
    waiting = Job.objects.create(kind="read")
    following = Job.objects.create(kind="iterate", due=timezone.now() + timedelta(minutes=1))
    assert leases.next_in_line(KINDS, sequel="iterate") == waiting
    leases.claim(waiting.pk)
    assert leases.next_in_line(KINDS, sequel="iterate") == following
    assert leases.next_in_line(KINDS, following.pk) is None


def test_a_worker_whose_lane_is_busy_leaves_that_lanes_jobs_to_others_and_does_the_rest(db, monkeypatch):
    def run_in_child(job, kind):
        done.append(job.kind)
        if job.kind == "iterate":
            runner.run(scoring.pk)  # As another of its threads would.
        leases.finish(job)

    runner, done = running.Runner(KINDS), []
    monkeypatch.setattr(runner, "_run_in_child", run_in_child)
    iterating, scoring, _ = (Job.objects.create(kind=kind) for kind in ("iterate", "score", "embed"))
    runner.run(iterating.pk)
    assert done == ["iterate", "embed", "score"]


def test_a_job_delivered_twice_is_claimed_once(db):
    id = Job.objects.create(kind="read").pk
    assert leases.claim(id)
    assert leases.claim(id) is None


@pytest.mark.parametrize("holder", ["alive", "dead", "silent"])
def test_a_job_is_released_when_its_holder_is_dead_or_its_lease_has_run_out(db, holder):
    host, _, token = leases.claim(Job.objects.create(kind="read").pk).holder.split()
    if holder == "dead":
        with subprocess.Popen(["true"]) as process:
            Job.objects.update(holder=f"{host} {process.pid} {token}")
    if holder == "silent":
        Job.objects.update(lease=timezone.now() - timedelta(minutes=1))
    leases.release_abandoned()
    assert Job.objects.get().status == ("running" if holder == "alive" else "pending")


def test_a_run_that_was_stopped_between_iterations_does_not_hold_up_one_with_other_options(db, monkeypatch):
    monkeypatch.setattr(leases, "PICK_UP", timedelta(seconds=0.5))
    load()
    State.objects.update(documents=1)
    runs.start(1000)
    leases.await_pick_up("iterate")
    assert runs.start(1).wanted == 1


def test_a_job_that_always_crashes_ends_with_a_clear_error(transactional_db, monkeypatch):
    monkeypatch.setitem(KINDS, "iterate", KINDS["iterate"]._replace(work="tests.kb.jobs.troubles.crash"))
    load()
    State.objects.update(documents=1)
    run = runs.start()
    with working(chores=[runs.start_if_due]):
        eventually(lambda: not runs.open_run())
    run.refresh_from_db()
    assert (run.status, run.error) == ("failed", "OSError: Bad sector, 3 times")
    assert not Job.objects.open()


def test_a_file_that_crashes_or_hangs_its_parser_does_not_stop_the_rest(transactional_db, monkeypatch, tmp_path):
    monkeypatch.setitem(KINDS, "read", KINDS["read"]._replace(work="tests.kb.jobs.troubles.read_badly", patience=4))
    monkeypatch.setattr(running, "MOST_ATTEMPTS", 1)
    for name in ("a", "crashes", "hangs", "z"):
        (tmp_path / f"{name}.txt").write_text(f"This is the text of the file that we call {name}.")
    add_path(tmp_path)
    with working():
        eventually(lambda: not Job.objects.open())
    files = list(File.objects.order_by("name"))
    assert [file.outcome for file in files] == ["read", "failed", "failed", "read"]
    assert "exited with status 7" in files[1].reason
    assert "no progress" in files[2].reason


def test_an_outage_costs_no_attempt_and_the_job_is_done_when_it_ends(transactional_db, monkeypatch, home, tmp_path):
    monkeypatch.setitem(KINDS, "read", KINDS["read"]._replace(work="tests.kb.jobs.troubles.read_when_there_is_room"))
    monkeypatch.setattr(running, "MOST_ATTEMPTS", 1)
    monkeypatch.setattr(outages, "RETRY", timedelta(seconds=0.5))
    (home / "full").touch()
    (tmp_path / "a.txt").write_text("This is the text of the one file that we have.")
    add_path(tmp_path)
    began = timezone.now()
    with working():
        assert "No space left" in eventually(lambda: outages.since(began))
        (home / "full").unlink()
        eventually(lambda: not Job.objects.open())
    assert File.objects.get().outcome == "read"
