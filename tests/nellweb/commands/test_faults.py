"""Real processes and servers, stopped at seeded moments. The beliefs must come out as if nothing had happened."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import redis

from kb import verdicts
from kb.jobs.worker import Dispatcher
from kb.models import Belief, Change, File, Iteration, Job, Occurrence, State
from kb.ontology import updates
from learners.corpus import kept
from learners.indexing import FEWEST_KEPT
from learners.storage import Storage
from tests import servers
from tests.conftest import Nell
from tests.knowledge import eventually, no, statuses
from tests.world import World

WORLD = World.invent(size=20)
LEARN = ("learn", "--iterations", 4, "--without", "names")
SEED = int(os.environ.get("FAULT_SEED", "0"))
DOUBTED = list(WORLD.cities)[-1]

pytestmark = pytest.mark.xdist_group("faults")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """The ontology, the corpus and a verdict."""
    folder = tmp_path_factory.mktemp("world")
    (folder / "verdict.csv").write_text(f"subject,predicate,object,verdict\n{DOUBTED},city,,no\n")
    return *WORLD.write(folder), folder / "verdict.csv"


@pytest.fixture(scope="module")
def undisturbed(files, tmp_path_factory):
    nell = Nell(tmp_path_factory.mktemp("undisturbed"))
    nell("ontology", "load", files[0])
    nell("add", files[1])
    nell("feedback", files[2])
    nell(*LEARN)
    beliefs = exported(nell)
    assert any(row.startswith(f"{DOUBTED}\tcity") and "rejected" in row for row in beliefs)
    return beliefs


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


def test_after_kill_9_in_add_learn_and_publishing_the_same_commands_finish_the_work(nell, corpus, files, undisturbed):
    chance = random.Random(SEED)
    for kind in ("read", "index"):
        running(process := nell.start("add", corpus), kind=kind)
        time.sleep(chance.uniform(0, 0.5))
        kill(process)
    nell("add", corpus)
    assert (File.objects.get().outcome, Occurrence.objects.count()) == ("read", len(WORLD.documents))
    nell("feedback", files[2])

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


def test_two_learn_commands_at_once_share_one_run(nell, corpus, files, undisturbed):
    nell("add", corpus)
    nell("feedback", files[2])
    both = [nell.start(*LEARN) for _ in range(2)]
    assert [process.wait(120) for process in both] == [0, 0]
    assert (State.get().iteration, exported(nell)) == (4, undisturbed)


def test_redis_may_lose_and_repeat_messages_and_workers_may_die(nell, corpus, files, undisturbed, broker, settings):
    nell.env["REDIS_URL"] = settings.REDIS_URL = broker.url
    adding, client = nell.start("add", corpus), redis.from_url(broker.url)
    eventually(lambda: client.llen("nell"))
    client.flushall()
    running(first := nell.start("worker"), kind="index")
    time.sleep(random.Random(SEED).uniform(0, 0.3))
    kill(first)
    second = nell.start("worker")
    assert adding.wait(120) == 0
    nell("feedback", files[2])

    learning = nell.start(*LEARN)
    publishing(second)
    kill(second)
    for _ in range(2):
        nell.start("worker")
    sender = Dispatcher()._task
    while learning.poll() is None:
        for id in Job.objects.values_list("pk", flat=True):
            sender.apply_async((id,))
        time.sleep(0.5)
    assert (learning.returncode, State.get().iteration, exported(nell)) == (0, 4, undisturbed)


def test_workers_that_share_no_disk_outlast_a_crash_of_each_server(files, undisturbed, s3, s3_server, broker, tmp_path):
    def jobs(condition):
        return postgres.query(f"SELECT id FROM kb_job WHERE {condition}")

    def restart(server, until=lambda: time.sleep(1.5)):
        server.stop()
        until()
        server.start()

    with servers.PostgreSQL() as postgres, Nell(tmp_path / "here") as nell, Nell(tmp_path / "there") as elsewhere:
        for each in (nell, elsewhere):
            each.env |= {"DATABASE_URL": postgres.url, "REDIS_URL": broker.url, "AWS_MAX_ATTEMPTS": "1"}
        # Both find the database empty, and would migrate it.
        starting = [nell.start("ontology", "load", files[0]), elsewhere.start("status")]
        assert [process.wait(120) for process in starting] == [0, 0]

        adding = nell.start("add", corpus := shutil.copy(files[1], tmp_path))
        eventually(lambda: jobs("kind = 'read'"))
        Path(corpus).unlink()  # The worker's host does not have it.
        s3_server.stop()
        worker = elsewhere.start("worker")
        held_up = adding.communicate(timeout=120)[1]
        s3_server.start()
        assert "held up: The store s3://" in held_up
        restart(broker)
        eventually(lambda: not jobs("status <> 'done'"))
        nell("feedback", files[2])
        restart(postgres)

        learning = nell.start(*LEARN)
        eventually(lambda: postgres.query("SELECT number FROM kb_iteration"))
        time.sleep(random.Random(SEED).uniform(0, 0.1))
        restart(postgres, until=lambda: learning.wait(60))
        assert "Traceback" not in learning.communicate()[1]
        eventually(lambda: postgres.query("SELECT id FROM kb_run WHERE status = 'finished'"))
        assert (exported(nell), worker.poll()) == (undisturbed, None)
        assert {name.partition("/")[0] for name in Storage(s3).names()}.isdisjoint({"copies", "parcels"})
        assert not list(tmp_path.glob("*here/*"))


def test_workers_share_an_iteration_through_s3_and_a_killed_helpers_piece_is_done_again(files, s3, broker, tmp_path):
    def scoring(status):
        return postgres.query(f"SELECT id FROM kb_job WHERE kind = 'score' AND status = '{status}'")

    def halted_with_an_offer():
        if not scoring("pending"):
            return False
        for child in children(owner):
            child.suspend()
        if not (offers := scoring("pending")):
            resume()
        return offers

    def resume():
        for child in children(owner):
            child.resume()

    # Only a large corpus has its index kept, and so can be helped with.
    notes = (json.dumps({"text": f"Note {number}. " + "It is so. " * 1000}) for number in range(FEWEST_KEPT // 5000))
    (tmp_path / "notes.jsonl").write_text("\n".join(notes))
    with servers.PostgreSQL() as postgres, Nell(tmp_path / "shared") as nell, Nell(tmp_path / "alone") as alone:
        nell.env |= {"DATABASE_URL": postgres.url, "REDIS_URL": broker.url}
        alone.env["NELL_STORE"] = ""
        owner = nell.start("worker", "--concurrency", 1)
        for each in (alone, nell):
            each("ontology", "load", files[0])
            each("add", files[1], tmp_path / "notes.jsonl")
        alone(*LEARN)

        learning = nell.start(*LEARN)
        try:
            eventually(halted_with_an_offer)
            helper = nell.start("worker", "--concurrency", 1)
            begun = eventually(lambda: scoring("running"))
            kill(helper)
            nell.start("worker", "--concurrency", 1)
            eventually(lambda: set(begun) <= set(scoring("done")))
            assert any(name.endswith(".result") for name in Storage(s3).names(kept.ORDERS))
        finally:
            resume()
        assert (learning.wait(120), exported(nell)) == (0, exported(alone))
        eventually(lambda: not scoring("running"))
        assert [Path(name).suffix for name in Storage(s3).names(kept.FOLDER)] == [".arrays", ".parquet"]


@pytest.fixture
def small_disk(tmp_path):
    """A file system of 16 MB at `tmp_path`. Yields a prefix for commands that see it, and our own way to it."""
    mounting = ["sh", "-c", 'mount -t tmpfs -o size=16m tmpfs "$0" && echo mounted && read line', tmp_path]
    command = [servers.need("unshare", "util-linux"), "--map-root-user", "--mount", *mounting]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("This system lets no user mount a file system in a namespace of their own")
        entering = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        yield entering, Path(f"/proc/{holder.pid}/root{tmp_path}")


def fill(ballast, leaving):
    ballast.write_bytes(bytes(shutil.disk_usage(ballast.parent).free - leaving))


def test_on_a_full_disk_commands_say_so_and_later_finish_the_work(small_disk, files, undisturbed, tmp_path):
    nell = Nell(tmp_path)
    nell.prefix, disk = small_disk
    nell("ontology", "load", files[0])
    for command, room in ((("add", files[1]), 130_000), (("feedback", files[2]), 40_000), (LEARN, 300_000)):
        fill(disk / "ballast", room + random.Random(SEED).randrange(10_000))
        assert re.search("No space left|disk is full|disk I/O", nell(*command, succeeds=False).stderr)
        (disk / "ballast").unlink()
        nell(*command)
    assert exported(nell) == undisturbed
