import random
from itertools import pairwise

import pytest

from learners.rules.graph import Graph
from learners.rules.paths import PathFinder
from learners.rules.syntax import Step


def best_rule(facts, relation):
    graph = Graph(facts)
    head = graph.step_id(Step(relation))
    found = PathFinder(graph, beam=32).find(graph.edges(head))
    return str(graph.path_rule(head, max(found, key=lambda one: one.for_object).path)) if found else None


@pytest.mark.parametrize("length", range(1, 7))
def test_a_longer_path_is_found_while_each_length_pays(length):
    facts = []
    for i in range(120):
        own = length if i % 2 else 1 + i // 2 % length
        chain = [f"{i}.{place}" for place in range(own + 1)]
        facts += [(start, f"step{own}", end) for start, end in pairwise(chain)] + [(chain[0], "goal", chain[-1])]
    assert best_rule(facts, "goal").count(f"step{length}(") == length


def test_a_fact_does_not_explain_itself():
    assert best_rule([(f"a{i}", "likes", f"b{i}") for i in range(50)], "likes") is None


def test_a_precise_path_beats_one_through_a_hub():
    rng, facts = random.Random(0), []
    for i in range(3000):
        town = rng.randrange(300)
        facts += [(f"p{i}", "isA", "person"), (f"p{i}", "bornIn", f"t{town}"), (f"p{i}", "citizenOf", f"c{town % 30}")]
    facts += [(f"c{town % 30}", "contains", f"t{town}") for town in range(300)]
    assert best_rule(facts, "citizenOf") == "citizenOf(x,y) <- bornIn(x,z), contains(y,z)"
