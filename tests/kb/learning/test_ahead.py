"""A second worker runs the next iteration while the first publishes."""

import pytest

from kb import verdicts
from kb.jobs import leases
from kb.learning import iteration, runs
from kb.models import Belief, Job
from kb.ontology import updates
from kb.sources.adding import add_path
from kb.store import corpus_store
from learners import indexing
from learners.corpus import kept
from learners.integration import scoring
from learners.iteration import Learner
from tests.corpus import do_jobs
from tests.knowledge import no
from tests.world import World


@pytest.fixture(autouse=True)
def world(db, tmp_path, monkeypatch, settings):
    monkeypatch.setattr(indexing, "FEWEST_KEPT", 0)
    monkeypatch.setattr(iteration, "_learners", {})
    ontology, corpus = World.invent(size=20).write(tmp_path)
    updates.load(ontology.read_bytes(), ontology.name)
    add_path(corpus)
    do_jobs()
    settings.REDIS_URL = "redis://never-used"


def help_with_offers():
    while offer := leases.next_in_line(["score"]):
        job, order = leases.claim(offer.pk), offer.arguments["order"]
        brief = scoring.read_brief(corpus_store(), order)
        Learner(corpus_store(), brief.shards).help(brief, order)
        leases.finish(job)


def learn(monkeypatch, iterations, meanwhile):
    """Returns how many iterations the owner had to run itself. Each outcome is checked against a lone learner's."""
    steps, publish = [], iteration.publish

    def publish_slowly(job, run, inputs, outcome):
        meanwhile()
        publish(job, run, inputs, outcome)
        published.append((inputs, outcome))

    published = []
    monkeypatch.setattr(iteration, "publish", publish_slowly)
    runs.start(iterations, ["names"])
    while job := leases.next_in_line(["iterate"], sequel="iterate"):
        iteration.iterate(leases.claim(job.pk), steps.append)
    assert not Job.objects.open().exists() and not corpus_store().files.names(kept.ORDERS)
    for inputs, outcome in published:
        assert outcome == Learner(corpus_store(), inputs.shards).iterate(inputs.snapshot)
    return steps.count("Deciding")


def test_all_iterations_but_the_first_come_from_the_helper_until_beliefs_settle(monkeypatch):
    assert learn(monkeypatch, None, help_with_offers) == 1
    assert Belief.objects.current().filter(status="believed").count() > 50


def test_what_nobody_begins_is_withdrawn(monkeypatch):
    assert learn(monkeypatch, 2, lambda: None) == 2


def test_a_verdict_meanwhile_has_the_helpers_outcome_thrown_away(monkeypatch):
    def help_and_judge():
        help_with_offers()
        if belief := Belief.objects.current().filter(status="believed", predicate__name="painter").first():
            verdicts.record([no("Lima city")._replace(claim=belief.claim)])

    assert learn(monkeypatch, 3, help_and_judge) == 2


def test_an_iteration_that_a_helper_gives_up_is_run_by_the_owner(monkeypatch):
    def fail():
        if offer := leases.next_in_line(["score"]):
            leases.finish(leases.claim(offer.pk), Job.Status.FAILED)

    assert learn(monkeypatch, 2, fail) == 2
