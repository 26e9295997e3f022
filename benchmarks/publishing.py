"""What it costs to publish an iteration, and to query the result, on invented findings.

    python -m benchmarks.publishing [FINDINGS]

It uses a temporary NELL_HOME. To measure PostgreSQL, set DATABASE_URL to an empty database.
"""

import os
import random
import sys
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory

import django

from learners.corpus.document import Span
from learners.ontology import Category, Ontology, Relation
from learners.outcome import Concept, Evidence, Finding, Outcome
from learners.snapshot import Claim, concept_id

ONTOLOGY = Ontology(
    tuple(Category(f"category{n}") for n in range(24)),
    tuple(Relation(f"relation{n}", "category0", "category1") for n in range(6)),
)
READERS = ("patterns", "spelling", "definitions", "lists", "names")


def invent(size: int) -> Outcome:
    """One finding in ten is believed. Each has four sentences, and two names in three findings are new."""
    chance = random.Random(0)
    names = [f"Name {n}" for n in range(2 * size // 3)]
    concepts = tuple(Concept(concept_id(name), name, "", (name,), 5) for name in names)
    predicates = ONTOLOGY.categories + ONTOLOGY.relations
    findings: dict[Claim, Finding] = {}
    while len(findings) < size:
        predicate = chance.choice(predicates)
        object = chance.choice(concepts[:200]).id if isinstance(predicate, Relation) else ""
        claim, probability = Claim(predicate.name, chance.choice(concepts).id, object), chance.random()
        sentence = Evidence(claim.subject, Span(120, 260), Span(130, 142), None, "patterns", "the mayor of _")
        teachers = tuple(Claim(predicate.name, each.id, object) for each in chance.sample(concepts, 3))
        scores = {reader: chance.random() for reader in READERS}
        believed = probability > 0.9
        findings[claim] = Finding(claim, probability, believed, scores, (sentence,) * 4, leans_on=teachers * believed)
    return Outcome(tuple(findings.values()), concepts, {}, ())


def measure(size: int) -> None:
    from kb import evidence, exports, install, overview, verdicts
    from kb.jobs import leases
    from kb.learning import snapshots
    from kb.learning.publishing import publish
    from kb.models import Belief, Job, Name, Predicate, Run
    from kb.ontology import updates
    from kb.ontology.definition import Definition

    install.prepare()
    updates.apply(Definition(ONTOLOGY))
    first = invent(size)
    moved = tuple(
        each._replace(probability=each.probability * (0.9 if n % 10 == 0 else 1))
        for n, each in enumerate(first.findings)
    )
    for name, outcome in [("first", first), ("a tenth changed", Outcome(moved, first.concepts, {}, ()))]:
        job = leases.claim(Job.objects.create(kind="iterate").pk)
        assert job
        started = time.process_time()
        publish(job, Run.objects.create(status=Run.Status.FINISHED), snapshots.take(), outcome)
        print(f"publish, {name}: {time.process_time() - started:.2f} CPU-s")

    claim, predicate = first.findings[0].claim, Predicate.objects.get(name="category3")
    current, relation = Belief.objects.current().named(), next(each.claim for each in moved if each.claim.object)
    queries: dict[str, Callable[[], object]] = {
        "a predicate's beliefs": lambda: list(current.filter(predicate=predicate, held=True).best_first()[:50]),
        "its candidates": lambda: list(current.filter(predicate=predicate, status="candidate").best_first()[:50]),
        "learned lately": lambda: list(Belief.objects.lately().named()[:20]),
        "a belief and its history": lambda: (current.of(claim).get(), list(evidence.history(claim))),
        "what leans on it": lambda: list(evidence.leaning_on(claim)[:50]),
        "a hub's beliefs": lambda: list(current.filter(object=relation.object).best_first()[:50]),
        "names by prefix": lambda: list(Name.objects.starting_with("name 12")[:20]),
        "overview": overview.overview,
        "a verdict and its undoing": lambda: verdicts.undo(verdicts.record([verdicts.Verdict(relation, False)])),
    }
    for name, query in queries.items():
        print(f"{name}: {1000 * sorted(_seconds(query) for _ in range(9))[4]:.1f} ms")
    started = time.process_time()
    sum(map(len, exports.export("tsv", ["all"])))
    print(f"export: {time.process_time() - started:.2f} CPU-s")


def _seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ |= {"NELL_HOME": home, "DJANGO_SETTINGS_MODULE": "nellweb.settings"}
        django.setup()
        measure(int(sys.argv[1]) if sys.argv[1:] else 80_000)
