"""Apply a rule to a graph of beliefs: what it concludes, and from which premises."""

from typing import NamedTuple

import numpy as np

from learners.arrays import ranges
from learners.rules.graph import Floats, Graph, Ints, Path, run_starts
from learners.rules.traits import Traits


class Groundings(NamedTuple):
    """A rule's conclusions, each once, from its likeliest premises. They lead by `step` from source to target."""

    step: int
    source: Ints
    target: Ints
    premises: Ints
    """Edges: (the body's length, conclusions)."""
    premise_probability: Floats

    def take(self, chosen: np.ndarray) -> "Groundings":
        return Groundings(
            self.step,
            self.source[chosen],
            self.target[chosen],
            self.premises[:, chosen],
            self.premise_probability[chosen],
        )


def ground_path(graph: Graph, probability: Floats, head: int, path: Path, limit: int) -> Groundings | None:
    """Follow a path through distinct entities, unless there are more than `limit` ways to."""
    premises = graph.edges(path[0])[None]
    premises = premises[:, graph.source[premises[0]] != graph.target[premises[0]]]
    for step in path[1:]:
        edges, ends = graph.edges(step), graph.target[premises[-1]]
        sizes = np.bincount(graph.source[edges], minlength=graph.size)
        first, counts = (np.cumsum(sizes) - sizes)[ends], sizes[ends]
        if counts.sum() > limit:
            return None
        position, way = ranges(first, counts)
        premises = np.vstack([premises[:, way], edges[position]])
        premises = premises[:, (graph.source[premises] != graph.target[premises[-1]]).all(axis=0)]
    return _likeliest(graph, probability, head, graph.target[premises[-1]], premises)


def ground_trait(traits: Traits, probability: Floats, head: int, body: int) -> Groundings:
    graph = traits.graph
    edges = graph.edges(traits.step[body])
    if body < traits.anything:
        edges = edges[graph.target[edges] == traits.constant[body]]
    edges = edges[graph.source[edges] != traits.constant[head]]
    return _likeliest(
        graph, probability, int(traits.step[head]), np.full(len(edges), traits.constant[head]), edges[None]
    )


def _likeliest(graph: Graph, probability: Floats, step: int, target: Ints, premises: Ints) -> Groundings:
    ways = Groundings(step, graph.source[premises[0]], target, premises, probability[premises].prod(axis=0))
    ends = (ways.source, ways.target)
    if graph.reverse[step] == step:
        ends = (np.minimum(*ends), np.maximum(*ends))
    pair = ends[0] * graph.size + ends[1]
    order = np.lexsort((-ways.premise_probability, pair))
    return ways.take(order[run_starts(pair[order])])
