"""A small knowledge base with one of everything that the site shows, and markup wherever users can put text."""

import json
from dataclasses import replace

from django.core.files.base import ContentFile
from django.utils.module_loading import import_string

from kb.jobs import leases
from kb.jobs.kinds import KINDS
from kb.learning import snapshots
from kb.models import Job
from kb.sources import uploads
from learners.corpus.document import Document, Span
from learners.outcome import Evidence, Feature, Inference, LearnedRule, Obstacle, Progress, Stage, Stance
from tests.knowledge import ONTOLOGY, claim, load, outcome, publish_outcome

MARKUP = "<blink>"
SENTENCES = [
    "Lima is a city in Peru.",
    "The mayor of Cusco spoke.",
    f"The mayor of {MARKUP}Oslo spoke.",
    "Mordor is not a city.",
]
DOCUMENT = Document(" ".join(SENTENCES), f"{MARKUP} and other cities")
PATTERN = f"{MARKUP} mayor of _"
RULE = "cityIn(x,y) <- cityIn(x,z), borders(z,y)"
SAME = {"Cuzco": "Cusco", "Qosqo": "Cusco"}
PROBABILITIES = {
    "Lima city": 0.99,
    "Cusco city": 0.95,
    f"{MARKUP}Oslo city": 0.94,
    "Mordor city": 0.82,
    "Gondor city": 0.9,
    "Rohan city": 0.91,
    "Quito city": 0.7,
    "Peru country": 0.99,
    "Chile country": 0.98,
    "Monaco country": 0.97,
    "Monaco city": 0.3,
    "Lima cityIn Peru": 0.98,
    "Cusco cityIn Peru": 0.93,
    "Rohan cityIn Chile": 0.85,
    "Peru borders Chile": 0.97,
}


def do_jobs():
    while pending := Job.objects.open().order_by("pk").first():
        job = leases.claim(pending.pk)
        import_string(KINDS[job.kind].work)(job, lambda step: None)
        leases.finish(job)


def add_text():
    record = json.dumps({"title": DOCUMENT.title, "text": DOCUMENT.text, "url": "javascript:alert(1)"})
    uploads.add_upload([ContentFile(record.encode(), f"{MARKUP}.jsonl")])
    do_jobs()


def furnish(more=None):
    load(
        ONTOLOGY.replace("    functional: true", f'    functional: true\n    phrase: "{{subject}} {MARKUP} {{object}}"')
    )
    learn(more)


def learn(more=None):
    inputs = snapshots.take()
    found = outcome(inputs, PROBABILITIES | (more or {}), SAME)
    reasons = {claim(words): fields for words, fields in _reasons().items()}
    publish_outcome(
        inputs,
        replace(
            found,
            findings=tuple(each._replace(**reasons.get(each.claim, {})) for each in found.findings),
            progress=(
                Progress("city", Stage.DRIFTING, 0.8, {"patterns": 0.12, "spelling": None}),
                Progress("cityIn", Stage.LEARNING, 0.9, {}),
            ),
            features=(Feature("city", "patterns", PATTERN, 2.0, 0.6, 7), Feature("city", "spelling", "-burg", 1.5)),
            rules=(LearnedRule("cityIn", RULE, 0.5, 4),),
            unmentioned={"city": ("Paris",)},
        ),
    )


def _reasons():
    by_rule = {"inference": Inference(RULE, (claim("Lima cityIn Peru"), claim("Peru borders Chile")))}
    return {
        "Lima city": {"evidence": (_evidence(0, "Lima"),)},
        "Lima cityIn Peru": {"evidence": (_evidence(0, "Lima", "Peru"),)},
        "Cusco city": {"evidence": (_evidence(1, "Cusco", pattern=PATTERN),)},
        f"{MARKUP}Oslo city": {"evidence": (_evidence(2, f"{MARKUP}Oslo", pattern=PATTERN),)},
        "Mordor city": {"evidence": (_evidence(3, "Mordor", stance=Stance.DENIES),)},
        "Gondor city": {"leans_on": (claim("Mordor city"),)},
        "Rohan city": {"leans_on": (claim("Gondor city"),)},
        "Rohan cityIn Chile": by_rule,
        "Cusco cityIn Peru": by_rule,
        "France country": {"scores": {"patterns": 0.1, "spelling": 0.1}},
        "Monaco city": {
            "scores": {"patterns": 0.9, "spelling": 0.8},
            "obstacle": Obstacle.CONFLICT,
            "rival": claim("Monaco country"),
        },
    }


def _evidence(sentence, subject, object=None, **fields):
    def span(words):
        start = DOCUMENT.text.index(words, DOCUMENT.text.index(SENTENCES[sentence]))
        return Span(start, start + len(words))

    return Evidence(
        DOCUMENT.key, span(SENTENCES[sentence]), span(subject), object and span(object), "patterns", **fields
    )
