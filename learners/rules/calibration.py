"""How far to trust a rule, and each of its conclusions, when beliefs are noisy and most facts are missing.

A conclusion that is not believed is seldom known to be false. It counts against its rule only where a *rival* is
believed: another value at the end of the relation that has few, an exclusive category, or what the ontology forbids.
The rule is measured on the conclusions that are believed or rivalled, against the number that would agree if it were
perfect and only the beliefs were noisy. Three things then keep it modest:

- it gets the lower end of a Wilson interval;
- it gets no credit for what guessing the usual answer achieves ("most cities are in the US");
- it may not add far more facts than are known, which is how a part mistaken for the whole shows ("citizens are
  presidents" has no rivals).
"""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

import numpy as np

from learners.ontology import Category, Ontology, Relation
from learners.rules.graph import Flags, Floats, Graph, Ints
from learners.rules.grounding import Groundings
from learners.rules.syntax import Step
from learners.snapshot import Claim

CAUTION = 1.28
"""Standard errors below the measured precision: nine rules in ten are better than their confidence."""
NEARLY_FUNCTIONAL = 0.7
"""Where there are this many entities to a fact, a second value is a rival whatever the ontology says."""
MAX_GROWTH = 1.5
"""The most new facts that one rule is trusted to add, for each fact of its predicate..."""
MAX_REACH = 10
"""...and for each fact that supports it."""
COMPLETE = 0.5
"""The chance that an entity's known values are all its values, where it may have several."""
APPROVED = 0.99


class Appraisal(NamedTuple):
    confidence: float
    support: int
    groundings: Groundings
    probability: Floats


class Appraiser:
    def __init__(self, ontology: Ontology, graph: Graph, probability: Floats, denied: Collection[Claim]) -> None:
        """`probability` is each edge's."""
        self.ontology, self.graph, self.probability = ontology, graph, probability
        self._denied: dict[int, list[int]] = {}
        for predicate, subject, object_ in denied:
            if predicate in graph.relation_ids and subject in graph.entity_ids and object_ in graph.entity_ids:
                step, ends = graph.step_id(Step(predicate)), (graph.entity_ids[subject], graph.entity_ids[object_])
                self._denied.setdefault(step, []).append(ends[0] * graph.size + ends[1])
                self._denied.setdefault(int(graph.reverse[step]), []).append(ends[1] * graph.size + ends[0])
        self._members, self._outsiders = cache(self._find_members), cache(self._find_outsiders)

    def appraise(self, groundings: Groundings, approved: bool) -> Appraisal:
        graph, step = self.graph, groundings.step
        groundings = groundings.take(self._well_typed(groundings))
        edge = graph.find(groundings.source, step, groundings.target)
        believed = edge >= 0
        rival, against = self._rivals(groundings)
        witness = np.where(believed, self.probability[edge], rival)
        support, open_questions = int(believed.sum()), int((witness == 0).sum())

        confidence = APPROVED
        if not approved:
            precision = _wilson(support, float(witness @ groundings.premise_probability))
            chance = self._chance(groundings.take(witness > 0)) if support else 1.0
            room = min(MAX_GROWTH * len(graph.edges(step)), MAX_REACH * support)
            confidence = min(max(precision - chance, 0) / max(1 - chance, 1e-9), room / max(open_questions, 1))

        probability = confidence * groundings.premise_probability
        for entity, _, functional in self._ends(groundings):
            if functional:
                _, shared = np.unique(entity, return_inverse=True)
                probability = probability / np.bincount(shared, probability).clip(min=1)[shared]
        doubt = np.where(believed, 0, against)
        if approved:
            doubt = np.where(doubt > COMPLETE, doubt, 0)
        return Appraisal(confidence, support, groundings, probability * (1 - doubt))

    def _rivals(self, groundings: Groundings) -> tuple[Floats, Floats]:
        """For each conclusion, the probability of its strongest rival, and the probability that this rules it out."""
        graph, step, source, target = self.graph, groundings.step, groundings.source, groundings.target
        predicate = self._predicate(step)
        firm = np.isin(source * graph.size + target, self._denied.get(step, [])).astype(float)
        if isinstance(predicate, Category):
            firm = np.maximum(firm, self._outsiders(predicate.name)[source])
            return firm, firm

        forbidden = [(name, bool(step % 2)) for name in graph.relations if self._excludes(predicate, name)]
        if predicate.antisymmetric:
            forbidden.append((predicate.name, not step % 2))
        for other in forbidden:
            edge = graph.find(source, graph.step_id(Step(*other)), target)
            firm = np.maximum(firm, np.where(edge >= 0, self.probability[edge], 0))

        ends, loose = self._ends(groundings), np.zeros(len(source))
        shapes = [self._functionality(leaving) for _, leaving, _ in ends]
        for (entity, leaving, functional), shape in zip(ends, shapes, strict=True):
            if functional:
                firm = np.maximum(firm, self._best_value(leaving)[entity])
            elif shape >= min(max(shapes), NEARLY_FUNCTIONAL):
                loose = np.maximum(loose, self._best_value(leaving)[entity])
        return np.maximum(firm, loose), np.maximum(firm, COMPLETE * loose)

    def _chance(self, judged: Groundings) -> float:
        """How often these conclusions would be believed if their premises said nothing but the types."""
        graph, step = self.graph, judged.step
        if isinstance(category := self._predicate(step), Category):
            peers = self._members(self._argument_type(graph.step[judged.premises[0, 0]])) > 0
            inside, outside = (found(category.name)[peers].sum() for found in (self._members, self._outsiders))
            return float(inside / (inside + outside)) if inside else 1.0
        edges = graph.edges(step)
        sources, targets = (np.bincount(end[edges], minlength=graph.size) for end in (graph.source, graph.target))
        if self._functionality(step) >= self._functionality(graph.reverse[step]) or np.ptp(judged.target) == 0:
            return float(targets[judged.target].mean() / np.count_nonzero(sources))
        return float(sources[judged.source].mean() / np.count_nonzero(targets))

    def _well_typed(self, groundings: Groundings) -> Flags:
        fits = np.ones(len(groundings.source), bool)
        for entity, leaving, _ in self._ends(groundings):
            category = self._argument_type(leaving)
            fits &= self._members(category)[entity] >= self._outsiders(category)[entity]
        return fits

    def _ends(self, groundings: Groundings) -> list[tuple[Ints, int, bool]]:
        """Each end of a relation's conclusions: its entities, the step from them, and whether it may have one value."""
        relation = self._predicate(groundings.step)
        if isinstance(relation, Category):
            return []
        steps = (groundings.step, int(self.graph.reverse[groundings.step]))
        return [
            (entity, step, relation.inverse_functional if step % 2 else relation.functional)
            for entity, step in zip((groundings.source, groundings.target), steps, strict=True)
        ]

    def _predicate(self, step: int) -> Category | Relation:
        return self.ontology[self.graph.relations[step // 2]]

    def _argument_type(self, step: int) -> str:
        """The category of what a step leaves."""
        predicate = self._predicate(step)
        if isinstance(predicate, Category):
            return predicate.name
        return predicate.range if step % 2 else predicate.domain

    def _excludes(self, relation: Relation, other: str) -> bool:
        return isinstance(self.ontology[other], Relation) and self.ontology.exclusive(relation.name, other)

    def _functionality(self, step: int) -> float:
        return float((1 / self.graph.fan_out[self.graph.edges(step)]).mean())

    def _best_value(self, step: int) -> Floats:
        """For each entity, the probability of its likeliest edge by a step."""
        return self._strongest(self.graph.edges(step))

    def _find_members(self, category: str) -> Floats:
        return self._in_any([name for name in self._categories() if category in self.ontology.lineage(name)])

    def _find_outsiders(self, category: str) -> Floats:
        return self._in_any([name for name in self._categories() if self.ontology.exclusive(category, name)])

    def _categories(self) -> list[str]:
        return [category.name for category in self.ontology.categories if category.name in self.graph.relation_ids]

    def _in_any(self, categories: list[str]) -> Floats:
        edges = [self.graph.edges(self.graph.step_id(Step(name))) for name in categories]
        return self._strongest(np.concatenate([np.empty(0, np.int64), *edges]))

    def _strongest(self, edges: Ints) -> Floats:
        best = np.zeros(self.graph.size)
        np.maximum.at(best, self.graph.source[edges], self.probability[edges])
        return best


def _wilson(agreeing: int, expected: float) -> float:
    """A lower bound on the share of the expected agreements that happen."""
    if not agreeing:
        return 0.0
    trials = max(expected, agreeing)
    margin = CAUTION * np.sqrt(agreeing * (1 - agreeing / trials) + CAUTION**2 / 4)
    return float((agreeing + CAUTION**2 / 2 - margin) / (trials + CAUTION**2))
