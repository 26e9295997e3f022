"""What people have said about names, and which of the corpus's names they meant."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from learners.arrays import Array, best_of, count_pairs
from learners.concepts.names import Names
from learners.corpus.phrases import Spans
from learners.snapshot import Snapshot, Term


@dataclass(frozen=True)
class Naming:
    """All that the index depends on beside the corpus."""

    seeds: tuple[str, ...] = ()
    terms: tuple[Term, ...] = ()
    same: tuple[tuple[str, str], ...] = ()
    apart: tuple[tuple[str, str], ...] = ()
    split: tuple[str, ...] = ()
    unsplit: tuple[str, ...] = ()

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Naming":
        seeds = {name.name for label in snapshot.labels if label.seed for name in (label.subject, label.object) if name}
        same, apart = (
            tuple(sorted((word.first.name, word.second.name) for word in snapshot.identities if word.same == wanted))
            for wanted in (True, False)
        )
        split, unsplit = (
            tuple(sorted(name for name, several in snapshot.senses.items() if several == wanted))
            for wanted in (True, False)
        )
        return cls(tuple(sorted(seeds)), tuple(sorted(snapshot.terms)), same, apart, split, unsplit)

    @cached_property
    def names(self) -> list[str]:
        termed = (name for term in self.terms for name in (term.name, *term.synonyms))
        judged = (name for pair in self.same + self.apart for name in pair)
        return sorted({*self.seeds, *termed, *judged, *self.split, *self.unsplit})


@dataclass(frozen=True)
class Typed:
    naming: Naming
    name_of: dict[str, int]
    """The corpus's name for each name that people typed, if it has one."""

    @classmethod
    def of(cls, naming: Naming, names: Names, said: Spans, which: Array) -> "Typed":
        """From the places where the corpus says the typed names, and which of them each says."""
        name = names.of(said)
        typed, name, count = count_pairs(which[name >= 0], name[name >= 0])
        usual = best_of(typed, count)
        return cls(
            naming, {naming.names[at]: found for at, found in zip(typed[usual], name[usual].tolist(), strict=True)}
        )

    def found(self, typed: Iterable[str]) -> list[int]:
        return [self.name_of[name] for name in typed if name in self.name_of]

    @cached_property
    def terms(self) -> dict[Term, list[int]]:
        """The terms that the corpus mentions, with the names by which it does."""
        return {term: found for term in self.naming.terms if (found := self.found((term.name, *term.synonyms)))}

    @property
    def same(self) -> Array:
        synonyms = [[first, other] for first, *others in self.terms.values() for other in others]
        return _pairs([*synonyms, *map(self.found, self.naming.same)])

    @property
    def apart(self) -> Array:
        return _pairs(map(self.found, self.naming.apart))


def _pairs(pairs: Iterable[list[int]]) -> Array:
    return np.array([pair for pair in pairs if len(pair) == 2], int).reshape(-1, 2)
