"""What a reader is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from learners.arrays import Array
from learners.corpus.index import Index
from learners.ontology import Category, Relation
from learners.outcome import Feature
from learners.views.occasions import Occasions
from learners.views.rows import Rows
from learners.views.stances import Stances

FEATURES_SHOWN = 30


@dataclass(frozen=True, eq=False)
class Lesson:
    """One predicate's claims, a row each. Readers train on the weighted rows, and score them all."""

    index: Index
    subject: Array
    held: Array
    """Whether the row is a belief, with little text come since that was decided."""
    member: Array
    """One where the row is an example of the predicate, and zero where it is not."""
    weight: Array
    """How many claims the row stands for in training; zero if it is only to be scored."""
    label: Array
    """People's word: 1, -1, or 0 where they gave none."""
    seed: Array
    """Whether the row is an example that people chose, and so a typical one."""
    verdicts: Mapping[str, bool]
    """Trainers' word on patterns."""
    opinion: Array | None
    """For the reader that comes last: the others' log-odds for each row."""

    def __len__(self) -> int:
        return len(self.subject)


@dataclass(frozen=True, eq=False)
class CategoryLesson(Lesson):
    category: Category
    standing: Array
    """For every concept of the index, from zero to one, how well the corpus attests it."""
    outsiders: Array
    """For every concept of the index, whether it is rejected, or believed to be of an exclusive category."""
    expected: Array
    """For every kind, the chance that its things are members, before looking at them; zero if nothing is known."""

    @cached_property
    def typical(self) -> Array:
        """The seeds that the corpus mentions, or failing those the approved claims."""
        mentioned = self.index.concepts.count[self.subject] > 0
        return mentioned & (self.seed if (self.seed & mentioned).any() else self.label > 0)

    def take(self, rows: Array) -> "CategoryLesson":
        by_row = ("subject", "held", "member", "weight", "label", "seed")
        return replace(self, **{name: getattr(self, name)[rows] for name in by_row}, opinion=None)

    def rows_by_concept(self, rows: Array) -> Array:
        """For every concept of the index, its row if that is among these, and else -1."""
        found = np.full(len(self.index), -1, np.int32)
        found[self.subject[rows]] = rows
        return found

    @property
    def examples(self) -> Array:
        """For every concept of the index, its standing if it is an example."""
        examples = np.zeros(len(self.index), np.float32)
        examples[self.subject] = self.member * self.standing[self.subject]
        return examples

    @cached_property
    def share(self) -> float:
        """The examples' share of all concepts."""
        return float((self.examples.sum() + 1) / (self.standing.sum() + 2))


@dataclass(frozen=True, eq=False)
class RelationLesson(Lesson):
    relation: Relation
    object: Array
    occasions: Occasions
    """Their `pair` is a row of the lesson."""
    stances: Stances
    rows: Rows
    tabled: Array
    """For each of their entries, its row of the lesson. Pairs that only tables hold come last."""
    plainness: Array
    """For each occasion, how plainly it says the relation's own words."""
    typed: Array
    """The probability that both arguments are of their categories."""

    @cached_property
    def asserted(self) -> Array:
        return ~self.stances.denies & ~self.stances.hedges

    @cached_property
    def share(self) -> float:
        """The examples' share of all pairs."""
        return float((self.weight @ self.member + 1) / (self.weight.sum() + 2))


class Citations(NamedTuple):
    """Places in the text that speak for rows: mentions; or a relation's occasions, and then its tables' entries."""

    row: Array
    place: Array
    merit: Array
    """Roughly, how often such a place is right."""
    pattern: list[str]


class Reading(NamedTuple):
    scores: Array
    """For each row, the log of how much likelier this view makes the claim; NaN to abstain.

    A row's own standing as an example never counts towards its score.
    """
    features: tuple[Feature, ...] = ()
    cite: Callable[[Array], Citations] | None = None
    """Finds the best places for some rows."""
    audit: Array | None = None
    """From the last reader: how true each row is by its view alone, where that view speaks firmly; else NaN."""


Taught = TypeVar("Taught", bound=Lesson, contravariant=True)


class Reader(Protocol[Taught]):
    """A module of this package."""

    FAMILY: str
    """Readers of one family look at much the same thing, and so share their mistakes."""

    def read(self, lesson: Taught) -> Reading: ...


def reader(name: str) -> Reader:
    return import_module(f"learners.readers.{name}")
