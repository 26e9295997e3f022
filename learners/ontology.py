"""The predicates to learn, and the constraints that couple them."""

import re
from dataclasses import dataclass
from functools import cached_property


def words_of(predicate: str) -> str:
    """Spell out a predicate's name: `chemicalElement` and `chemical_element` are "chemical element"."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[_\-\s]+", " ", predicate)
    return spaced.strip().lower()


def with_article(noun: str) -> str:
    vowel_sound = noun[0] in "aeioAEIO" or (noun.startswith(("um", "un", "up", "ur")) and not noun.startswith("uni"))
    return f"{'an' if vowel_sound else 'a'} {noun}"


@dataclass(frozen=True)
class Category:
    name: str
    parents: tuple[str, ...] = ()
    overlaps: tuple[str, ...] = ()
    names: tuple[str, ...] = ()

    @property
    def nouns(self) -> tuple[str, ...]:
        """What text calls the category."""
        return self.names or (words_of(self.name),)


@dataclass(frozen=True)
class Relation:
    name: str
    domain: str
    range: str
    phrase: str = ""
    parents: tuple[str, ...] = ()
    functional: bool = False
    inverse_functional: bool = False
    symmetric: bool = False
    antisymmetric: bool = False
    irreflexive: bool = False
    inverse: str = ""
    excludes: tuple[str, ...] = ()

    @property
    def template(self) -> str:
        """How to say the relation, with `{subject}` and `{object}` for its arguments."""
        return self.phrase or f"{{subject}} {words_of(self.name)} {{object}}"


@dataclass(frozen=True)
class Ontology:
    categories: tuple[Category, ...] = ()
    relations: tuple[Relation, ...] = ()

    def __getitem__(self, predicate: str) -> Category | Relation:
        return self._by_name[predicate]

    def __contains__(self, predicate: str) -> bool:
        return predicate in self._by_name

    def is_free(self, name: str) -> bool:
        """Whether a new predicate could be called so."""
        return name.casefold() not in map(str.casefold, self._by_name)

    def lineage(self, predicate: str) -> frozenset[str]:
        """The predicate and all its ancestors."""
        return self._lineages[predicate]

    def exclusive(self, first: str, second: str) -> bool:
        """Whether nothing can belong to both of two categories, or no pair to both of two relations."""
        above_first, above_second = self.lineage(first), self.lineage(second)
        if first in above_second or second in above_first:
            return False
        declared = any(self._declared[name] & above_second for name in above_first)
        return declared if isinstance(self[first], Relation) else not declared

    def inverses(self, relation: str) -> frozenset[str]:
        """The relations that hold of (b, a) whenever this one holds of (a, b); itself, if it is symmetric."""
        return self._inverses[relation]

    @cached_property
    def _by_name(self) -> dict[str, Category | Relation]:
        return {c.name: c for c in self.categories} | {r.name: r for r in self.relations}

    @cached_property
    def _lineages(self) -> dict[str, frozenset[str]]:
        def climb(name: str) -> frozenset[str]:
            found, waiting = set(), [name]
            while waiting:
                if (current := waiting.pop()) not in found:
                    found.add(current)
                    waiting.extend(self[current].parents)
            return frozenset(found)

        return {name: climb(name) for name in self._by_name}

    @cached_property
    def _declared(self) -> dict[str, frozenset[str]]:
        """Categories' overlaps and relations' exclusions."""
        return self._both_ways(
            [(c.name, other) for c in self.categories for other in c.overlaps]
            + [(r.name, other) for r in self.relations for other in r.excludes]
        )

    @cached_property
    def _inverses(self) -> dict[str, frozenset[str]]:
        return self._both_ways(
            [(r.name, r.inverse) for r in self.relations if r.inverse]
            + [(r.name, r.name) for r in self.relations if r.symmetric]
        )

    def _both_ways(self, pairs: list[tuple[str, str]]) -> dict[str, frozenset[str]]:
        linked: dict[str, set[str]] = {name: set() for name in self._by_name}
        for first, second in pairs:
            linked[first].add(second)
            linked[second].add(first)
        return {name: frozenset(others) for name, others in linked.items()}
