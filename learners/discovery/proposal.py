"""What NELL would add to its ontology, for a trainer to accept or reject."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from learners.ontology import Category, Relation
from learners.outcome import Evidence

SEEDS = 12  # of a proposal, as many as a trainer is asked to write
SENTENCES = 4


class Property(StrEnum):
    """Each is a key of a predicate's declaration."""

    FUNCTIONAL = "functional"
    INVERSE_FUNCTIONAL = "inverse_functional"
    SYMMETRIC = "symmetric"
    INVERSE = "inverse"
    SUBSET = "parents"
    OVERLAP = "overlaps"


class Constraint(NamedTuple):
    key: Property
    predicate: str
    other: str = ""

    @property
    def mutual(self) -> bool:
        """Whether it says the same with its two predicates exchanged."""
        return self.key in (Property.INVERSE, Property.OVERLAP)


@dataclass(frozen=True)
class Proposal:
    """It has a category, a relation or a constraint, and only one."""

    merit: float
    """From zero to one. It orders proposals of all kinds, and is no probability."""
    reason: str
    seeds: tuple[tuple[str, ...], ...]
    """Names, or pairs of names. For a constraint, the cases that speak for it."""
    evidence: tuple[Evidence, ...] = ()
    words: tuple[str, ...] = ()
    """The nouns or cues that it stands for, by which it is known if it comes up again."""
    category: Category | None = None
    """Its parents and overlaps may be other proposals, which count if they are accepted too."""
    relation: Relation | None = None
    constraint: Constraint | None = None

    @property
    def kind(self) -> str:
        return "category" if self.category else "relation" if self.relation else "constraint"

    @property
    def declaration(self) -> Category | Relation | None:
        return self.category or self.relation


def camel_case(words: str) -> str:
    """A predicate's name from its words."""
    first, *rest = "".join(letter if letter.isalnum() else " " for letter in words.lower()).split()
    return first + "".join(word.capitalize() for word in rest)
