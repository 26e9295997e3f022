"""All that an iteration depends on, beside the corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from learners.ontology import Ontology


def concept_id(name: str, sense: str = "") -> str:
    """A concept's id derives from its founding name and sense."""
    return blake2b(f"{name}\n{sense}".encode(), digest_size=8).hexdigest()


class Claim(NamedTuple):
    """A predicate said of concepts, by their ids. A category's claim has no object."""

    predicate: str
    subject: str
    object: str = ""


class Referent(NamedTuple):
    """How a person pointed at a concept: by a name, and perhaps by the concept and the document that they saw."""

    name: str
    concept: str = ""
    document: str = ""


class Label(NamedTuple):
    """What a person says of a claim: a seed, a counter-example, a verdict or an imported fact."""

    predicate: str
    subject: Referent
    object: Referent | None
    true: bool
    seed: bool = False
    """Given with the ontology, as an example or a counter-example."""


class Term(NamedTuple):
    """A concept of the user's own vocabulary, which keeps its id."""

    id: str
    name: str
    synonyms: tuple[str, ...] = ()


class Identity(NamedTuple):
    """A trainer's word that two names mean the same concept, or do not."""

    first: Referent
    second: Referent
    same: bool


@dataclass(frozen=True)
class Snapshot:
    ontology: Ontology
    labels: tuple[Label, ...] = ()
    beliefs: Mapping[Claim, float] = field(default_factory=dict)
    """What the last iteration believed, each with its probability to two decimal places."""
    new_text: float = 0
    """The share of the corpus that has come since then."""
    terms: tuple[Term, ...] = ()
    identities: tuple[Identity, ...] = ()
    senses: Mapping[str, bool] = field(default_factory=dict)
    """Trainers' word on whether a name has several senses."""
    patterns: Mapping[tuple[str, str], bool] = field(default_factory=dict)
    """Trainers' verdicts on patterns, by predicate and text."""
    rules: Mapping[str, bool] = field(default_factory=dict)
    """Trainers' verdicts on rules, by text."""
    reported: Mapping[Claim, float] = field(default_factory=dict)
    """Another system's confidence in claims about `terms`, which counts as one more reader's."""
    best_precision: Mapping[str, float] = field(default_factory=dict)
    """Each predicate's highest estimated precision since a trainer last judged one of its claims."""
    without: frozenset[str] = frozenset()
    """Parts left out: readers' names, `rules` and `coupling`."""
    threshold: float | None = None
    """The probability at which a claim is believed, where the user sets it."""
