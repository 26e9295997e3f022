"""Joint inference: the readers' probabilities, made to agree with the ontology, the rules and people's labels.

It is a program of probabilistic soft logic. Each claim is pulled towards its readers' probability, the harder the
surer they are, so that of two claims in conflict the doubtful one gives way. The ontology's constraints are hard, and
each learned rule is a weighted hinge between its premises and its conclusion.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from learners.arrays import Array, distinct, find, greatest
from learners.integration.claims import Links, parts
from learners.integration.given import Given
from learners.integration.softlogic import Program
from learners.rules.reasoning import Conclusion
from learners.snapshot import Claim

SUREST = 0.998  # past this a claim pulls no harder
# A relation's readers take its arguments' categories for granted, so they may raise them only a little.
RELATION_PULL = 0.1
UNREAD_PULL = 0.2
SILENCE = 0.005  # of a rule's pull: that readers have not read a conclusion says little against it
NO_LINKS = Links(np.zeros(0, int), np.zeros(0, int))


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
        return self.given.logic.implications(self.keys) if self.coupled else NO_LINKS

    @cached_property
    def label(self) -> Array:
        return (find(self.given.true, self.keys) >= 0).astype(np.int8) - (find(self.given.false, self.keys) >= 0)

    @cached_property
    def of_relation(self) -> Array:
        return parts(self.keys)[2] >= 0

    @cached_property
    def upward(self) -> Links:
        """The implications along which evidence flows whole: to parents and inverses, but not to arguments."""
        premise, consequence = self.implications
        whole = self.of_relation[premise] == self.of_relation[consequence]
        return Links(premise[whole], consequence[whole])

    def places(self, keys: Array) -> Array:
        """Of some of its claims."""
        return np.searchsorted(self.keys, keys)

    def members(self, category: str) -> Array:
        """Each concept's probability of being of a category."""
        span = self.given.logic.of(self.keys, category)
        chances = np.zeros(len(self.given.roster.ids), np.float32)
        chances[parts(self.keys[span])[1]] = self.probability[span]
        return chances[: len(self.given.roster.index)]


def infer(given: Given, claims: Sequence[tuple[Array, Array]], *, coupled: bool) -> Field:
    """Decide claims, given as keys with probabilities. Where one comes several times, its best counts."""
    keys, read = (np.concatenate(column) for column in zip(*claims, strict=True))
    field = _field(given, keys, read, coupled)
    target = _targets(field, field.read)
    return _solve(field, Program(len(field.keys)), target, _pull(field, target))


def infer_with_rules(read: Field, conclusions: Mapping[Claim, Conclusion]) -> Field:
    """Decide again. Each rule holds its conclusion up for as long as its premises keep their probabilities."""
    if not conclusions:
        return read
    given, bodies = read.given, [conclusion.inference.premises for conclusion in conclusions.values()]
    concluded, premises = given.keys(conclusions), given.keys(premise for body in bodies for premise in body)
    chance = np.array([conclusion.probability for conclusion in conclusions.values()])
    added = np.append(concluded, premises)
    field = _field(given, np.append(read.keys, added), np.append(read.read, np.zeros(len(added))), read.coupled)
    head = find(field.keys, concluded)

    alone = _targets(field, field.read)
    together = alone.copy()
    together[head] = 1 - (1 - alone[head]) * (1 - chance)
    target = _targets(field, together)
    pull = _pull(field, target)

    rules, program = np.arange(len(head)), Program(len(field.keys))
    rule = np.repeat(rules, [len(body) for body in bodies])
    program.hinges(
        rows=np.append(rule, rules),
        atoms=np.append(find(field.keys, premises), head),
        coefficients=np.repeat([1, -1], [len(rule), len(rules)]),
        bounds=np.bincount(rule, read.probability[find(read.keys, premises)]) - target[head],
        weights=pull[head],
        squared=True,
    )
    program.evidence(head, alone[head], SILENCE * pull[head])
    pull[head] = np.where(alone[head] >= chance, pull[head], 0)
    return _solve(field, program, target, pull)


def spread(values: Array, links: Links) -> Array:
    """Raise each claim's value to that of any claim that it follows from."""
    while ((raised := np.maximum(values, greatest(links.second, values[links.first], len(values)))) > values).any():
        values = raised
    return values


def _field(given: Given, keys: Array, read: Array, coupled: bool) -> Field:
    every = np.concatenate([keys, given.true, given.false])
    every = given.logic.closure(every) if coupled else distinct(every)
    return Field(given, every, greatest(find(every, keys), read, len(every)), np.zeros(len(every)), coupled)


def _targets(field: Field, values: Array) -> Array:
    return spread(np.where(field.label < 0, 0, values), field.upward)


def _pull(field: Field, target: Array) -> Array:
    sure = np.clip(target, 1 - SUREST, SUREST)
    return np.where(target > 0, 1 / (sure * (1 - sure)), UNREAD_PULL) * np.where(field.of_relation, RELATION_PULL, 1)


def _solve(field: Field, program: Program, target: Array, pull: Array) -> Field:
    logic = field.given.logic
    program.evidence(np.arange(len(target)), target, pull)
    program.fix(np.flatnonzero(field.label), field.label[field.label != 0] > 0)
    if field.coupled:
        program.fix(np.flatnonzero(logic.impossible(field.keys) & (field.label == 0)), 0)
        program.rules(*field.implications)
        program.exclude(*logic.conflicts(field.keys))
        program.at_most_one(*logic.rivalries(field.keys))
    return replace(field, probability=np.clip(program.solve().values, 0, 1))
