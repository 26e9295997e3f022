"""The whole loop, through the real command, on an invented world."""

import csv
import io
import json
import re
from urllib.request import ProxyHandler, build_opener

import pytest

from kb.models import Iteration, Job, Run, State
from kb.ontology import updates
from tests.knowledge import eventually
from tests.world import World

WORLD = World.invent()
QUICKLY = ("--without", "names")


@pytest.fixture
def corpus(nell, tmp_path):
    ontology, corpus = WORLD.write(tmp_path)
    updates.load(ontology.read_bytes(), ontology.name)
    return corpus


def beliefs(nell):
    rows = csv.DictReader(io.StringIO(nell("export", "--format", "tsv", "--status", "all").stdout), delimiter="\t")
    return {(row["subject"], row["predicate"], row["object"]): row["status"] for row in rows}


def test_from_a_new_install_to_corrected_beliefs(nell, tmp_path):
    if nell.env["DATABASE_URL"].startswith("sqlite"):
        nell.env |= {"DATABASE_URL": "", "NELL_HOME": str(tmp_path / "new")}
    ontology, corpus = WORLD.write(tmp_path)
    ontology.write_text(WORLD.ontology.replace(f'"{WORLD.painters[0]}"', '"Nobody Atall"'))
    nell("ontology", "load", ontology)
    nell("add", corpus)
    assert "seeds of painter: Nobody Atall" in nell("learn", *QUICKLY).stderr
    believed = {claim for claim, status in beliefs(nell).items() if status == "believed"}
    assert len(believed & WORLD.truth) >= max(100, 0.95 * len(believed))

    doubted = min(claim for claim in believed if claim[1] == "city")
    (tmp_path / "verdicts.csv").write_text(f"subject,predicate,object,verdict\n{','.join(doubted)},no\n")
    nell("feedback", tmp_path / "verdicts.csv")
    status = json.loads(nell("status", "--json").stdout)
    assert status["beliefs"]["rejected"] == 1
    assert status["beliefs"]["believed"] == len(believed) - 1
    assert status["documents"] == len(WORLD.documents)


def test_serve_learns_from_what_is_added_beside_it(nell, corpus):
    server = nell.start("serve", "--port", "0")
    address = next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.:]+/", line)))
    nell("add", corpus)
    eventually(lambda: Iteration.objects.filter(believed__gt=0).exists())
    assert build_opener(ProxyHandler({})).open(address).status == 200
    server.terminate()
    assert server.wait(30) == 0
    assert not Job.objects.filter(status="running")


def test_a_second_learn_follows_the_first_and_takes_over_when_it_is_killed(nell, corpus):
    nell("add", corpus)
    first = nell.start("learn", "--iterations", 3, *QUICKLY)
    eventually(lambda: Job.objects.filter(kind="iterate", status="running").exists())
    second = nell.start("learn", "--iterations", 3, *QUICKLY)
    assert "Following" in second.stderr.readline()
    first.kill()
    assert second.wait(120) == 0
    assert (Run.objects.get().status, State.get().iteration) == ("finished", 3)


def test_with_redis_the_jobs_are_done_by_a_worker(nell, corpus, redis_url):
    nell.env["REDIS_URL"] = redis_url
    worker = nell.start("worker")
    nell("add", corpus)
    nell("learn", "--iterations", 1, *QUICKLY)
    assert Iteration.objects.get().believed
    assert {int(job.holder.split()[1]) for job in Job.objects.all()} == {worker.pid}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lern"], "Did you mean `nell learn`"),
        (["learn"], "nell ontology load"),
        (["add", "missing"], "no file or folder missing"),
        (["ontology", "load", "missing"], "missing: No such file"),
        (["export", "--format", "xls"], "The formats are"),
    ],
)
def test_a_mistake_gets_one_clear_message(nell, arguments, message):
    result = nell(*arguments, succeeds=False)
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_help_lists_the_commands_and_leaves_nothing_behind(nell, tmp_path):
    nell.env["NELL_HOME"] = str(tmp_path / "new")
    assert {"demo", "add", "learn", "export", "serve"} <= set(nell("--help").stdout.split())
    assert not (tmp_path / "new").exists()


def test_a_vocabulary_binds_from_the_first_iteration_and_what_the_text_lacks_of_it_stays(nell, corpus, tmp_path):
    city = [*WORLD.cities][-1]
    (tmp_path / "terms.csv").write_text(f"id,name,category\nT1,{city},painter\nT2,Atlantis,city\n")
    nell("add", corpus)
    nell("import", tmp_path / "terms.csv")
    nell("learn", "--iterations", 1, *QUICKLY)
    found = beliefs(nell)
    assert (found[city, "painter", ""], found["Atlantis", "city", ""]) == ("approved", "approved")
    assert found.get((city, "city", "")) != "believed"
    assert sum(status == "believed" for (_, predicate, _), status in found.items() if predicate == "city") > 40
