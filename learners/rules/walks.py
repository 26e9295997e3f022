"""The compiled loops of path ranking: gather a query's candidates, with their features, and keep the best.

A query is an entity and a step, the *head*. Random walks follow each of the head's paths, and trait rules fire. In
training a query *hides* one of its answers: that fact is not walked, and the trait rules lose its support.
"""

import numpy as np
from numba import njit

from learners.rules.graph import Floats, Ints
from learners.rules.layout import Candidates, Firing, Frontiers, Holdings, Paths, Program, Query, Roads, Shortlist

FAINT = 1e-3
"""The probability below which the walks say little more than that they arrived."""
WEAK = 0.1
"""The same for the summed confidence of trait rules."""

# The columns of a tally. numba's cache notices changes to this file alone, so what it compiles in is defined here.
WALKS_TO, WALKS_FROM, BEST_NAMING, ALL_NAMING, BEST_DESCRIBING, ALL_DESCRIBING, PATH_SCORE, SUREST = range(8)
FIRST_PATH_FEATURE, FEATURES_PER_PATH = PATH_SCORE, 3

_inner = njit(error_model="numpy")


@njit(cache=True, error_model="numpy")
def shortlist(
    roads: Roads,
    holdings: Holdings,
    program: Program,
    weights: Floats,
    standing: Floats,
    noise: Floats,
    sources: Ints,
    hidden: Ints,
    frontiers: Frontiers,
    found: Candidates,
    out: Shortlist,
) -> None:
    """Fill `out` with the candidates of the highest `weights @ features + standing + noise`, less known answers.

    `standing` is by entity, and `noise` is a table whose size is a power of two.
    """
    for i in range(len(sources)):
        query, known = Query(sources[i], program.head, program.reverse, hidden[i]), 0
        first, size = _fan(roads.directory, roads.start, query.head, query.source)
        for edge in range(first, first + size):
            if roads.target[edge] != query.hidden:
                known = _enrol(found.row, found.entity, found.tally, roads.target[edge], known)
        count, arrivals = _walk(roads, program.paths, query, weights, frontiers, found, known, out.reach[i])
        count = _fire(holdings, program.naming, program.describing, query, found, count)

        chosen, scores, tally, kept = out.entity[i], out.score[i], found.tally, 0
        for row in range(known, count):
            entity, found.place[row] = found.entity[row], -1
            score = _score(tally, row, weights) + standing[entity] + noise[(i * 7919 + row) & (len(noise) - 1)]
            kept = _insert(chosen, scores, kept, entity, np.inf if entity == query.hidden else score)
        _report(found, chosen[:kept], arrivals, out.features[i], out.trait_rule[i])


@_inner
def _walk(
    roads: Roads, paths: Paths, query: Query, weights: Floats, at: Frontiers, found: Candidates, known: int, reach: Ints
) -> tuple[int, int]:
    """Tally where each path leads, and return the numbers of rows and of arrivals."""
    rows, entities, tally, mass = found.row, found.entity, found.tally, at.mass
    count, arrivals = known, 0
    at.size[0], at.entity[0, 0, 0], at.entity[0, 0, 1], mass[0, 0, 0], mass[0, 0, 1] = 1, query.source, -1, 1, 1
    for path in range(len(paths.length)):
        length, share, feature = paths.length[path], paths.share[path], FIRST_PATH_FEATURE + FEATURES_PER_PATH * path
        for depth in range(paths.shared[path], length):
            _advance(roads, query, paths.steps[path, depth], at, depth)
        before = arrivals
        for i in range(at.size[length]):
            count = _enrol(rows, entities, tally, at.entity[length, i, 0], count)
            row = rows[at.entity[length, i, 0]]
            if row >= known:
                tally[row, WALKS_TO] += share * mass[length, i, 0]
                tally[row, WALKS_FROM] += share * mass[length, i, 1]
                to, back = np.sqrt(np.sqrt(mass[length, i, 0])), np.sqrt(np.sqrt(mass[length, i, 1]))
                tally[row, PATH_SCORE] += weights[feature] + weights[feature + 1] * to + weights[feature + 2] * back
                found.arrival[arrivals, 0], found.arrival[arrivals, 1] = row, feature
                found.arrival_features[arrivals, 0], found.arrival_features[arrivals, 1] = to, back
                arrivals += 1
        reach[path] = arrivals - before
    return count, arrivals


@_inner
def _advance(roads: Roads, query: Query, step: int, at: Frontiers, depth: int) -> None:
    """Fill the next frontier. No walk stays put, turns straight back, or returns to its start."""
    here, mass, there, onward = at.entity[depth], at.mass[depth], at.entity[depth + 1], at.mass[depth + 1]
    fans, rows, target, fan_in = at.fans, at.row, roads.target, roads.fan_in
    size, hidden = 0, query.hidden if step == query.head else -1
    barred = hidden if depth == 0 else -1
    for fan in range(_affordable(roads, step, here[: at.size[depth]], mass, fans)):
        i, first, width = fans[fan, 0], fans[fan, 1], fans[fan, 2]
        entity, before = here[i, 0], here[i, 1]
        narrowed = (barred >= 0) | ((entity == query.hidden) & (step == query.reverse))
        outward, inward = mass[i, 0] / (width - narrowed), mass[i, 1]
        for edge in range(np.uint64(first), np.uint64(first + width)):
            end = target[edge]
            if (end == query.source) | (end == before) | (end == barred) | (end == entity):
                continue
            back, row = inward / (fan_in[edge] - (end == hidden)), np.uint64(rows[np.uint64(end)])
            if (row < np.uint64(size)) & (there[row, 0] == end):
                there[row, 1] = -1
                onward[row, 0] += outward
                onward[row, 1] += back
            else:
                rows[end], there[size, 0], there[size, 1] = size, end, entity
                onward[size, 0], onward[size, 1] = outward, back
                size += 1
    at.size[depth + 1] = size


@_inner
def _affordable(roads: Roads, step: int, here: Ints, mass: Floats, fans: Ints) -> int:
    """List the fans that leave a frontier, less those that spread thinnest if they have too many edges in all."""
    directory, start, budget = roads.directory, roads.start, len(fans)
    count, work, total = 0, 0, 0.0
    for i in range(len(here)):
        first, width = _fan(directory, start, step, here[i, 0])
        fans[count, 0], fans[count, 1], fans[count, 2] = i, first, width
        fits = (width > 0) & (width <= budget)
        count, work, total = count + fits, work + width * fits, total + mass[i, 0] * fits
    floor = total / (8 * work + 1)
    while work > budget:
        floor, listed, count, work = 2 * floor, count, 0, 0
        for fan in range(listed):
            i, first, width = fans[fan, 0], fans[fan, 1], fans[fan, 2]
            fans[count, 0], fans[count, 1], fans[count, 2] = i, first, width
            fits = mass[i, 0] >= floor * width
            count, work = count + fits, work + width * fits
    return count


@_inner
def _fire(holdings: Holdings, naming: Firing, describing: Firing, query: Query, found: Candidates, count: int) -> int:
    """Tally what the trait rules conclude, and return the number of rows."""
    for at in range(holdings.trait_start[query.source], holdings.trait_start[query.source + 1]):
        trait = holdings.trait[at]
        if query.hidden >= 0 and holdings.constant[trait] == query.hidden and holdings.step[trait] == query.head:
            continue
        for rule in range(_bisect(naming.key, trait), _bisect(naming.key, trait + 1)):
            confidence = naming.held[rule] if naming.gives[rule] == query.hidden else naming.confidence[rule]
            gives = naming.gives[rule : rule + 1]
            count = _conclude(found, gives, query.source, BEST_NAMING, naming.number[rule], confidence, count)

    for rule in range(_bisect(describing.key, query.source), _bisect(describing.key, query.source + 1)):
        trait, number = describing.gives[rule], describing.number[rule]
        holders = holdings.holder[holdings.holder_start[trait] : holdings.holder_start[trait + 1]]
        supports = _bisect(holders, query.hidden) < _bisect(holders, query.hidden + 1)
        confidence = describing.held[rule] if supports else describing.confidence[rule]
        count = _conclude(found, holders, query.source, BEST_DESCRIBING, number, confidence, count)
    return count


@_inner
def _conclude(found: Candidates, ends: Ints, source: int, best: int, rule: int, confidence: float, count: int) -> int:
    rows, entities, tally = found.row, found.entity, found.tally
    for i in range(len(ends) if confidence > 0 else 0):
        if ends[i] != source:
            count = _enrol(rows, entities, tally, ends[i], count)
            row = rows[ends[i]]
            tally[row, best] = max(tally[row, best], confidence)
            tally[row, best + 1] += confidence
            if confidence > tally[row, SUREST]:
                tally[row, SUREST], found.trait_rule[row] = confidence, rule
    return count


@_inner
def _score(tally: Floats, row: int, weights: Floats) -> float:
    """Turn a row's sums into features, and weigh them."""
    for column, unit in ((WALKS_TO, FAINT), (WALKS_FROM, FAINT), (ALL_NAMING, WEAK), (ALL_DESCRIBING, WEAK)):
        if tally[row, column] > 0:
            tally[row, column] = np.log(np.float32(1 + tally[row, column] * (1 / unit))) / 4
    score = tally[row, PATH_SCORE]
    for column in range(FIRST_PATH_FEATURE):
        score += weights[column] * tally[row, column]
    return score


@_inner
def _insert(chosen: Ints, scores: Floats, kept: int, entity: int, score: float) -> int:
    """Keep a list of the best in order, and return its length."""
    if score <= scores[-1]:
        return kept
    place = min(kept, len(scores) - 1)
    while place and score > scores[place - 1]:
        scores[place], chosen[place] = scores[place - 1], chosen[place - 1]
        place -= 1
    scores[place], chosen[place] = score, entity
    return min(kept + 1, len(scores))


@_inner
def _report(found: Candidates, chosen: Ints, arrivals: int, features: Floats, trait_rule: Ints) -> None:
    for place in range(len(chosen)):
        row = found.row[chosen[place]]
        found.place[row], trait_rule[place] = place, found.trait_rule[row] if found.tally[row, SUREST] else -1
        for column in range(FIRST_PATH_FEATURE):
            features[place, column] = found.tally[row, column]
    for i in range(arrivals):
        place, feature = found.place[found.arrival[i, 0]], found.arrival[i, 1]
        if place >= 0:
            features[place, feature] = 1
            features[place, feature + 1] = found.arrival_features[i, 0]
            features[place, feature + 2] = found.arrival_features[i, 1]


@_inner
def _enrol(rows: Ints, entities: Ints, tally: Floats, entity: int, count: int) -> int:
    """Give an entity a row if it has none, and return the number of rows."""
    if (rows[entity] < count) & (entities[rows[entity]] == entity):
        return count
    rows[entity], entities[count] = count, entity
    for column in range(SUREST + 1):
        tally[count, column] = 0
    return count + 1


@_inner
def _fan(directory: Ints, start: Ints, step: int, entity: int) -> tuple[int, int]:
    """The first of an entity's edges by a step, and their number."""
    word, bit = directory[step, entity >> 5], entity & 31
    below = word & ((1 << bit) - 1)
    below -= (below >> 1) & 0x55555555
    below = (below & 0x33333333) + ((below >> 2) & 0x33333333)
    fan = (word >> 32) + ((((below + (below >> 4)) & 0x0F0F0F0F) * 0x01010101) >> 24 & 0xFF)
    return start[fan], start[fan + (word >> bit & 1)] - start[fan]


@_inner
def _bisect(ordered: Ints, wanted: int) -> int:
    """As np.searchsorted, which takes seconds to compile."""
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) >> 1
        if ordered[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low
