"""A knowledge base of any size for the benchmarks, in which a belief's number says all about it."""

import json
import random
from dataclasses import replace
from functools import cache, lru_cache
from hashlib import blake2b

import numpy as np

from learners.corpus.document import Document, Span
from learners.discovery.proposal import SEEDS, Proposal
from learners.ontology import Category, Ontology, Relation
from learners.outcome import Concept, Evidence, Feature, Finding, LearnedRule, Obstacle, Outcome, Progress, Stage
from learners.snapshot import Claim, concept_id

CATEGORIES, RELATIONS = 24, 6
CLAIMS_A_CONCEPT = 2
HUBS = 20
"""The objects of all relations, so that at a million beliefs each has ten thousand."""
CANDIDATES = 0.2
"""For each belief."""
DOCUMENTS, SHARDS = 8000, 4
"""The same at every size: a page reads only the documents that it quotes."""
PROPOSALS = 100
READERS = ("patterns", "spelling", "definitions", "lists", "names")
ONTOLOGY = Ontology(
    (Category("thing"), *(Category(f"category{n}", ("thing",)) for n in range(CATEGORIES))),
    tuple(Relation(f"relation{n}", "thing", "thing") for n in range(RELATIONS)),
)


def ontology_file() -> str:
    categories = {each.name: {"parents": each.parents} for each in ONTOLOGY.categories}
    relations = {each.name: {"domain": each.domain, "range": each.range} for each in ONTOLOGY.relations}
    return json.dumps({"categories": categories, "relations": relations}, indent=1)


@lru_cache(maxsize=1 << 16)
def name(number: int) -> str:
    letters = blake2b(str(number).encode(), digest_size=6).digest()
    return "".join("bdklmnst"[each % 8] + "aeiou"[each // 8 % 5] for each in letters).title()


@lru_cache(maxsize=1 << 16)
def concept(number: int) -> str:
    return concept_id(name(number), str(number))


def claim(number: int) -> Claim:
    """A concept's claims follow each other, and have different predicates."""
    which, subject = number % (CATEGORIES + RELATIONS), concept(number // CLAIMS_A_CONCEPT)
    if which < CATEGORIES:
        return Claim(f"category{which}", subject)
    return Claim(f"relation{which - CATEGORIES}", subject, concept(number // (CATEGORIES + RELATIONS) % HUBS))


def document(number: int) -> Document:
    return _document(number % DOCUMENTS)


@cache
def _document(number: int) -> Document:
    sentence = f"The mayor of {name(number)} opened a school near {name((number + 1) % DOCUMENTS)} in the year {{}}. "
    return Document("".join(map(sentence.format, range(1900, 1912))).strip(), name(number))


def _evidence(number: int) -> Evidence:
    return Evidence(document(number).key, Span(0, 76), Span(13, 25), None, "patterns", f"the mayor {number % 50} of _")


def outcome(size: int) -> Outcome:
    """Each belief has four sentences in as many documents, five scores, and three beliefs that it leans on."""
    chance, total, step = random.Random(0), int(size * (1 + CANDIDATES)), CATEGORIES + RELATIONS
    claims = [claim(number) for number in range(total)]
    evidence = list(map(_evidence, range(DOCUMENTS)))
    findings = []
    for number, each in enumerate(claims):
        scores, sentences = {reader: chance.random() for reader in READERS}, tuple(chance.choices(evidence, k=4))
        if number < size:
            teachers = tuple(claims[(number + step * chance.randrange(1, 50)) % (size - size % step)] for _ in range(3))
            findings.append(Finding(each, 0.8 + chance.random() / 5, True, scores, sentences, leans_on=teachers))
        else:
            obstacle, rival = (Obstacle.CONFLICT, claims[number ^ 1]) if number % 5 == 0 else (None, None)
            findings.append(Finding(each, 0.8 * chance.random(), False, scores, sentences, None, obstacle, rival))
    predicates = [each.name for each in ONTOLOGY.categories] + [each.name for each in ONTOLOGY.relations]
    return Outcome(
        tuple(findings),
        tuple(Concept(concept(n), name(n), "", (name(n),), n % 97) for n in range(total // CLAIMS_A_CONCEPT + 1)),
        {},
        tuple(Progress(each, Stage.LEARNING, 0.9, dict.fromkeys(READERS, 0.1)) for each in predicates),
        tuple(Feature(each, "patterns", f"the mayor {n} of _", n, 0.9, 9) for each in predicates for n in range(200)),
        tuple(LearnedRule(each, f'{each}(x) <- relation0(x,"{n}")', 0.9, 9) for each in predicates for n in range(60)),
    )


def shaken(found: Outcome) -> Outcome:
    chance = random.Random()
    findings = (
        each._replace(probability=each.probability - chance.uniform(0.02, 0.05))
        if each.believed and chance.random() < 0.1
        else each
        for each in found.findings
    )
    return replace(found, findings=tuple(findings))


def calculate() -> None:
    """Keeps a core busy outside the GIL, as the learners' array code does."""
    numbers = np.random.default_rng(0).random(1 << 20)
    while True:
        np.sort(numbers)


def install(size: int) -> Outcome:
    """Fill NELL_HOME, unless an earlier run has."""
    from django.core.files.base import ContentFile
    from django.db import connection
    from django.utils.module_loading import import_string

    from kb import install
    from kb.jobs import leases
    from kb.jobs.kinds import KINDS
    from kb.models import Job, State
    from kb.ontology import updates
    from kb.ontology.definition import Definition
    from kb.sources.uploads import add_upload

    install.prepare()
    found = outcome(size)
    if not State.get().iteration:
        updates.apply(Definition(ONTOLOGY))
        for shard in range(SHARDS):
            records = (
                {"title": each.title, "text": each.text} for each in map(document, range(shard, DOCUMENTS, SHARDS))
            )
            add_upload([ContentFile("\n".join(map(json.dumps, records)).encode(), "text.jsonl")])
        while (pending := Job.objects.open().order_by("pk").first()) and (job := leases.claim(pending.pk)):
            import_string(KINDS[job.kind].work)(job, lambda step: None)
            leases.finish(job)
        publish(found)
        if connection.vendor == "postgresql":
            connection.cursor().execute("VACUUM ANALYZE")  # As autovacuum would within minutes.
    return found


def propose() -> None:
    from kb.jobs import leases
    from kb.learning import snapshots
    from kb.models import Job
    from kb.proposals.proposing import store

    seeds = [tuple((name(SEEDS * n + seed),) for seed in range(SEEDS)) for n in range(PROPOSALS)]
    found = [
        Proposal(0.8, "Many are.", seeds[n], (_evidence(n),), (f"kind{n}",), Category(f"kind{n}"))
        for n in range(PROPOSALS)
    ]
    job = leases.claim(Job.objects.create(kind="propose").pk)
    assert job
    store(job, snapshots.take(), found)
    leases.finish(job)


def publish(found: Outcome) -> None:
    from kb.jobs import leases
    from kb.learning import publishing, snapshots
    from kb.models import Job, Run

    job = leases.claim(Job.objects.create(kind="iterate").pk)
    assert job
    publishing.publish(job, Run.objects.create(status=Run.Status.FINISHED), snapshots.take(), found)
    leases.finish(job)
