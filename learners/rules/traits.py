"""Find the rules about one entity: which traits go with which.

A trait is having a step to a constant, a step to anything, or nothing at all. One sparse product counts the entities
that share each two. The knowledge base is incomplete, so an entity that lacks the head counts in full against a rule
only if the head's step leads somewhere else from it; of other entities, little is known.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from learners.rules.graph import Floats, Graph, Ints, places
from learners.rules.syntax import Trait, TraitRule

MIN_SUPPORT = 2
DOUBT = 5
"""Imagined counter-examples, which keep a rule with little support from being confident."""
SILENCE = 0.3
"""How much an entity counts against a rule when nothing is known of it by the head's step."""
BATCH = 5_000_000
"""Pairs of traits counted at once, which bounds memory."""


class TraitRules(NamedTuple):
    """Rules as columns, with traits by their numbers."""

    head: Ints
    body: Ints
    support: Ints
    confidence: Floats
    held: Floats
    """The confidence with one supporting fact held back, or 0 if the rule would then not have been kept."""

    def take(self, chosen: np.ndarray) -> "TraitRules":
        return TraitRules._make(column[chosen] for column in self)


def joined(parts: list[TraitRules]) -> TraitRules:
    none = (*np.empty((3, 0), np.int64), np.empty(0), np.empty(0))
    return TraitRules._make(map(np.concatenate, zip(none, *parts, strict=True)))


class Traits:
    """A graph's traits, numbered: one for each fan, which its targets have; one for each step; and `true`."""

    def __init__(self, graph: Graph) -> None:
        self.graph, fans = graph, graph.fans
        self.anything = len(fans.step)
        """Having step `s` to anything is trait `anything + s`."""
        self.true = self.anything + graph.steps
        owner = graph.source[fans.start[:-1]]
        self.step: Ints = np.concatenate([graph.reverse[fans.step], np.arange(graph.steps), [-1]])
        self.constant: Ints = np.concatenate([owner, np.full(graph.steps + 1, -1)])
        holders = np.concatenate([graph.target, owner[np.argsort(fans.step, kind="stable")], np.arange(graph.size)])
        self.count: Ints = np.concatenate(
            [np.diff(fans.start), np.bincount(fans.step, minlength=graph.steps), [graph.size]]
        )
        self.holders = sparse.csr_array(
            (np.ones(len(holders), np.int32), holders, np.append(0, np.cumsum(self.count))), (self.true + 1, graph.size)
        )

    def holders_of(self, trait: int) -> Ints:
        return self.holders.indices[self.holders.indptr[trait] : self.holders.indptr[trait + 1]].astype(np.int64)

    def name(self, trait: int) -> Trait:
        constant = self.graph.entities[self.constant[trait]] if trait < self.anything else None
        return Trait(self.graph.step_name(self.step[trait]), constant)

    def rule(self, head: int, body: int) -> TraitRule:
        return TraitRule(self.name(head), None if body == self.true else self.name(body))

    def number(self, trait: Trait | None) -> int:
        """A trait's number, or a KeyError if nothing has it."""
        if trait is None:
            return self.true
        step, fans = self.graph.step_id(trait.step), self.graph.fans
        if trait.constant is None:
            return self.anything + step
        constant = self.graph.entity_ids[trait.constant]
        first, end = fans.of_entity[constant : constant + 2]
        fan = first + fans.step[first:end].searchsorted(self.graph.reverse[step])
        if fan == end or self.step[fan] != step:
            raise KeyError(trait)
        return int(fan)

    def mine(self, heads: Ints, bodies: Ints, floor: float, per_fact: float, support: int = MIN_SUPPORT) -> TraitRules:
        """The rules above a floor of confidence that have most merit: `per_fact` for each fact of a step."""
        heads, bodies = heads[self.count[heads] >= support], bodies[self.count[bodies] >= support]
        heads = heads[np.argsort(self.step[heads], kind="stable")]
        held = self.holders[bodies].T.tocsr()
        pairs = np.cumsum(self.holders[heads] @ np.diff(held.indptr).astype(np.int64))
        found = []
        for batch in np.split(heads, np.flatnonzero(np.diff(self.step[heads]) | np.diff(pairs // BATCH)) + 1):
            shared = (self.holders[batch] @ held).tocoo()
            enough = shared.data >= support
            if enough.any():
                with_step = (self.holders[[self.anything + self.step[batch[0]]]] @ held).toarray()[0]
                head, column = batch[shared.row[enough]], shared.col[enough]
                rules = self._measure(head, bodies[column], shared.data[enough], with_step[column], floor, support)
                found.append(self._best(rules, int(per_fact * self.count[batch].sum())))
        return joined(found)

    def _measure(self, head: Ints, body: Ints, support: Ints, judged: Ints, floor: float, least: int) -> TraitRules:
        """The rules that are confident enough. A trait does not imply itself, or its own step."""
        weight = 1 / (judged + SILENCE * (self.count[body] - judged) + DOUBT)
        held = (support - 1) * weight
        rules = TraitRules(head, body, support, support * weight, held * ((support > least) & (held >= floor)))
        trivial = (head == body) | ((self.step[head] == self.step[body]) & (np.maximum(head, body) >= self.anything))
        return rules.take(np.flatnonzero(~trivial & (rules.confidence >= floor)))

    def _best(self, rules: TraitRules, most: int) -> TraitRules:
        """Those that tell most beyond their head's frequency. Many heads share the bar, so one fact hardly moves it."""
        if len(rules.head) <= most:
            return rules
        count, judged = self.count[rules.head], self.count[self.anything + self.step[rules.head]]
        merit = xlogy(rules.confidence, rules.confidence * judged / count)
        bar = np.partition(merit, -most - 1)[-most - 1]
        held = rules.held * (xlogy(rules.held, rules.held * judged / (count - 1)) > bar)
        return rules._replace(held=held).take(np.flatnonzero(merit > bar))

    def popular(self, most: int) -> TraitRules:
        """For each step, the rules with no body that name its `most` frequent constants."""
        heads = np.flatnonzero(self.count[: self.anything] >= MIN_SUPPORT)
        heads = heads[np.lexsort((-self.count[heads], self.step[heads]))]
        heads = heads[places(self.step[heads]) < most]
        support, judged = self.count[heads], self.count[self.anything + self.step[heads]] + DOUBT
        held = (support - 1) * (support > MIN_SUPPORT) / judged
        return TraitRules(heads, np.full_like(heads, self.true), support, support / judged, held)
