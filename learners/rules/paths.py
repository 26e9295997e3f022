"""Find the paths that explain a relation's facts.

Each sampled fact is held back, and bounded walks from its two ends look for other ways between them. The two meet over
one middle edge, which is crossed only from its narrower fan, so a hub is reached but never spread from. A mixture of
random walks, `P(answer | entity) = sum of share[path] * P(answer | entity, path)`, is then fitted to the held-back
facts. A path's share is what it adds to the other paths and to guessing popular answers, whatever its length.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from learners.arrays import ranges
from learners.rules.graph import Flags, Floats, Graph, Ints, Path, matches
from learners.rules.syntax import LONGEST_PATH, NO_OBJECT

USUAL_LENGTH = 3
"""Paths up to this length are always sought."""
UNEXPLAINED = 0.15
"""Longer ones are sought while this share of the held-back facts has no path..."""
PAYING = 0.02
"""...and the last length found one for this share."""
MIN_SUPPORT = 3
"""A path that explains fewer facts is mostly an accident."""
ROUNDS = 3
"""Of EM. Stopping early leaves a share to paths that overlap, which the regression weighs better."""
MIDDLE_WIDTH = 16
"""The middle edge may be tried this many times for each walk of the beam."""
BATCH = 256
"""Facts searched at once, which bounds memory."""
SIEVE = (1 << 20) - 1
"""A table of this size rejects most edges that meet no walk, before they are looked up."""
POPULARITY = 0.2
"""The fixed share of guessing an answer by how many other facts have it."""
WORTHWHILE = 0.01
"""A path that accounts for less than this part of one fact is dropped."""


class Found(NamedTuple):
    """A path from subject to object, and the share of the mixture that it earns for each end."""

    path: Path
    for_object: float
    for_subject: float


class _Walks(NamedTuple):
    """Walks of one length, each from one end of a held-back fact."""

    fact: Ints
    entities: Ints
    """(length + 1, walks)"""
    steps: Ints
    """(length, walks)"""
    outward: Floats
    """The probability of this walk, scaled up for the like ones that sampling dropped."""
    inward: Floats
    """The same for walking it back."""


class _Links(NamedTuple):
    """Ways from a held-back fact's subject to its object. A path's code has its steps, plus one, as digits."""

    fact: Ints
    code: Ints
    forward: Floats
    backward: Floats


class _Edges:
    """Some of a graph's edges, to be followed a bounded number at a time."""

    def __init__(self, graph: Graph, chosen: Flags) -> None:
        self.edges = np.flatnonzero(chosen)
        self.fans = graph.fans_of(self.edges)

    def follow(self, walks: _Walks, limit: int, rng: np.random.Generator) -> tuple[Ints, Ints, Floats]:
        """About `limit` edges a fact, shared evenly among the fans: each with its walk, and how many it stands for."""
        first = self.fans.of_entity[walks.entities[-1]]
        fan, walk = ranges(first, self.fans.of_entity[walks.entities[-1] + 1] - first)
        start, fact = self.fans.start[fan], walks.fact[walk]
        size = self.fans.start[fan + 1] - start
        fits = np.bincount(fact, size) <= limit
        quota = np.minimum(size, np.where(fits, limit, limit / np.bincount(fact).clip(min=1))[fact])
        taken = (quota + rng.random(len(fan))).astype(np.int64)
        position, owner = ranges(start + (rng.random(len(fan)) * (size - taken + 1)).astype(np.int64), taken)
        return walk[owner], self.edges[position], (size / quota)[owner]


class PathFinder:
    def __init__(self, graph: Graph, beam: int) -> None:
        """`beam` is about the most walks that leave each end of a fact."""
        self.graph, self.beam, self.base = graph, beam, graph.steps + 1
        no_object = graph.entity_ids.get(NO_OBJECT, -1)
        links = (graph.source != graph.target) & (graph.source != no_object) & (graph.target != no_object)
        narrower = 2 * graph.fan_out + (graph.source < graph.target) <= 2 * graph.fan_in
        self._any, self._middle = _Edges(graph, links), _Edges(graph, links & narrower)

    def find(self, held: Ints, longest: int = LONGEST_PATH) -> list[Found]:
        """The paths that explain some edges of one step, without those edges."""
        rng = np.random.default_rng(0)
        loops = np.flatnonzero(self.graph.source[held] == self.graph.target[held])
        links = [_supported([_Links(loops, np.zeros_like(loops), np.ones(len(loops)), np.ones(len(loops)))])]
        explained = np.zeros(len(held), bool)
        explained[loops] = True
        for length in range(1, min(longest, int(62 / np.log2(self.base))) + 1):
            batches = np.array_split(np.arange(len(held)), len(held) // BATCH + 1)
            links.append(_supported([part for facts in batches for part in self._link(held, facts, length, rng)]))
            before = explained.mean()
            explained[links[-1].fact] = True
            if length >= USUAL_LENGTH and (explained.mean() > 1 - UNEXPLAINED or explained.mean() < before + PAYING):
                break

        fact, code, forward, backward = map(np.concatenate, zip(*links, strict=True))
        codes, path = np.unique(code, return_inverse=True)
        step_size = len(self.graph.edges(self.graph.step[held[0]]))
        shares = [
            _mixture(sparse.csr_array((walk, (fact, path)), (len(held), len(codes))), (others[held] - 0.9) / step_size)
            for walk, others in ((forward, self.graph.fan_in), (backward, self.graph.fan_out))
        ]
        worthwhile = np.flatnonzero(np.maximum(*shares) * len(held) > WORTHWHILE)
        return [Found(self._decode(int(codes[i])), shares[0][i], shares[1][i]) for i in worthwhile]

    def _link(self, held: Ints, facts: Ints, length: int, rng: np.random.Generator) -> list[_Links]:
        """The ways of one length between the ends of some facts, which pass no entity twice."""
        graph = self.graph
        front = self._walk(facts, graph.source[held[facts]], length // 2, rng)
        back = self._walk(facts, graph.target[held[facts]], (length - 1) // 2, rng)
        links = []
        for near, far in ((front, back), (back, front)):
            crossed, met = self._meet(near, far, rng)
            head, tail = (crossed, met) if near is front else (met, crossed)
            steps = np.concatenate([head.steps, graph.reverse[tail.steps[::-1]]])
            valid = (head.entities[:-1, None] != tail.entities[None, :-1]).all(axis=(0, 1))
            if length == 1:
                valid = steps[0] != graph.step[held[0]]
            code = self.base ** np.arange(length) @ (steps + 1)
            forward, backward = head.outward * tail.inward, head.inward * tail.outward
            links.append(_Links(head.fact[valid], code[valid], forward[valid], backward[valid]))
        return links

    def _walk(self, facts: Ints, starts: Ints, length: int, rng: np.random.Generator) -> _Walks:
        walks = _Walks(facts, starts[None], np.empty((0, len(facts)), np.int64), *np.ones((2, len(facts))))
        for _ in range(length):
            walks = self._extend(walks, *self._any.follow(walks, self.beam, rng))
        return walks

    def _meet(self, near: _Walks, far: _Walks, rng: np.random.Generator) -> tuple[_Walks, _Walks]:
        """Pairs of a near walk, extended by a middle edge, and a far walk that ends at the same entity."""
        ends = far.fact * self.graph.size + far.entities[-1]
        sieve = np.zeros(SIEVE + 1, bool)
        sieve[ends & SIEVE] = True
        walk, edge, weight = self._middle.follow(near, MIDDLE_WIDTH * self.beam, rng)
        likely = np.flatnonzero(sieve[(near.fact[walk] * self.graph.size + self.graph.target[edge]) & SIEVE])
        crossed = self._extend(near, walk[likely], edge[likely], weight[likely])
        order = np.argsort(ends, kind="stable")
        theirs, ours = matches(ends[order], crossed.fact * self.graph.size + crossed.entities[-1])
        return _take(crossed, ours), _take(far, order[theirs])

    def _extend(self, walks: _Walks, walk: Ints, edge: Ints, weight: Floats) -> _Walks:
        graph = self.graph
        onward = (walks.entities.take(walk, axis=1) != graph.target[edge]).all(axis=0)
        walks, edge, weight = _take(walks, walk[onward]), edge[onward], weight[onward]
        return _Walks(
            walks.fact,
            np.vstack([walks.entities, graph.target[edge]]),
            np.vstack([walks.steps, graph.step[edge]]),
            walks.outward * weight / graph.fan_out[edge],
            walks.inward * weight / graph.fan_in[edge],
        )

    def _decode(self, code: int) -> Path:
        return (code % self.base - 1, *self._decode(code // self.base)) if code else ()


def _take(walks: _Walks, chosen: Ints) -> _Walks:
    return _Walks._make(column.take(chosen, axis=-1) for column in walks)


def _supported(parts: list[_Links]) -> _Links:
    """One link for each fact and path, of the paths that explain enough facts."""
    fact, code, forward, backward = map(np.concatenate, zip(*parts, strict=True))
    codes, path = np.unique(code, return_inverse=True)
    shape = (len(codes), fact.max(initial=0) + 1)
    summed = sparse.csr_array((forward + 1j * backward, (path, fact)), shape).tocoo()
    kept = np.bincount(summed.row)[summed.row] >= MIN_SUPPORT
    walks = summed.data[kept]
    return _Links(summed.col[kept], codes[summed.row[kept]], walks.real.clip(max=1), walks.imag.clip(max=1))


def _mixture(walks: sparse.csr_array, popularity: Floats) -> Floats:
    """Each path's share, given each fact's probability by each path (facts, paths) and by its answer's popularity."""
    shares = np.full(walks.shape[1], 1 / max(walks.shape[1], 1))
    for _ in range(ROUNDS):
        shares = shares * (walks.T @ (1 / (walks @ shares + POPULARITY * popularity))) / walks.shape[0]
    return shares
