"""How far to trust a rule, and each of its conclusions, when beliefs are noisy and most facts are missing.

A conclusion that is not believed is seldom known to be false. It counts against its rule only where a *rival* is
believed: another value at the end of the relation that has few, an exclusive category, or what the ontology forbids.
The rule is measured on the conclusions that are believed or rivalled, against the number that would agree if it were
perfect and only the beliefs were noisy. Four things then keep it modest:

- it gets the lower end of a Wilson interval;
- it gets no credit for what guessing the usual answer achieves ("most cities are in the US");
- it may not add far more facts than are known, which is how a part mistaken for the whole shows ("citizens are
  presidents" has no rivals);
- unless the relation is declared functional, an entity with no known value may truly have none. So the rule may add
  only as many facts as its predicate seems to lack, and is doubted where none of many conclusions was ever read.
"""

from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from learners.ontology import Category, Ontology, Relation
from learners.rules.graph import Flags, Floats, Graph, Ints
from learners.rules.grounding import Groundings
from learners.rules.syntax import Step
from learners.snapshot import Claim

MIN_SUPPORT = 4
MIN_CONFIDENCE = 0.5
"""A rule that is wrong more often than right is not worth a trainer's look."""
TELLING = 20
"""A rule with this many conclusions shows, by the share that is believed, how much of a predicate is known at least."""
CAUTION = 1.28
"""Standard errors below the measured precision: nine rules in ten are better than their confidence."""
NEARLY_FUNCTIONAL = 0.7
"""Where there are this many entities to a fact, a second value is a rival whatever the ontology says."""
MAX_GROWTH = 1.5
"""The most new facts that one rule is trusted to add, for each fact of its predicate..."""
MAX_REACH = 10
"""...and for each fact that supports it..."""
MAX_FUNCTIONAL_REACH = 30
"""...or where every known value is a test that the rule could have failed."""
COMPLETE = 0.5
"""The chance that an entity's known values are all its values, where it may have several."""
APPROVED = 0.99


class Appraisal(NamedTuple):
    confidence: float
    support: int
    groundings: Groundings
    probability: Floats


class _Trial(NamedTuple):
    """A rule's conclusions, set against the beliefs."""

    groundings: Groundings
    believed: Flags
    untested: Flags
    """Neither believed nor rivalled."""
    doubt: Floats
    """The probability that a rival rules it out."""
    support: int
    precision: float


class _End(NamedTuple):
    """The subjects or the objects of a relation's conclusions, and the step that leaves them."""

    entity: Ints
    step: int
    functional: bool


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
        self._excluded, self._functionality = cache(self._find_excluded), cache(self._find_functionality)

    def appraise(self, rules: Iterable[tuple[str, Groundings]], approved: Collection[str]) -> dict[str, Appraisal]:
        """The approved rules, and those that earn some trust, by their text."""
        trials, recall = {}, dict.fromkeys(range(len(self.graph.relations)), 0.0)
        for text, groundings in rules:
            trial = self._try(groundings)
            if (concluded := len(trial.believed)) >= TELLING:
                predicate = groundings.step // 2
                recall[predicate] = max(recall[predicate], _wilson(trial.support, concluded))
            if text in approved or (trial.support >= MIN_SUPPORT and trial.precision >= MIN_CONFIDENCE):
                trials[text] = trial
        appraisals = {
            text: self._trusted(trial) if text in approved else self._earned(trial, recall[trial.groundings.step // 2])
            for text, trial in trials.items()
        }
        return {text: appraisal for text, appraisal in appraisals.items() if appraisal.confidence >= MIN_CONFIDENCE}

    def _try(self, groundings: Groundings) -> _Trial:
        groundings = groundings.take(self._well_typed(groundings))
        edge = self.graph.find(groundings.source, groundings.step, groundings.target)
        believed, (rival, doubt) = edge >= 0, self._rivals(groundings)
        witness = np.where(believed, self.probability[edge], rival)
        support = int(believed.sum())
        precision = _wilson(support, float(witness @ groundings.premise_probability))
        chance = self._chance(groundings.take(witness > 0)) if support else 1.0
        precision = max(precision - chance, 0) / max(1 - chance, 1e-9)
        return _Trial(groundings, believed, witness == 0, np.where(believed, 0, doubt), support, precision)

    def _trusted(self, trial: _Trial) -> Appraisal:
        """An approved rule yields only to rivals that rule a conclusion out."""
        probability = self._shared(trial.groundings, APPROVED) * np.where(trial.doubt > COMPLETE, 1 - trial.doubt, 1)
        return Appraisal(APPROVED, trial.support, trial.groundings, probability)

    def _earned(self, trial: _Trial, recall: float) -> Appraisal:
        """`recall` is the least share of the predicate's facts that is known, going by its rules."""
        groundings, ends = trial.groundings, self._ends(trial.groundings)
        functional = any(end.functional for end in ends)
        reach = MAX_FUNCTIONAL_REACH if functional else MAX_REACH
        room = min(MAX_GROWTH * len(self.graph.edges(groundings.step)), reach * trial.support)
        silence = np.ones(len(trial.untested))
        if not functional:
            room = min(room, trial.support * (1 - recall) / max(recall, 1e-9))
            for end in self._telling_ends(groundings):
                missed = np.bincount(end.entity, trial.untested)[end.entity]
                silence = np.minimum(silence, (1 - trial.precision) ** (missed - 1).clip(min=0))
        confidence = trial.precision * min(1, room / max(trial.untested.sum(), 1))
        probability = self._shared(groundings, confidence) * np.where(trial.untested, silence, 1 - trial.doubt)
        return Appraisal(float(confidence), trial.support, groundings, probability)

    def _shared(self, groundings: Groundings, confidence: float) -> Floats:
        """Each conclusion's probability from its premises. Those of which only one can hold share what there is."""
        probability = confidence * groundings.premise_probability
        for end in self._ends(groundings):
            if end.functional:
                _, group = np.unique(end.entity, return_inverse=True)
                probability = probability / np.bincount(group, probability).clip(min=1)[group]
        return probability

    def _rivals(self, groundings: Groundings) -> tuple[Floats, Floats]:
        """For each conclusion, the probability of its strongest rival, and the probability that this rules it out."""
        graph, step, source, target = self.graph, groundings.step, groundings.source, groundings.target
        predicate = self._predicate(step)
        firm = np.isin(source * graph.size + target, self._denied.get(step, [])).astype(float)
        if isinstance(predicate, Category):
            firm = np.maximum(firm, self._outsiders(predicate.name)[source])
            return firm, firm

        forbidden = [(name, bool(step % 2)) for name in self._excluded(predicate.name)]
        if predicate.antisymmetric:
            forbidden.append((predicate.name, not step % 2))
        for other in forbidden:
            edge = graph.find(source, graph.step_id(Step(*other)), target)
            firm = np.maximum(firm, np.where(edge >= 0, self.probability[edge], 0))

        loose = np.zeros(len(source))
        for end in self._telling_ends(groundings):
            value = self._strongest(graph.edges(end.step))[end.entity]
            firm, loose = np.maximum(firm, value * end.functional), np.maximum(loose, value)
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

    def _ends(self, groundings: Groundings) -> list[_End]:
        relation = self._predicate(groundings.step)
        if isinstance(relation, Category):
            return []
        steps = (groundings.step, int(self.graph.reverse[groundings.step]))
        return [
            _End(entity, step, relation.inverse_functional if step % 2 else relation.functional)
            for entity, step in zip((groundings.source, groundings.target), steps, strict=True)
        ]

    def _telling_ends(self, groundings: Groundings) -> list[_End]:
        """The ends at which another value is a rival: those that have one or nearly so, or else the one with fewer."""
        ends = self._ends(groundings)
        bar = min(max((self._functionality(end.step) for end in ends), default=0), NEARLY_FUNCTIONAL)
        return [end for end in ends if end.functional or self._functionality(end.step) >= bar]

    def _predicate(self, step: int) -> Category | Relation:
        return self.ontology[self.graph.relations[step // 2]]

    def _argument_type(self, step: int) -> str:
        """The category of what a step leaves."""
        predicate = self._predicate(step)
        if isinstance(predicate, Category):
            return predicate.name
        return predicate.range if step % 2 else predicate.domain

    def _find_excluded(self, relation: str) -> list[str]:
        believed = (other.name for other in self.ontology.relations if other.name in self.graph.relation_ids)
        return [other for other in believed if self.ontology.exclusive(relation, other)]

    def _find_functionality(self, step: int) -> float:
        return float((1 / self.graph.fan_out[self.graph.edges(step)]).mean())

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
        """For each entity, the probability of the likeliest of these edges that leaves it."""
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
