"""All that an iteration learns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from learners.corpus.document import Span
from learners.snapshot import Claim, Label


class Stance(StrEnum):
    ASSERTS = "asserts"
    HEDGES = "hedges"
    DENIES = "denies"


class Evidence(NamedTuple):
    """A reference to a sentence, or to a table's row, and to the claim's names in it."""

    document: str
    sentence: Span
    subject: Span
    object: Span | None
    reader: str
    pattern: str = ""
    stance: Stance = Stance.ASSERTS


class Inference(NamedTuple):
    """A claim follows from its premises: by a learned rule, or by a constraint of the ontology."""

    rule: str
    premises: tuple[Claim, ...]


class Obstacle(StrEnum):
    """What keeps a candidate from being believed, other than its readers' scores."""

    CONFLICT = "conflict"
    ARGUMENT_TYPE = "argument type"
    DEFINED_OTHERWISE = "defined otherwise"
    DESCRIPTION = "description"
    UNLIKE_EXAMPLES = "unlike examples"
    ONE_VIEW = "one view"
    NOT_ASSERTED = "not asserted"
    BOUND = "bound"
    STAGE = "stage"


class Finding(NamedTuple):
    """A belief or a candidate, with its reasons. A symmetric relation's claim stands once, lesser id first."""

    claim: Claim
    probability: float
    believed: bool
    scores: Mapping[str, float]
    """By reader; one that abstains is absent."""
    evidence: tuple[Evidence, ...] = ()
    inference: Inference | None = None
    obstacle: Obstacle | None = None
    rival: Claim | None = None
    """The belief that it conflicts with."""
    leans_on: tuple[Claim, ...] = ()
    """The beliefs that did most to teach the readers this one."""


class Concept(NamedTuple):
    id: str
    name: str
    """Its best bare name."""
    sense: str = ""
    """A word that tells it from other concepts of that name."""
    names: tuple[str, ...] = ()
    """Every name that means it, the best one included."""
    mentions: int = 0
    absorbed: tuple[str, ...] = ()
    """The ids that its other names would have founded, which redirect to it."""


class Feature(NamedTuple):
    """Something that a reader learned, for people to see: a pattern, a defining word, a piece of spelling."""

    predicate: str
    reader: str
    text: str
    weight: float
    precision: float | None = None
    support: int = 0


class LearnedRule(NamedTuple):
    predicate: str
    text: str
    confidence: float
    support: int


class Stage(StrEnum):
    WAITING = "waiting"
    """For mentions of its seeds, or for its argument categories."""
    LEARNING = "learning"
    SETTLED = "settled"
    DRIFTING = "drifting"
    """Its estimated precision fell, so it promotes nothing until a trainer has looked."""


class Progress(NamedTuple):
    predicate: str
    stage: Stage
    precision: float | None
    """The estimated precision of its beliefs."""
    errors: Mapping[str, float | None]
    """Each reader's estimated error rate, or None where there is too little to go on."""


@dataclass(frozen=True)
class Outcome:
    findings: tuple[Finding, ...]
    """Beliefs, the best candidates, and every labelled claim. `believed` holds for true labels and all they imply."""
    concepts: tuple[Concept, ...]
    """Every concept that a finding names."""
    labelled: Mapping[Label, Claim]
    """The claim that each label is about, after merges and splits."""
    progress: tuple[Progress, ...]
    features: tuple[Feature, ...] = ()
    rules: tuple[LearnedRule, ...] = ()
    unmentioned: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By predicate, the seeds that the corpus never mentions."""
    notes: tuple[str, ...] = ()
    """What the user should know, such as a reader that could not run."""
