"""The arrays that the compiled loops of `walks` read and write."""

from typing import NamedTuple

import numpy as np

from learners.rules.graph import Floats, Graph, Ints, run_starts
from learners.rules.syntax import LONGEST_PATH
from learners.rules.traits import Traits

BUDGET = 1000
"""The most edges that one step of a path may follow. Over it, the entities that spread thinnest are left out."""

POOLED = ("walks_to", "walks_from", "best_naming", "all_naming", "best_describing", "all_describing")
"""Features of all rules together: the mixture of walks each way, and the trait rules that name the candidate as their
constant, or describe it by a trait."""
PER_PATH = ("arrives", "to", "from")


class Roads(NamedTuple):
    """Edges in the order of their step and source, so that a walk reads one small stretch of memory at a time."""

    directory: Ints
    """(steps, entities / 32): a bit for each entity that has the step, and above these 32, the first one's fan."""
    start: Ints
    target: Ints
    fan_in: Floats

    @classmethod
    def of(cls, graph: Graph) -> "Roads":
        edges = np.argsort(graph.step, kind="stable")
        first = run_starts(graph.step[edges] * graph.size + graph.source[edges])
        step, source = graph.step[edges[first]], graph.source[edges[first]]
        directory = np.zeros((graph.steps, graph.size // 32 + 1), np.int64)
        words = run_starts(step * graph.size + source // 32)
        directory[step[words], source[words] // 32] = words << 32 | np.add.reduceat(1 << source % 32, words)
        return cls(directory, np.append(first, len(edges)), graph.target[edges], graph.fan_in[edges].astype(float))


class Holdings(NamedTuple):
    """Each trait's holders, and each entity's traits, as sparse rows."""

    holder_start: Ints
    holder: Ints
    trait_start: Ints
    trait: Ints
    step: Ints
    constant: Ints
    """Each trait's."""

    @classmethod
    def of(cls, traits: Traits) -> "Holdings":
        rows = (traits.holders, traits.holders.T.tocsr())
        columns = (column.astype(np.int64) for matrix in rows for column in (matrix.indptr, matrix.indices))
        return cls._make((*columns, traits.step, traits.constant))


class Query(NamedTuple):
    source: int
    head: int
    reverse: int
    hidden: int
    """An answer whose fact is not to be used, or -1."""


class Paths(NamedTuple):
    """A head's paths, in order, so that one walk serves those that begin alike."""

    steps: Ints
    """(paths, longest)"""
    length: Ints
    shared: Ints
    """How many first steps each path has in common with the one before."""
    share: Floats


class Firing(NamedTuple):
    """Trait rules, in the order of the `key` that fires them."""

    key: Ints
    gives: Ints
    confidence: Floats
    held: Floats
    number: Ints


class Program(NamedTuple):
    """All the rules of one head."""

    head: int
    reverse: int
    paths: Paths
    naming: Firing
    """A trait of the query's entity gives a constant."""
    describing: Firing
    """The query's entity is the constant, and gives a trait of the answers."""


class Frontiers(NamedTuple):
    """Where a walk may be after each number of steps."""

    size: Ints
    entity: Ints
    """(steps, BUDGET, 2): each entity, and the only one that it was reached from, or -1."""
    mass: Floats
    """(steps, BUDGET, 2): the probability of the walk there, and of the walk back."""
    fans: Ints
    """(BUDGET, 3): the fans being followed, each as its entity's row, its first edge and its number of edges."""
    row: Ints
    """By entity, its row in the newest frontier; stale if that row is another's."""

    @classmethod
    def empty(cls, entities: int) -> "Frontiers":
        shape = (LONGEST_PATH + 1, BUDGET, 2)
        return cls(_ints(shape[0]), _ints(*shape), np.zeros(shape), _ints(BUDGET, 3), _ints(entities))


class Candidates(NamedTuple):
    """What one query's rules conclude, a row for each entity. The first rows are the known answers."""

    row: Ints
    """By entity; stale if that row is another's."""
    entity: Ints
    tally: Floats
    """(rows, `POOLED`, then what the paths score and the confidence of the best trait rule)"""
    trait_rule: Ints
    place: Ints
    """On the shortlist, or -1."""
    arrival: Ints
    """(arrivals, 2): a row, and the first feature of a path that leads to it."""
    arrival_features: Floats

    @classmethod
    def empty(cls, entities: int, paths: int) -> "Candidates":
        rows = (
            _ints(entities),
            _ints(entities),
            np.zeros((entities, len(POOLED) + 2)),
            _ints(entities),
            _ints(entities),
        )
        arrivals = (_ints(paths * BUDGET, 2), np.zeros((paths * BUDGET, 2)))
        return cls(*rows, *arrivals)


class Shortlist(NamedTuple):
    """Each query's best candidates, best first. A hidden answer that was reached stands first."""

    entity: Ints
    """(queries, candidates), and -1 where they run out."""
    score: Floats
    features: Floats
    """(queries, candidates, POOLED and then PER_PATH for each path)"""
    trait_rule: Ints
    """The number of the most confident one for each candidate, or -1."""
    reach: Ints
    """(queries, paths): how many new answers each path gave."""

    @classmethod
    def empty(cls, queries: int, length: int, paths: int) -> "Shortlist":
        shape = (queries, length)
        features = np.zeros((*shape, len(POOLED) + len(PER_PATH) * paths), np.float32)
        return cls(np.full(shape, -1), np.full(shape, -np.inf), features, np.full(shape, -1), _ints(queries, paths))


def _ints(*shape: int) -> Ints:
    return np.zeros(shape, np.int64)
