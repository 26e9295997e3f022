"""The iteration's entry point: mine rules from beliefs, and draw their conclusions.

Rules see only what was read or labelled, and apply once. So no rule counts a conclusion as support, and a conclusion
falls with its premises, even where rules form a cycle.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from learners.ontology import Ontology, Relation
from learners.outcome import Inference, LearnedRule
from learners.rules.calibration import MIN_SUPPORT, Appraisal, Appraiser
from learners.rules.graph import Floats, Graph, Path, run_starts
from learners.rules.grounding import Groundings, ground_path, ground_trait
from learners.rules.paths import PathFinder
from learners.rules.syntax import NO_OBJECT, PathRule, Rule, Step, Trait, TraitRule, parse_rule
from learners.rules.traits import Traits
from learners.snapshot import Claim

MIN_TRAIT_SUPPORT = 15
"""Rules with constants are so many that a few hold on four facts by chance."""
MIN_TRAIT_SHARE = 0.03
"""Of a rule's conclusions, believed already. It may be sure though few are: text leaves the obvious unsaid."""
MIN_PROBABILITY = 0.2
"""A conclusion below this is no evidence."""
SEARCHES = ((2, 1500), (3, 100))
"""Up to each length, paths are sought for this many facts of a relation: short rules may be rare and still be sure."""
BEAM = 16
PATHS_TRIED = 12
"""For each relation and search."""
TRAITS_TRIED = 20
"""For each predicate."""
TRAIT_RULES_PER_FACT = 5
WAYS_PER_FACT = 20
"""A body that holds in more ways than this for each fact of its head says too much to be right."""
MAX_WAYS = 2_000_000
"""Bounds the memory that an approved rule may take."""


class Conclusion(NamedTuple):
    probability: float
    """That the claim is true. A belief's own probability plays no part, so this is evidence beside the readers'."""
    confidence: float
    """Of the rule that gives it."""
    inference: Inference


@dataclass(frozen=True)
class Reasoning:
    rules: tuple[LearnedRule, ...]
    """The approved rules, and those that are the best reason for some conclusion; the most confident first."""
    conclusions: Mapping[Claim, Conclusion]
    """Both new claims and beliefs."""


def reason(
    ontology: Ontology,
    beliefs: Mapping[Claim, float],
    verdicts: Mapping[str, bool] | None = None,
    *,
    denied: Collection[Claim] = (),
    names: Mapping[str, str] | None = None,
) -> Reasoning:
    """Learn rules from the beliefs that were read or labelled, and apply them.

    `verdicts` approve or ban rules by their text. `denied` claims count against a rule, and are never concluded.
    `names` gives, by id, what rules call the concepts that stand in them as constants.
    """
    verdicts = verdicts or {}
    claims = [claim for claim, probability in beliefs.items() if probability > 0 and claim.predicate in ontology]
    symmetric = {relation.name for relation in ontology.relations if relation.symmetric}
    graph = Graph([(subject, predicate, object_) for predicate, subject, object_ in claims], symmetric)
    if not any(relation.name in graph.relation_ids for relation in ontology.relations):
        return Reasoning((), {})
    probability = np.array([beliefs[claim] for claim in claims])[graph.fact]
    miner = _Miner(ontology, graph, probability, names or {})

    rules = {str(rule): rule for rule in miner.candidates()}
    for text in (text for text, approved in verdicts.items() if approved):
        with suppress(ValueError):
            rules[text] = parse_rule(text)
    # Of two rules that are equally good for a conclusion, the first stands: the shorter.
    allowed = sorted((text for text in rules if verdicts.get(text, True)), key=lambda text: (len(text), text))
    grounded = ((text, found) for text in allowed if (found := miner.ground(rules[text], approved=text in verdicts)))
    appraisals = Appraiser(ontology, graph, probability, denied).appraise(grounded, approved=verdicts)

    conclusions = _conclude(graph, claims, appraisals)
    used = {conclusion.inference.rule for conclusion in conclusions.values()}
    learned = [
        LearnedRule(graph.relations[appraisal.groundings.step // 2], text, appraisal.confidence, appraisal.support)
        for text, appraisal in appraisals.items()
        if text in used or text in verdicts
    ]
    return Reasoning(tuple(sorted(learned, key=lambda rule: (-rule.confidence, rule.text))), conclusions)


class _Miner:
    """Proposes the rules that the ontology does not state already, and grounds them."""

    def __init__(self, ontology: Ontology, graph: Graph, probability: Floats, names: Mapping[str, str]) -> None:
        self.ontology, self.graph, self.probability, self.traits = ontology, graph, probability, Traits(graph)
        self.names, self.namesakes = names, Counter(names.values())
        self.ids = {self._name(concept): concept for concept in names}

    def candidates(self) -> Iterator[Rule]:
        yield from self._path_rules()
        yield from self._trait_rules()

    def ground(self, rule: Rule, approved: bool) -> Groundings | None:
        """Nothing, for a rule with no premises or about what the beliefs do not mention."""
        with suppress(KeyError):
            if isinstance(rule, PathRule) and rule.steps:
                head, path = self.graph.step_id(Step(rule.relation)), tuple(map(self.graph.step_id, rule.steps))
                limit = MAX_WAYS if approved else min(MAX_WAYS, WAYS_PER_FACT * len(self.graph.edges(head)))
                return ground_path(self.graph, self.probability, head, path, limit)
            if isinstance(rule, TraitRule) and rule.body and rule.head.constant is not None:
                return ground_trait(self.traits, self.probability, self._number(rule.head), self._number(rule.body))
        return None

    def _path_rules(self) -> Iterator[PathRule]:
        graph, finder = self.graph, PathFinder(self.graph, BEAM)
        for relation in self.ontology.relations:
            if relation.name not in graph.relation_ids:
                continue
            head = graph.step_id(Step(relation.name))
            edges = np.random.default_rng(0).permutation(graph.edges(head))
            for longest, facts in SEARCHES:
                found = [one for one in finder.find(edges[:facts], longest) if not self._restates(head, one.path)]
                for one in sorted(found, key=lambda one: -one.for_object - one.for_subject)[:PATHS_TRIED]:
                    yield graph.path_rule(
                        head, min(one.path, graph.reversed(one.path)) if relation.symmetric else one.path
                    )

    def _trait_rules(self) -> Iterator[TraitRule]:
        traits = self.traits
        of_concepts = np.flatnonzero(traits.count[: traits.true] >= MIN_SUPPORT)
        heads = of_concepts[of_concepts < traits.anything]
        rules = traits.mine(heads, of_concepts, MIN_TRAIT_SHARE, TRAIT_RULES_PER_FACT, MIN_TRAIT_SUPPORT)
        # With one constant in head and body, a rule is a case of a path rule, or speaks of two categories.
        rules = rules.take(traits.constant[rules.head] != traits.constant[rules.body])
        tried: Counter[int] = Counter()
        for i in np.argsort(-rules.confidence, kind="stable"):
            predicate = traits.step[rules.head[i]] // 2
            if tried[predicate] < TRAITS_TRIED:
                head, body = traits.name(rules.head[i]), traits.name(rules.body[i])
                if not self._follows_from_types(head, body):
                    tried[predicate] += 1
                    yield TraitRule(self._named(head), self._named(body))

    def _restates(self, head: int, path: Path) -> bool:
        """Whether a path says no more than the ontology's parents and inverses."""
        if len(path) != 1:
            return not path
        body = self.graph.step_name(path[0])
        same, opposite = set(self.ontology.lineage(body.relation)), set[str]()
        for _ in self.ontology.relations:
            size = len(same) + len(opposite)
            opposite |= self._inverses(same)
            same |= self._inverses(opposite)
            if size == len(same) + len(opposite):
                break
        return self.graph.relations[head // 2] in (opposite if body.backward else same)

    def _inverses(self, relations: set[str]) -> set[str]:
        inverses = {inverse for name in relations for inverse in self.ontology.inverses(name)}
        return {ancestor for inverse in inverses for ancestor in self.ontology.lineage(inverse)}

    def _follows_from_types(self, head: Trait, body: Trait) -> bool:
        """Between two categories the ontology alone speaks: that most known places are cities makes none a city."""
        relation = self.ontology[body.step.relation]
        if not isinstance(relation, Relation):
            return head.constant == NO_OBJECT
        if head.constant != NO_OBJECT:
            return False
        return head.step.relation in self.ontology.lineage(relation.range if body.step.backward else relation.domain)

    def _name(self, concept: str) -> str:
        name = self.names.get(concept, concept)
        return f"{name} ({concept})" if self.namesakes[name] > 1 else name

    def _named(self, trait: Trait) -> Trait:
        return Trait(trait.step, trait.constant and self._name(trait.constant))

    def _number(self, trait: Trait) -> int:
        return self.traits.number(Trait(trait.step, trait.constant and self.ids.get(trait.constant, trait.constant)))


def _conclude(graph: Graph, claims: list[Claim], appraisals: Mapping[str, Appraisal]) -> dict[Claim, Conclusion]:
    """Each claim by its best rule alone, since rules that agree mostly rest on the same beliefs."""
    if not appraisals:
        return {}
    parts = []
    for number, (_, _, (step, source, target, *_), probability) in enumerate(appraisals.values()):
        if graph.reverse[step] == step:
            source, target = np.minimum(source, target), np.maximum(source, target)
        subject, object_ = (target, source) if step % 2 else (source, target)
        key = (step // 2 * graph.size + subject) * graph.size + object_
        parts.append((np.full(len(key), number), key, subject, object_, probability))
    rule, key, subject, object_, probability = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((-probability, key))
    best = np.zeros(len(key), bool)
    best[order[run_starts(key[order])]] = True
    best &= probability >= MIN_PROBABILITY

    conclusions, starts = {}, np.searchsorted(rule, np.arange(len(appraisals)))
    for start, (text, (confidence, _, groundings, _)) in zip(starts, appraisals.items(), strict=True):
        chosen = np.flatnonzero(best[start : start + len(groundings.source)])
        predicate = graph.relations[groundings.step // 2]
        columns = (column[start + chosen].tolist() for column in (subject, object_, probability))
        for first, second, chance, facts in zip(
            *columns, graph.fact[groundings.premises.T[chosen]].tolist(), strict=True
        ):
            claim = Claim(predicate, graph.entities[first], graph.entities[second])
            conclusions[claim] = Conclusion(chance, confidence, Inference(text, tuple([claims[i] for i in facts])))
    return conclusions
