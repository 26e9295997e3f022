"""What is known already, in the index's terms. Every kind of proposal starts from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from learners.arrays import Array
from learners.corpus.index import Index
from learners.corpus.phrases import Spans
from learners.discovery.pairs import Pairs
from learners.integration.given import Given, take_given
from learners.ontology import Ontology
from learners.outcome import Evidence
from learners.snapshot import Snapshot
from learners.views.kinds import FIRMLY, kinds
from learners.views.standing import spread

HALF_KNOWN = 6  # documents


@dataclass(frozen=True, eq=False)
class Knowledge:
    index: Index
    snapshot: Snapshot

    @property
    def ontology(self) -> Ontology:
        return self.snapshot.ontology

    @cached_property
    def given(self) -> Given:
        return take_given(self.index, self.snapshot)

    @cached_property
    def members(self) -> dict[str, Array]:
        """Each category's concepts. Until it has been learned, those that the text defines by its nouns stand in."""
        learned = {claim.predicate for claim in self.snapshot.beliefs}
        found = {each.name: self.given.about(self.given.held, each.name)[0] for each in self.ontology.categories}
        for name in sorted(found.keys() - learned):
            defined = np.setdiff1d(self.defined_as(name, FIRMLY), self.given.about(self.given.false, name)[0])
            for above in self.ontology.lineage(name):
                found[above] = np.union1d(found[above], defined)
        return found

    def defined_as(self, category: str, firmly: float) -> Array:
        """The concepts that the text calls by one of a category's nouns."""
        view = self.index.view(kinds)
        nouns = view.named(noun.lower() for noun in self.nouns[category])
        return np.flatnonzero(view.strength @ np.isin(np.arange(len(view.text)), nouns).astype(np.float32) > firmly)

    @cached_property
    def narrowest(self) -> Array:
        """For each concept, the smallest category that it is in, by its place in order of name; or -1."""
        found, names = np.full(len(self.index), -1), sorted(self.members)
        for name in sorted(names, key=lambda name: (-len(self.members[name]), len(self.ontology.lineage(name)))):
            found[self.members[name]] = names.index(name)
        return found

    @cached_property
    def pairs(self) -> dict[str, Pairs]:
        """Each relation's, in both directions if it is symmetric."""
        held = {each.name: self.given.about(self.given.held, each.name) for each in self.ontology.relations}
        return {
            name: Pairs(dict.fromkeys(zip(subjects.tolist(), objects.tolist(), strict=True), 1))
            for name, (subjects, objects) in held.items()
        }

    def related(self, first: str, second: str) -> bool:
        """Whether one of two predicates is the other, or above it."""
        return first in self.ontology.lineage(second) or second in self.ontology.lineage(first)

    @cached_property
    def renown(self) -> Array:
        """From zero to one, how widely the corpus speaks of each concept."""
        documents = self.index.view(spread)
        return (documents / (documents + HALF_KNOWN)).astype(np.float32)

    @cached_property
    def as_seed(self) -> Array:
        """From zero to one, how well each concept's name would serve as a seed. One with two senses would not."""
        concepts = self.index.concepts
        usable = concepts.name.is_unique().to_numpy() & ~concepts.name.str.to_lowercase().is_in(self._own).to_numpy()
        return usable * np.where(concepts.firm, 1, 0.4) * np.where(self.index.view(kinds).defined, 1, 0.7)

    def denied(self, categories: Iterable[str]) -> Array:
        """Which concepts people have said are not in one of some categories."""
        found = np.zeros(len(self.index), bool)
        for name in categories:
            found[self.given.about(self.given.false, name)[0]] = True
        return found

    def names(self, *concepts: int) -> tuple[str, ...]:
        return tuple(self.index.concepts.name[int(concept)] for concept in concepts)

    def evidence(self, subjects: Spans, objects: Spans | None = None) -> tuple[Evidence, ...]:
        """The sentences in which some mentions stand."""
        stream = self.index.stream
        sentence = stream.sentence[subjects.start]
        places = (
            [stream.keys[document] for document in stream.document[sentence].tolist()],
            stream.sentence_offsets(stream.opens[sentence]),
            stream.offsets(*subjects),
            stream.offsets(*objects) if objects else [None] * len(sentence),
        )
        return tuple(map(Evidence, *places, [""] * len(sentence)))

    @cached_property
    def _own(self) -> list[str]:
        return [noun.lower() for nouns in self.nouns.values() for noun in nouns]

    @cached_property
    def nouns(self) -> dict[str, tuple[str, ...]]:
        return {category.name: category.nouns for category in self.ontology.categories}
