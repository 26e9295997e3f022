"""Claims as single numbers, and what the ontology makes follow from them or rules out."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from learners.arrays import Array, distinct, encode, find, ranges
from learners.ontology import Ontology, Relation

_BITS = 25  # for a concept's row
_MASK = (1 << _BITS) - 1
NO_OBJECT = -1


class Links(NamedTuple):
    """Pairs of claims, by their places in a list."""

    first: Array
    second: Array


def claim_keys(predicate: Array | int, subject: Array | int, object_: Array | int = NO_OBJECT) -> Array:
    """Keys sort by predicate, then subject, then object."""
    return (np.asarray(predicate, np.int64) << _BITS | subject) << _BITS | (np.asarray(object_, np.int64) + 1)


def parts(keys: Array) -> tuple[Array, Array, Array]:
    """Predicate, subject and object."""
    return keys >> 2 * _BITS, keys >> _BITS & _MASK, (keys & _MASK) - 1


@dataclass(frozen=True)
class Logic:
    """An ontology's constraints, over claims whose predicates are numbered in order of name."""

    ontology: Ontology

    @cached_property
    def names(self) -> list[str]:
        return sorted([c.name for c in self.ontology.categories] + [r.name for r in self.ontology.relations])

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    def of(self, keys: Array, predicate: str) -> slice:
        """Where a predicate's claims stand among keys in order."""
        number = self.numbers[predicate]
        return slice(*np.searchsorted(keys, [number << 2 * _BITS, number + 1 << 2 * _BITS]))

    def closure(self, keys: Array) -> Array:
        """The claims and all that follows from them, in order."""
        keys = distinct(keys)
        while len(grown := distinct(np.append(keys, self._consequences(keys)[1]))) > len(keys):
            keys = grown
        return keys

    def implications(self, keys: Array) -> Links:
        """Among claims in order that hold their own closure: each with each that follows directly from it."""
        premise, consequence = self._consequences(keys)
        return Links(premise, find(keys, consequence))

    def conflicts(self, keys: Array) -> Links:
        """Among claims in order, the pairs that cannot both hold: exclusive predicates, and antisymmetry."""
        predicate, subject, object_ = parts(keys)
        order = np.argsort(claim_keys(0, subject, object_), kind="stable")
        about = claim_keys(0, subject, object_)[order]
        each = np.arange(len(keys))
        later, earlier = ranges(each + 1, np.searchsorted(about, about, side="right") - each - 1)
        first, second = order[earlier], order[later]
        exclusive = self.exclusive[predicate[first], predicate[second]]
        one_way = np.flatnonzero(self._having("antisymmetric")[predicate] & (subject < object_))
        reverse = find(keys, claim_keys(predicate[one_way], object_[one_way], subject[one_way]))
        return Links(
            np.append(first[exclusive], one_way[reverse >= 0]), np.append(second[exclusive], reverse[reverse >= 0])
        )

    def rivalries(self, keys: Array) -> tuple[Array, Array]:
        """Claims of functional relations, and for each the number of a group of which at most one may hold."""
        predicate, subject, object_ = parts(keys)
        by_subject, by_object = (
            np.flatnonzero(self._having(flag)[predicate]) for flag in ("functional", "inverse_functional")
        )
        groups = np.append(
            claim_keys(predicate[by_subject], subject[by_subject], 0),
            claim_keys(predicate[by_object], object_[by_object], 1),
        )
        return np.append(by_subject, by_object), encode(groups)[1]

    def impossible(self, keys: Array) -> Array:
        predicate, subject, object_ = parts(keys)
        return self._having("irreflexive")[predicate] & (subject == object_)

    def _consequences(self, keys: Array) -> tuple[Array, Array]:
        premises, consequences = [np.zeros(0, int)], [np.zeros(0, np.int64)]
        for name in self.names:
            span, predicate = self.of(keys, name), self.ontology[name]
            _, subject, object_ = parts(keys[span])
            follow = [claim_keys(self.numbers[parent], subject, object_) for parent in predicate.parents]
            if isinstance(predicate, Relation):
                follow += [
                    claim_keys(self.numbers[predicate.domain], subject),
                    claim_keys(self.numbers[predicate.range], object_),
                ]
                follow += [
                    claim_keys(self.numbers[inverse], object_, subject)
                    for inverse in sorted(self.ontology.inverses(name))
                ]
            premises += [np.arange(span.start, span.stop)] * len(follow)
            consequences += follow
        return np.concatenate(premises), np.concatenate(consequences)

    def _having(self, flag: str) -> Array:
        return np.array([getattr(self.ontology[name], flag, False) for name in self.names], bool)

    @cached_property
    def exclusive(self) -> Array:
        """Predicates by predicates."""
        return _exclusions(self.ontology)


@lru_cache(1)  # It takes time by the square of the predicates, and seldom changes between iterations.
def _exclusions(ontology: Ontology) -> Array:
    numbers = Logic(ontology).numbers
    table = np.zeros((len(numbers), len(numbers)), bool)
    for kind in (ontology.categories, ontology.relations):
        for first, second in combinations((predicate.name for predicate in kind), 2):
            table[numbers[first], numbers[second]] = ontology.exclusive(first, second)
    return table | table.T
