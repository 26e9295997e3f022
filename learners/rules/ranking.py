"""Rank the answers to queries by weighted rules.

A candidate is anything that a rule concludes. Its score is linear in the features of `walks` and in its *standing*:
how often it answers such queries, how well known it is, and what the type rules make of its steps.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from learners.rules import walks
from learners.rules.graph import Floats, Ints, Path
from learners.rules.layout import (
    PER_PATH,
    POOLED,
    Candidates,
    Firing,
    Frontiers,
    Holdings,
    Paths,
    Program,
    Roads,
    Shortlist,
)
from learners.rules.syntax import LONGEST_PATH, Rule
from learners.rules.traits import TraitRules, Traits

STANDING = ("is_answer", "answers", "facts", "best_type", "mean_type")
GENERAL = STANDING + POOLED
"""The features that every head has, which its paths' features follow."""
FIRST_GUESS = tuple(2.0 if name.startswith(("walks", "best")) else 0.5 for name in GENERAL)
"""The general weights before any are learned."""
NO_NOISE = np.zeros(1)
ANSWERS = 100
BATCH = 256
"""Queries ranked at once, which bounds memory."""


class WeightedPath(NamedTuple):
    path: Path
    share: float
    """In the mixture of walks."""
    confidence: float = 0.0
    support: int = 0
    weights: tuple[float, ...] = (0.0,) * len(PER_PATH)
    """One for each of `PER_PATH`."""


class Head(NamedTuple):
    """The regression for the queries that follow one step."""

    weights: tuple[float, ...]
    """One for each of `GENERAL`."""
    paths: list[WeightedPath]


@dataclass(frozen=True)
class Model:
    """All that a rule file holds, in the numbers of one graph."""

    traits: Traits
    trait_rules: TraitRules
    heads: dict[int, Head]


class Ranker:
    """A graph and its trait rules, laid out for the compiled loops."""

    def __init__(self, traits: Traits, rules: TraitRules, most_paths: int) -> None:
        graph = traits.graph
        self.graph, self.traits, self.rules = graph, traits, rules
        self.roads, self.holdings = Roads.of(graph), Holdings.of(traits)
        self.room = (Frontiers.empty(graph.size), Candidates.empty(graph.size, most_paths))
        self.degree = np.bincount(graph.source, minlength=graph.size)
        self.steps_held = np.diff(graph.fans.of_entity)
        order = np.argsort(traits.step[rules.head], kind="stable")
        self._by_step = np.split(order, np.searchsorted(traits.step[rules.head[order]], np.arange(1, graph.steps)))

    def rules_with(self, step: int) -> tuple[Ints, Ints]:
        """The trait rules whose head has a step: to a constant, and to anything (the type rules)."""
        numbers = self._by_step[step]
        constant = self.rules.head[numbers] < self.traits.anything
        return numbers[constant], numbers[~constant]


class HeadRanker:
    """Ranks for one head, along the given paths."""

    def __init__(self, ranker: Ranker, head: int, paths: list[WeightedPath]) -> None:
        graph, traits, rules = ranker.graph, ranker.traits, ranker.rules
        self.ranker, self.paths, reverse = ranker, sorted(paths), int(graph.reverse[head])
        steps = np.full((len(paths), LONGEST_PATH + 1), -1)
        for row, one in zip(steps, self.paths, strict=True):
            row[: len(one.path)] = one.path
        shared = np.append(0, (steps[1:] != steps[:-1]).argmax(axis=1))

        naming, _ = ranker.rules_with(head)
        about, types = ranker.rules_with(reverse)
        about = about[rules.body[about] != traits.true]
        self.program = Program(
            head,
            reverse,
            Paths(steps, (steps >= 0).sum(axis=1), shared, np.array([one.share for one in self.paths], float)),
            _firing(rules, naming, rules.body[naming], traits.constant[rules.head[naming]]),
            _firing(rules, about, traits.constant[rules.head[about]], rules.body[about]),
        )

        self._answers = np.bincount(graph.target[graph.edges(head)], minlength=graph.size)
        types = types[np.argsort(rules.body[types])]
        typed = traits.holders[rules.body[types]].tocoo()
        confidence = rules.confidence[types][typed.row]
        self._best_type = np.zeros(graph.size)
        np.maximum.at(self._best_type, typed.col, confidence)
        self._summed_types = np.bincount(typed.col, confidence, graph.size)
        self._everyone = self.standing(np.arange(graph.size), 0)

    def standing(self, entities: Ints, hidden: Ints | int) -> Floats:
        """The features of `STANDING`, along a new last axis. `hidden` is 1 for an entity whose fact is hidden."""
        answers = self._answers[entities] - hidden
        other_steps = self.ranker.steps_held[entities] - (self._answers[entities] > 0)
        mean_type = self._summed_types[entities] / np.maximum(other_steps, 1)
        counts = (answers, self.ranker.degree[entities] - hidden)
        types = (self._best_type[entities], mean_type)
        columns = (answers > 0, *(np.log1p(count) / 2 for count in counts), *(np.sqrt(kind) for kind in types))
        return np.stack(columns, axis=-1)

    def shortlist(
        self, weights: Floats, sources: Ints, length: int, hidden: Ints | None = None, noise: Floats = NO_NOISE
    ) -> Shortlist:
        """The best new answers for each source, by the weights of `GENERAL` and then of each of `self.paths`."""
        ranker, out = self.ranker, Shortlist.empty(len(sources), length, len(self.paths))
        standing, rest = self._everyone @ weights[: len(STANDING)], weights[len(STANDING) :]
        hidden = np.full_like(sources, -1) if hidden is None else hidden
        walks.shortlist(
            ranker.roads, ranker.holdings, self.program, rest, standing, noise, sources, hidden, *ranker.room, out
        )
        return out

    def best_rule(self, found: Shortlist, row: int, place: int) -> Rule:
        """The most confident of the rules that conclude a candidate."""
        arrived = np.flatnonzero(found.features[row, place, len(POOLED) :: len(PER_PATH)])
        path = max((self.paths[i] for i in arrived), key=lambda one: one.confidence, default=None)
        number, rules = found.trait_rule[row, place], self.ranker.rules
        if path and (number < 0 or path.confidence >= rules.confidence[number]):
            return self.ranker.graph.path_rule(self.program.head, path.path)
        return self.ranker.traits.rule(rules.head[number], rules.body[number])


class Answers(NamedTuple):
    """A query's answers, best first."""

    entity: list[int]
    probability: list[float]
    """Given that one of these is the answer sought."""
    rule: list[Rule]
    """The most confident rule for each, if that was asked for."""


def answer(model: Model, queries: dict[int, list[int]], explain: bool = False) -> Iterator[tuple[int, int, Answers]]:
    """For each head and each of its sources, the new answers."""
    most_paths = max((len(head.paths) for head in model.heads.values()), default=0)
    ranker = Ranker(model.traits, model.trait_rules, most_paths)
    for step, sources in queries.items():
        general, paths = model.heads.get(step, Head(FIRST_GUESS, []))
        head = HeadRanker(ranker, step, paths)
        weights = np.concatenate([general, *(one.weights for one in head.paths)])
        for start in range(0, len(sources), BATCH):
            batch = sources[start : start + BATCH]
            found = head.shortlist(weights, np.array(batch), ANSWERS)
            for row, source in enumerate(batch):
                kept = np.count_nonzero(found.entity[row] >= 0)
                odds = np.exp(found.score[row, :kept] - found.score[row, 0])
                rules = [head.best_rule(found, row, place) for place in range(kept)] if explain else []
                yield step, source, Answers(found.entity[row, :kept].tolist(), (odds / odds.sum()).tolist(), rules)


def _firing(rules: TraitRules, numbers: Ints, key: Ints, gives: Ints) -> Firing:
    order = np.lexsort((gives, key))
    chosen = rules.take(numbers[order])
    return Firing(key[order], gives[order], chosen.confidence, chosen.held, numbers[order])
