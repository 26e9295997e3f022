"""The learner by itself, with no database, on a few documents."""

import json
from dataclasses import replace

from benchmarks import learning
from learners.corpus.document import Document
from learners.corpus.store import Store
from learners.iteration import Learner
from learners.snapshot import Label, Referent


def label(predicate, subject, object=None, true=True, seed=False):
    return Label(predicate, Referent(subject), object and Referent(object), true, seed)


def snapshot_of(definition, **more):
    """From an ontology as its file has it. The embedding model is left out, as it may need downloading."""
    definition = json.loads(definition) if isinstance(definition, str) else definition
    return replace(learning.snapshot_of(definition), **{"without": frozenset({"names"})} | more)


class Mind:
    def __init__(self, folder, documents, ontology=None, shards=1, **more):
        documents = [
            Document(d) if isinstance(d, str) else Document(**d) if isinstance(d, dict) else d for d in documents
        ]
        self.documents = {document.key: document for document in documents}
        self.store = Store(folder)
        names = [self.store.write(documents[n::shards]).name for n in range(shards) if documents[n::shards]]
        self.learner = Learner(self.store, names)
        self.snapshot = snapshot_of(ontology or {}, **more)

    @property
    def index(self):
        return self.learner.index(self.snapshot)

    def tell(self, *labels, **changes):
        self.snapshot = replace(self.snapshot, labels=self.snapshot.labels + labels, **changes)

    def learn(self, iterations=1):
        for _ in range(iterations):
            self.outcome = self.learner.iterate(self.snapshot)
            beliefs = {f.claim: round(f.probability, 2) for f in self.outcome.findings if f.believed}
            self.snapshot = replace(self.snapshot, beliefs=beliefs)
        return self.beliefs

    @property
    def findings(self):
        """By (subject, predicate, object), in names."""
        names = {concept.id: concept.name for concept in self.outcome.concepts} | {"": ""}
        return {(names[f.claim.subject], f.claim.predicate, names[f.claim.object]): f for f in self.outcome.findings}

    @property
    def beliefs(self):
        return {claim for claim, finding in self.findings.items() if finding.believed}

    def quote(self, evidence, part="sentence"):
        return self.documents[evidence.document].excerpt(getattr(evidence, part))

    def meant(self, name):
        """The (name, sense) of each concept that the corpus means by a name."""
        concepts = self.index.concepts
        return {(concepts.name[row], concepts.sense[row]) for row in concepts.meanings([name]).get(name, ())}
