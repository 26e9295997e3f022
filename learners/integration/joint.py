"""Joint inference: the readers' probabilities, made to agree with the ontology, the rules and people's labels.

It is a program of probabilistic soft logic. Each claim is pulled towards its readers' probability, the harder the
surer they are, so that of two claims in conflict the doubtful one gives way.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from learners.arrays import Array, distinct, find, greatest
from learners.integration.claims import Links, Logic, parts
from learners.integration.given import Given
from learners.integration.softlogic import Program
from learners.rules.reasoning import Conclusion
from learners.snapshot import Claim

SUREST = 0.998  # past this a claim pulls no harder
# A relation's readers take its arguments' categories for granted, so they may raise them only a little.
RELATION_PULL = 0.1
UNREAD_PULL = 0.2


@dataclass(frozen=True, eq=False)
class Field:
    """Claims in order, with all that follows from each, and how probable each is."""

    given: Given
    keys: Array
    read: Array
    """By its own readers; zero if they have not seen it."""
    probability: Array
    coupled: bool

    @cached_property
    def implications(self) -> Links:
        return self.given.logic.implications(self.keys) if self.coupled else Links(np.zeros(0, int), np.zeros(0, int))

    @cached_property
    def label(self) -> Array:
        return (find(self.given.true, self.keys) >= 0).astype(np.int8) - (find(self.given.false, self.keys) >= 0)

    @cached_property
    def upward(self) -> Links:
        """The implications along which evidence flows whole: to parents and inverses, but not to arguments."""
        premise, consequence = self.implications
        is_relation = parts(self.keys)[2] >= 0
        whole = is_relation[premise] == is_relation[consequence]
        return Links(premise[whole], consequence[whole])

    def members(self, category: str) -> Array:
        """Each concept's probability of being of a category."""
        span = self.given.logic.of(self.keys, category)
        chances = np.zeros(len(self.given.roster.ids), np.float32)
        chances[parts(self.keys[span])[1]] = self.probability[span]
        return chances[: len(self.given.roster.index)]


def infer(
    given: Given,
    claims: Sequence[tuple[Array, Array]],
    *,
    coupled: bool,
    conclusions: Mapping[Claim, Conclusion] | None = None,
) -> Field:
    """Decide claims, given as keys with probabilities. Where one comes several times, its best counts."""
    keys, read = (np.concatenate(column) for column in zip(*claims, strict=True))
    logic, conclusions = given.logic, conclusions or {}
    concluded = given.keys(conclusions)
    every = np.concatenate([keys, given.true, given.false, concluded[concluded >= 0]])
    every = logic.closure(every) if coupled else distinct(every)
    field = Field(given, every, greatest(find(every, keys), read, len(every)), np.zeros(len(every)), coupled)
    target = spread(np.where(field.label < 0, 0, field.read), field.upward)

    program = Program(len(every))
    head = find(every, concluded)
    chance = np.array([conclusion.probability for conclusion in conclusions.values()])
    ruled = target.copy()
    ruled[head[head >= 0]] = 1 - (1 - target[head[head >= 0]]) * (1 - chance[head >= 0])
    target = spread(ruled, field.upward)
    sure = np.clip(target, 1 - SUREST, SUREST)
    pull = np.where(target > 0, 1 / (sure * (1 - sure)), UNREAD_PULL) * np.where(parts(every)[2] >= 0, RELATION_PULL, 1)
    program.evidence(np.arange(len(every)), target, pull)
    program.fix(np.flatnonzero(field.label), field.label[field.label != 0] > 0)
    if coupled:
        _constrain(program, logic, field)
    return replace(field, probability=np.clip(program.solve().values, 0, 1))


def spread(values: Array, links: Links) -> Array:
    """Raise each claim's value to that of any claim that it follows from."""
    while ((raised := np.maximum(values, greatest(links.second, values[links.first], len(values)))) > values).any():
        values = raised
    return values


def _constrain(program: Program, logic: Logic, field: Field) -> None:
    impossible = np.flatnonzero(logic.impossible(field.keys) & (field.label == 0))
    program.fix(impossible, 0)
    program.rules(*field.implications)
    program.exclude(*logic.conflicts(field.keys))
    program.at_most_one(*logic.rivalries(field.keys))
