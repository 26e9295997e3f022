"""A knowledge base without learners: outcomes are written by hand, by name, and published for real."""

import time
from collections import Counter

from kb.constraints import canonical
from kb.jobs import leases
from kb.learning import snapshots
from kb.learning.publishing import publish
from kb.models import Belief, Job, Predicate, Run, Status
from kb.ontology import updates
from kb.verdicts import Verdict
from learners.outcome import Concept, Finding, Outcome
from learners.snapshot import Claim, concept_id

ONTOLOGY = """\
categories:
  place:
  city:
    parents: [place]
    seeds: [Paris]
  country:
    parents: [place]
    seeds: [France]
  person:
    negatives: [Paris]
relations:
  cityIn:
    domain: city
    range: country
    functional: true
    seeds: [[Paris, France]]
  borders:
    domain: country
    range: country
    symmetric: true
    irreflexive: true
"""
SEEDS = {"Paris city": "seed", "France country": "seed", "Paris cityIn France": "seed", "Paris person": "rejected"}


def load(text=ONTOLOGY, **options):
    return updates.load(text.encode(), "ontology.yaml", **options)


def claim(words):
    """`claim("Lima city")`, `claim("Lima cityIn Peru")`. "Georgia/state" is one sense of a name."""
    subject, predicate, *object = words.split()
    return Claim(predicate, *(concept_id(*name.split("/")) for name in (subject, *object)))


def yes(words):
    return Verdict(claim(words), True)


def no(words):
    return Verdict(claim(words), False)


def outcome(inputs, probabilities, same=None, **reasons):
    """Claims in words with their probabilities. `same` gives, for a name, the concept that it is taken to mean."""
    same, ontology = same or {}, inputs.snapshot.ontology
    said = {}
    for label in inputs.snapshot.labels:
        subject, *object = (same.get(each.name, each.name) for each in (label.subject, label.object) if each)
        said[label] = " ".join([subject, label.predicate, *object])
    probabilities = probabilities | {words: float(label.true) for label, words in said.items()}
    findings = {canonical(ontology, claim(words)): p for words, p in probabilities.items()}
    concepts = []
    for name in {name for words in probabilities for name in words.split()[::2]}:
        bare, _, sense = name.partition("/")
        others = [other for other in same if same[other] == name and other != bare]
        concepts.append(
            Concept(concept_id(bare, sense), bare, sense, (bare, *others), 1, tuple(map(concept_id, others)))
        )
    return Outcome(
        tuple(Finding(each, p, p >= 0.8, {"patterns": p}, **reasons) for each, p in findings.items()),
        tuple(concepts),
        {label: canonical(ontology, claim(words)) for label, words in said.items()},
        progress=(),
    )


def iterate(probabilities, same=None, **reasons):
    inputs = snapshots.take()
    publish_outcome(inputs, outcome(inputs, probabilities, same, **reasons))


def publish_outcome(inputs, found):
    job = leases.claim(Job.objects.create(kind="iterate").pk)
    try:
        publish(job, Run.objects.create(status=Run.Status.FINISHED), inputs, found)
    finally:
        leases.finish(job)


def statuses():
    """Every current claim in words, with its status. Checks the stored counts on the way."""
    beliefs = list(Belief.objects.current().named())
    counted = Counter((belief.predicate_id, belief.status) for belief in beliefs)
    stored = {
        (each.pk, status): getattr(each, f"{status}_count")
        for each in Predicate.objects.all()
        for status in Status.values
    }
    assert counted == Counter(stored)
    found = {_words(belief): belief.status for belief in beliefs}
    assert len(found) == len(beliefs)
    return found


def learned():
    """`statuses`, less the seeds of `ONTOLOGY` that stand as they were given."""
    return {words: status for words, status in statuses().items() if SEEDS.get(words) != status}


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def _words(belief):
    names = [f"{each.name}/{each.sense}".rstrip("/") for each in (belief.subject, belief.object) if each]
    subject, *object = sorted(names) if belief.predicate.options.get("symmetric") else names
    return " ".join([subject, belief.predicate.name, *object])
