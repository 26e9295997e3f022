"""Facts as a graph of integers, in which every fact is an edge each way.

Entities and relations are numbered in the order of their names, so nothing depends on the order of the facts.
Relation `r` gives step `2r` from subject to object, and step `2r + 1` back; a symmetric relation takes `2r` both ways.
The edges that leave one entity by one step are a *fan*.
"""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learners.arrays import ranges
from learners.rules.syntax import PathRule, Step

Ints = NDArray[np.int64]
Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]
Path = tuple[int, ...]


class Fans(NamedTuple):
    """Edges in the order of their source, step and target, as two levels of offsets."""

    of_entity: Ints
    """Entity `e` has the fans from `of_entity[e]` to `of_entity[e + 1]`."""
    step: Ints
    start: Ints
    """Fan `f` has the edges from `start[f]` to `start[f + 1]`."""


def matches(ordered: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """Every pair of equal values, as a position in `ordered` and a position in `wanted`."""
    first = np.searchsorted(ordered, wanted)
    return ranges(first, np.searchsorted(ordered, wanted, side="right") - first)


def run_starts(ordered: Ints) -> Ints:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.diff(ordered, prepend=ordered[:1] - 1))


def places(ordered: Ints) -> Ints:
    """Each value's place in its run of equal values, from 0."""
    return np.arange(len(ordered)) - np.searchsorted(ordered, ordered)


class Graph:
    """Edge `i` leads from `source[i]` by `step[i]` to `target[i]`, and stands for the given fact number `fact[i]`."""

    def __init__(
        self, facts: Sequence[Sequence[str]], symmetric: Collection[str] = (), isolated: Collection[str] = ()
    ) -> None:
        """A fact is a subject, a relation and an object. `isolated` names entities that the facts may not."""
        subjects, relations, objects = ([fact[column] for fact in facts] for column in range(3))
        self.entities = sorted({*subjects, *objects, *isolated})
        self.relations = sorted({*relations})
        self.entity_ids = {name: i for i, name in enumerate(self.entities)}
        self.relation_ids = {name: i for i, name in enumerate(self.relations)}
        self.size, self.steps = len(self.entities), 2 * len(self.relations)
        one_way = np.repeat([name not in symmetric for name in self.relations], 2).astype(np.int64)
        self.reverse: Ints = np.arange(self.steps) ^ one_way

        subject, object_ = (_numbered(names, self.entity_ids) for names in (subjects, objects))
        forward = 2 * _numbered(relations, self.relation_ids)
        source, target = np.concatenate([subject, object_]), np.concatenate([object_, subject])
        step = np.concatenate([forward, self.reverse[forward]])
        keys = (source * self.steps + step) * self.size + target
        order = np.argsort(keys, kind="stable")
        kept = order[run_starts(keys[order])]
        self.source, self.step, self.target = source[kept], step[kept], target[kept]
        self.fact: Ints = kept % max(len(facts), 1)
        self._keys = keys[kept]

    @cached_property
    def fans(self) -> Fans:
        return self.fans_of(np.arange(len(self.source)))

    @cached_property
    def fan_out(self) -> Ints:
        """For each edge, the size of its fan."""
        sizes = np.diff(self.fans.start)
        return np.repeat(sizes, sizes)

    @cached_property
    def fan_in(self) -> Ints:
        """For each edge, the size of the fan that leads back from its target."""
        sizes = np.empty_like(self.fan_out)
        sizes[np.argsort((self.target * self.steps + self.reverse[self.step]) * self.size + self.source)] = self.fan_out
        return sizes

    def fans_of(self, edges: Ints) -> Fans:
        """The fans of some edges, in order; `start` counts within these edges."""
        first = run_starts(self.source[edges] * self.steps + self.step[edges])
        of_entity = np.searchsorted(self.source[edges[first]], np.arange(self.size + 1))
        return Fans(of_entity, self.step[edges[first]], np.append(first, len(edges)))

    def edges(self, step: int) -> Ints:
        """A step's edges, in the order of their source and target."""
        return self._edges_by_step[step]

    def find(self, source: Ints, step: Ints | int, target: Ints) -> Ints:
        """The edges with these ends, and -1 where there is none."""
        wanted = (source * self.steps + step) * self.size + target
        found = np.searchsorted(self._keys, wanted).clip(max=len(self._keys) - 1)
        return np.where(self._keys[found] == wanted, found, -1)

    def step_id(self, step: Step) -> int:
        """A step's number, or a KeyError if no fact has its relation."""
        forward = 2 * self.relation_ids[step.relation]
        return int(self.reverse[forward]) if step.backward else forward

    def step_name(self, step: int) -> Step:
        return Step(self.relations[step // 2], bool(step % 2))

    def reversed(self, path: Path) -> Path:
        return tuple(int(self.reverse[step]) for step in path[::-1])

    def path_rule(self, head: int, path: Path) -> PathRule:
        """The rule that a path leads where the step `head` does."""
        steps = self.reversed(path) if head % 2 else path
        return PathRule(self.relations[head // 2], tuple(map(self.step_name, steps)))

    @cached_property
    def _edges_by_step(self) -> list[Ints]:
        order = np.argsort(self.step, kind="stable")
        return np.split(order, np.searchsorted(self.step[order], np.arange(1, self.steps)))


def _numbered(names: list[str], ids: dict[str, int]) -> Ints:
    return np.fromiter(map(ids.__getitem__, names), np.int64, len(names))
