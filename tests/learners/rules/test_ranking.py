import random
from itertools import product

import numpy as np
import pytest

from learners.rules.graph import Graph
from learners.rules.layout import BUDGET, PER_PATH, POOLED
from learners.rules.ranking import GENERAL, HeadRanker, Ranker, WeightedPath
from learners.rules.traits import Traits, joined

PATHS = [WeightedPath(path, 0.1) for length in (1, 2, 3) for path in product(range(4), repeat=length) if path != (0,)]


def features(facts, source, hidden=None, paths=PATHS):
    """By candidate, for the queries of the first relation."""
    graph = Graph(facts)
    ranker = HeadRanker(Ranker(Traits(graph), joined([]), len(paths)), 0, paths)
    weights = np.zeros(len(GENERAL) + len(PER_PATH) * len(paths))
    ids = graph.entity_ids
    found = ranker.shortlist(weights, np.array([ids[source]]), 100, np.array([ids.get(hidden, -1)]))
    return {graph.entities[e]: row for e, row in zip(found.entity[0], found.features[0], strict=True) if e >= 0}


@pytest.mark.parametrize("seed", range(5))
def test_hiding_a_fact_gives_the_walks_of_a_graph_without_it(seed):
    rng = random.Random(seed)
    facts = sorted({(f"e{rng.randrange(40)}", rng.choice("rs"), f"e{rng.randrange(40)}") for _ in range(300)})
    subject, _, object_ = fact = next(fact for fact in facts if fact[1] == "r" and fact[0] != fact[2])
    hidden, absent = features(facts, subject, object_), features([f for f in facts if f != fact], subject)
    assert object_ in hidden
    assert hidden.keys() == absent.keys()
    for entity, row in hidden.items():
        np.testing.assert_allclose(row, absent[entity], atol=1e-6)


def test_features_are_the_walks_probabilities_each_way():
    facts = [("a", "s", "m"), ("a", "s", "n"), ("m", "r", "b"), ("m", "r", "c"), ("n", "r", "b"), ("o", "s", "n")]
    found = features(facts, "a", paths=[WeightedPath((2, 0), 1.0)])
    np.testing.assert_allclose(found["b"][len(POOLED) :] ** 4, [1, 0.75, 0.75], rtol=1e-5)
    np.testing.assert_allclose(found["c"][len(POOLED) :] ** 4, [1, 0.25, 1], rtol=1e-5)


def test_a_walk_leaves_a_hub_out_and_goes_on_elsewhere():
    facts = [("a", "s", "hub"), ("a", "s", "m"), ("m", "r", "b"), *(("hub", "r", f"e{i}") for i in range(5 * BUDGET))]
    assert list(features(facts, "a", paths=[WeightedPath((2, 0), 1.0)])) == ["b"]
