"""Learn a model from a graph: mine its rules, then weigh them for each head, as the path ranking algorithm does.

Known facts are hidden one at a time, and a regression learns to pick each from a sample of its query's candidates.
Most relations have too few facts for that, so weights shared by all heads are learned first, and are each one's prior.
"""

import numpy as np
from scipy.linalg import block_diag
from threadpoolctl import threadpool_limits

from learners.rules.graph import Floats, Graph, Ints
from learners.rules.layout import PER_PATH
from learners.rules.paths import PathFinder
from learners.rules.ranking import ANSWERS, FIRST_GUESS, GENERAL, Head, HeadRanker, Model, Ranker, WeightedPath
from learners.rules.regression import Choices, fit
from learners.rules.traits import DOUBT, TraitRules, Traits, joined

BEAM = 64
"""A wider search for paths finds no better ones."""
SEARCHED_FACTS, HIDDEN_FACTS = 40_000, 30_000
"""How many facts of the whole graph choose the paths, and how many train the weights. These bound the time taken..."""
FACTS_PER_RELATION = (60, 3000)
"""...though each relation may use at least, and at most, this many."""
PATHS = 40
"""For each head. More cost time and mostly fit noise."""
CANDIDATES = 32
"""For each training query."""
SHARED_HEADS, SHARED_QUERIES = 100, 5000
"""Enough for the few shared weights."""
CONSTANT_FLOOR, TYPE_FLOOR = 0.1, 0.005
"""The least confidence of a trait rule whose head has a constant, and of one whose head has none."""
TYPE_SUPPORT = 4
"""Hiding a fact leaves the type rules as they are, so no single fact may matter much to one."""
RULES_PER_FACT = 1.0
"""More rules with constants answer a little better, but the rule file grows with them."""
SPREAD = (1.0, 0.5, 0.4)
"""The prior's standard deviations: of a general weight, of what a head's paths have in common, and of one path's."""
TEMPERATURE = 1.5
"""Candidates are sampled by their probability at this temperature, so that some easy ones are seen too."""
DIGITS = 4

_NOISE = TEMPERATURE * np.random.default_rng(0).gumbel(size=1 << 16)


def train(graph: Graph) -> Model:
    with threadpool_limits(1):
        traits = Traits(graph)
        ranker = Ranker(traits, _trait_rules(traits), PATHS)
        facts = [np.random.default_rng(0).permutation(graph.edges(step)) for step in range(0, graph.steps, 2)]
        paths = _paths(graph, facts)
        most = _allowance(facts, HIDDEN_FACTS)
        queries: dict[int, tuple[Ints, Ints]] = {}
        for relation, edges in enumerate(facts):
            # From the end, so that these are not the facts that chose the paths, if there are enough.
            subjects, objects = graph.source[edges[-most[relation] :]], graph.target[edges[-most[relation] :]]
            queries |= {2 * relation: (subjects, objects), 2 * relation + 1: (objects, subjects)}
        shared = _shared_weights(ranker, paths, queries)
        heads = {head: _weigh(HeadRanker(ranker, head, paths[head]), shared, *queries[head]) for head in queries}
    return Model(traits, ranker.rules, heads)


def _allowance(facts: list[Ints], budget: int) -> list[int]:
    """How many facts each relation may use, by the root of its size, for all to stay within a budget."""
    sizes = np.array([len(edges) for edges in facts])
    options = np.minimum((np.geomspace(0.1, 100, 100)[:, None] * np.sqrt(sizes)).clip(*FACTS_PER_RELATION), sizes)
    return options[max(options.sum(axis=1).searchsorted(budget) - 1, 0)].astype(int).tolist()


def _trait_rules(traits: Traits) -> TraitRules:
    constants, steps = np.arange(traits.anything), np.arange(traits.anything, traits.true)
    rules = joined(
        [
            traits.mine(constants, np.arange(traits.true), CONSTANT_FLOOR, RULES_PER_FACT),
            traits.mine(steps, steps, TYPE_FLOOR, traits.graph.steps, TYPE_SUPPORT),
            traits.popular(ANSWERS),
        ]
    )
    return rules._replace(confidence=rules.confidence.round(DIGITS))


def _paths(graph: Graph, facts: list[Ints]) -> dict[int, list[WeightedPath]]:
    finder, most, paths = PathFinder(graph, BEAM), _allowance(facts, SEARCHED_FACTS), {}
    for relation, edges in enumerate(facts):
        found = finder.find(edges[: most[relation]])
        forward = sorted(found, key=lambda one: -one.for_object)[:PATHS]
        backward = sorted(found, key=lambda one: -one.for_subject)[:PATHS]
        paths[2 * relation] = [WeightedPath(one.path, round(one.for_object, DIGITS + 1)) for one in forward]
        paths[2 * relation + 1] = [
            WeightedPath(graph.reversed(one.path), round(one.for_subject, DIGITS + 1)) for one in backward
        ]
    return paths


def _shared_weights(
    ranker: Ranker, paths: dict[int, list[WeightedPath]], queries: dict[int, tuple[Ints, Ints]]
) -> Floats:
    heads = np.random.default_rng(0).permutation(list(queries))[:SHARED_HEADS].tolist()
    each = SHARED_QUERIES // len(heads)
    weights = np.append(FIRST_GUESS, np.zeros(2 * len(PER_PATH)))
    pooled = []
    for head in heads:
        head_ranker = HeadRanker(ranker, head, paths[head])
        basis = _basis(head_ranker.paths)
        choices, _ = _choices(head_ranker, basis @ weights, *(ends[-each:] for ends in queries[head]))
        pooled.append(Choices(choices.features @ basis.astype(np.float32), choices.offset))
    return fit(Choices(*map(np.concatenate, zip(*pooled, strict=True))), weights, np.eye(len(weights)))


def _basis(paths: list[WeightedPath]) -> Floats:
    """From the shared weights to a head's: a path's weights are linear in the root of its share."""
    kinds = np.array([(0.1, np.sqrt(one.share)) for one in paths]).reshape(-1, 2)
    return block_diag(np.eye(len(GENERAL)), np.kron(kinds, np.eye(len(PER_PATH))))


def _choices(ranker: HeadRanker, weights: Floats, sources: Ints, answers: Ints) -> tuple[Choices, Ints]:
    """The queries whose hidden answer is reached, with sampled rivals; and how many answers each path gives to each."""
    found = ranker.shortlist(weights, sources, CANDIDATES + 1, answers, _NOISE)
    reached = found.entity[:, 0] == answers
    entity, threshold = found.entity[reached, :-1], found.score[reached, -1:]
    standing = ranker.standing(entity, entity == answers[reached, None]).astype(np.float32)
    features = np.concatenate([standing, found.features[reached, :-1]], axis=-1)
    # A rival was sampled if Gumbel noise lifted its score over that of the first one left out.
    margin = (features @ weights.astype(np.float32) - threshold) / TEMPERATURE
    offset = -np.log(-np.expm1(-np.exp(margin.clip(-30, 30))))
    offset[:, 0] = 0
    return Choices(features, np.where(entity >= 0, offset, -np.inf).astype(np.float32)), found.reach


def _weigh(ranker: HeadRanker, shared: Floats, sources: Ints, answers: Ints) -> Head:
    basis = _basis(ranker.paths)
    # Two entities that are linked already are no less likely to be linked again.
    direct = np.repeat([len(one.path) == 1 for one in ranker.paths], len(PER_PATH)).astype(bool)
    direct = np.append(np.zeros(len(GENERAL), bool), direct)
    mean = np.where(direct, (basis @ shared).clip(min=0), basis @ shared)
    choices, reach = _choices(ranker, mean, sources, answers)
    general, common, single = SPREAD
    is_general = np.arange(len(mean)) < len(GENERAL)
    covariance = common**2 * basis @ basis.T + np.diag(np.where(is_general, general, single) ** 2)
    weights = fit(choices, mean, np.linalg.inv(covariance), direct).round(DIGITS)

    # A source with many answers is sampled as often, and its wrong answers should count once.
    graph = ranker.ranker.graph
    repeats = graph.fan_out[graph.find(sources, ranker.program.head, answers)]
    support = choices.features[:, 0, len(GENERAL) :: len(PER_PATH)].sum(axis=0)
    wrong = ((1 / repeats) @ reach - support / repeats.mean()).clip(min=0)
    confidence = (support / (support + wrong + DOUBT)).round(DIGITS)
    per_path = weights[len(GENERAL) :].reshape(-1, len(PER_PATH)).tolist()
    paths = [
        WeightedPath(one.path, one.share, float(confidence[i]), int(support[i]), tuple(per_path[i]))
        for i, one in enumerate(ranker.paths)
    ]
    return Head(tuple(weights[: len(GENERAL)].tolist()), paths)
