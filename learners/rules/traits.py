"""Find the rules about one entity: which traits go with which.

A trait is having a step to a constant, a step to anything, or nothing at all. One sparse product counts the entities
that share each two. The knowledge base is incomplete, so an entity that lacks the head counts in full against a rule
only if the head's step leads somewhere else from it; of other entities, little is known.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from learners.rules.graph import Floats, Graph, Ints, places
from learners.rules.syntax import Trait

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

    def take(self, chosen: np.ndarray) -> "TraitRules":
        return TraitRules._make(column[chosen] for column in self)

    def places(self, group: Ints) -> Ints:
        """Each rule's place in its group, from 0 for the most confident."""
        order = np.lexsort((-self.confidence, group))
        place = np.empty_like(order)
        place[order] = places(group[order])
        return place


def joined(parts: list[TraitRules]) -> TraitRules:
    none = TraitRules(*np.empty((3, 0), np.int64), np.empty(0))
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

    def mine(self, heads: Ints, bodies: Ints, floor: float, most: int, min_support: int = MIN_SUPPORT) -> TraitRules:
        """For each head, its `most` confident rules above a floor. A trait does not imply its own step."""
        heads, bodies = heads[self.count[heads] >= min_support], bodies[self.count[bodies] >= min_support]
        held = self.holders[bodies].T.tocsr()
        with_step = self.holders[self.anything : self.true] @ held
        with_step.sort_indices()
        pairs = np.cumsum(self.holders[heads] @ np.diff(held.indptr).astype(np.int64))
        found = []
        for batch in np.split(heads, np.flatnonzero(np.diff(pairs // BATCH)) + 1):
            shared = (self.holders[batch] @ held).tocoo()
            enough = shared.data >= min_support
            head, column, support = batch[shared.row[enough]], shared.col[enough], shared.data[enough]
            if not len(head):
                continue
            body, judged = bodies[column], with_step[self.step[head], column]
            confidence = support / (judged + SILENCE * (self.count[body] - judged) + DOUBT)
            trivial = (head == body) | (
                (self.step[head] == self.step[body]) & (np.maximum(head, body) >= self.anything)
            )
            rules = TraitRules(head, body, support, confidence).take(~trivial & (confidence >= floor))
            rules = rules.take(np.lexsort((rules.body, rules.head)))
            found.append(rules.take(rules.places(rules.head) < most))
        return joined(found)
