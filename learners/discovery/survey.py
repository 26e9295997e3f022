"""The corpus's sorts beside each other, and beside the ontology's categories."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from learners.arrays import Array, Matrix, tally, unit_rows
from learners.discovery.knowledge import Knowledge
from learners.discovery.sorts import FIRM, Sorts, Space


@dataclass(frozen=True, eq=False)
class Survey:
    known: Knowledge
    sorts: Sorts
    space: Space

    @cached_property
    def size(self) -> Array:
        return self.sorts.weights.sum(axis=1)

    @cached_property
    def coherence(self) -> Array:
        return np.maximum(self.space.coherence(self.sorts.weights), 0.01)

    @cached_property
    def middles(self) -> Array:
        return self.space.middles(self.sorts.weights)

    @cached_property
    def likeness(self) -> Array:
        """Sorts by sorts: how alike their things are, beside how alike each one's are among themselves."""
        return self.middles @ self.middles.T / np.sqrt(np.outer(self.coherence, self.coherence))

    @cached_property
    def within(self) -> Array:
        """Sorts by sorts: the share of the first's things that are of the second too."""
        return (self.sorts.weights @ (self.sorts.things > FIRM).T).toarray() / self.size[:, None]

    @cached_property
    def human(self) -> Array:
        """Which sorts' things the text calls "he" and "she", and not "it"."""
        index = self.known.index
        pronouns = np.flatnonzero(index.mentions.anaphor)
        concept, word = index.mentions.concept[pronouns], index.mentions.start[pronouns]
        people, others = (
            self.sorts.weights @ (np.bincount(concept, index.stream.says(words, word), len(index)) > 0)
            for words in ("he she his her", "it its")
        )
        return people > np.maximum(3 * others, 0.1 * self.size)

    @cached_property
    def categories(self) -> list[str]:
        return sorted(self.known.members)

    @cached_property
    def members(self) -> Matrix:
        return self._table([self.known.members[name] for name in self.categories])

    @cached_property
    def held(self) -> Array:
        """Sorts by categories: the share of the sort's things that are believed to be members."""
        return (self.sorts.weights @ self.members.T).toarray() / self.size[:, None]

    @cached_property
    def shared(self) -> Array:
        """Sorts by categories: the members that the text calls by the nouns of both, as a share of the smaller."""
        defined = self._table([self.known.defined_as(name, 0.5) for name in self.categories]).multiply(self.members)
        firm = (self.sorts.defined > 0.5).astype(np.float32)
        both = (firm @ defined.T).toarray()
        return (both >= 2) * both / np.maximum(np.minimum.outer(firm.sum(axis=1), defined.sum(axis=1)), 1)

    @cached_property
    def nearness(self) -> Array:
        """Sorts by categories, in all views."""
        return self._cosines("")

    @cached_property
    def nearness_by_name(self) -> Array:
        """Names tell a person from a place, where the words around them do not. Only proper names compare so."""
        proper = self.known.index.concepts.proper.astype(np.float32)
        sides = (each @ proper > 0.7 * each.sum(axis=1) for each in (self.sorts.weights, self.members))
        return self._cosines("names" if "names" in self.space.views else "usage") * np.outer(*sides)

    def _cosines(self, view: str) -> Array:
        members = Matrix(self.members.multiply(self.known.renown[None, :]))
        return unit_rows(self.space.middles(self.sorts.weights, view)) @ unit_rows(self.space.middles(members, view)).T

    def _table(self, rows: list[Array]) -> Matrix:
        row = np.repeat(np.arange(len(rows)), [len(each) for each in rows])
        return tally(row, np.concatenate([np.zeros(0, int), *rows]), (len(rows), len(self.known.index)))
