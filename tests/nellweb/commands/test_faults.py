"""Real processes, killed at seeded moments. The beliefs must come out as if nothing had happened."""

import os
import random
import signal
import time
from contextlib import suppress

import psutil
import pytest
import redis

from kb import verdicts
from kb.jobs.worker import Dispatcher
from kb.models import Belief, Change, File, Iteration, Job, Occurrence, State
from kb.ontology import updates
from tests.conftest import Nell
from tests.knowledge import eventually, no, statuses
from tests.world import World

WORLD = World.invent(size=20)
LEARN = ("learn", "--iterations", 4, "--without", "names")
SEED = int(os.environ.get("FAULT_SEED", "0"))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return WORLD.write(tmp_path_factory.mktemp("world"))


@pytest.fixture(scope="module")
def undisturbed(files, tmp_path_factory):
    nell = Nell(tmp_path_factory.mktemp("undisturbed"))
    nell.env["DATABASE_URL"] = ""
    nell("ontology", "load", files[0])
    nell("add", files[1])
    nell(*LEARN)
    return exported(nell)


@pytest.fixture
def corpus(nell, files):
    updates.load(files[0].read_bytes(), files[0].name)
    return files[1]


def exported(nell):
    return sorted(nell("export", "--status", "all").stdout.splitlines())


def running(process, **described):
    """Wait until the process has such a job in hand, or has ended."""
    jobs = Job.objects.filter(status="running", holder__contains=f" {process.pid} ", **described)
    eventually(lambda: process.poll() is not None or jobs.exists())


def publishing(process):
    staging = Change.objects.filter(sequence=None)
    running(process, kind="iterate")
    while process.poll() is None and not staging.exists():
        time.sleep(0.002)


def children(process):
    with suppress(psutil.NoSuchProcess):
        return [each for each in psutil.Process(process.pid).children() if "spawn_main" in " ".join(each.cmdline())]
    return []


def kill(process):
    """Its children share its standard error, so that ends only once they have followed it."""
    process.kill()
    process.communicate(timeout=30)


def test_after_kill_9_in_add_learn_and_publishing_the_same_commands_finish_the_work(nell, corpus, undisturbed):
    chance = random.Random(SEED)
    for kind in ("read", "index"):
        running(process := nell.start("add", corpus), kind=kind)
        time.sleep(chance.uniform(0, 0.5))
        kill(process)
    nell("add", corpus)
    assert (File.objects.get().outcome, Occurrence.objects.count()) == ("read", len(WORLD.documents))

    publishing(process := nell.start(*LEARN))
    time.sleep(chance.uniform(0, 0.05))
    kill(process)
    statuses()  # No half of an iteration is visible.
    process = nell.start(*LEARN)
    running(process, kind="iterate", step__gt="")
    time.sleep(chance.uniform(0, 0.3))
    for child in children(process):
        child.kill()
    assert process.wait(120) == 0
    assert (State.get().iteration, exported(nell)) == (4, undisturbed)


def test_ctrl_c_stops_quietly_and_a_verdict_given_before_it_stands(nell, corpus):
    nell("add", corpus)
    process = nell.start("learn", "--iterations", 1000, "--without", "names")
    eventually(Iteration.objects.exists)
    doubted = Belief.objects.current().filter(status="believed", predicate__name="city").first().claim
    verdicts.record([no("Lima city")._replace(claim=doubted)])
    for each in [*children(process), process]:  # As a terminal sends it.
        each.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=30)[1]
    assert (process.returncode, Job.objects.filter(status="running").count()) == (130, 0)
    nell("learn", "--iterations", 1, "--without", "names")
    assert Belief.objects.current().of(doubted).get().status == "rejected"


def test_redis_may_lose_and_repeat_messages_and_a_worker_may_die(nell, corpus, undisturbed, redis_url, settings):
    nell.env["REDIS_URL"] = settings.REDIS_URL = redis_url
    adding, broker = nell.start("add", corpus), redis.from_url(redis_url)
    eventually(lambda: broker.llen("nell"))
    broker.flushall()
    first = nell.start("worker")
    assert adding.wait(120) == 0

    learning = nell.start(*LEARN)
    publishing(first)
    kill(first)
    for _ in range(2):
        nell.start("worker")
    sender = Dispatcher()._task
    while learning.poll() is None:
        for id in Job.objects.values_list("pk", flat=True):
            sender.apply_async((id,))
        time.sleep(0.5)
    assert (learning.returncode, State.get().iteration, exported(nell)) == (0, 4, undisturbed)
