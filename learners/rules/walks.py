"""The compiled loops of path ranking: gather a query's candidates, with their features, and keep the best.

A query is an entity and a step, the *head*. Random walks follow each of the head's paths, and trait rules fire. In
training a query *hides* one of its answers: that fact is not walked, and the trait rules lose its support.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from learners.rules.graph import Fans, Floats, Ints
from learners.rules.syntax import LONGEST_PATH

BUDGET = 1500
"""The most edges that one step of a path may follow. Over it, the entities that spread thinnest are left out."""
FAINT = 1e-3
"""The probability below which a walk says little more than that it arrived."""
WEAK = 0.1
"""The same for the summed confidence of trait rules."""
MAX_FIRED = 100_000
"""The most conclusions of trait rules that one query weighs."""

POOLED = ("walks_to", "walks_from", "best_naming", "all_naming", "best_describing", "all_describing")
"""Features of all rules together: the mixture of walks each way, and the trait rules that name the candidate
as their constant, or describe it by a trait."""
PER_PATH = ("arrives", "to", "from")
_POOLED, _PER_PATH = len(POOLED), len(PER_PATH)


class Network(NamedTuple):
    """What the loops need of a graph and its traits."""

    fans: Fans
    target: Ints
    fan_in: Ints
    trait: Ints
    """For each edge, the trait that it gives its source."""
    holder_start: Ints
    holder: Ints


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
    steps: Ints
    """(paths, longest)"""
    length: Ints
    shared: Ints
    """How many first steps each path has in common with the one before."""
    share: Floats
    naming: Firing
    """A trait of the query's entity gives a constant."""
    describing: Firing
    """The query's entity is the constant, and gives a trait of the answers."""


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


@njit(cache=True, inline="always")
def _bisect(ordered: Ints, low: int, high: int, wanted: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if ordered[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@njit(cache=True, error_model="numpy")
def _advance(
    network: Network,
    step: int,
    hidden: tuple[int, int, int, int],
    here: Ints,
    mass: Floats,
    there: Ints,
    onward: Floats,
    count: int,
    where: Ints,
    edges: Ints,
) -> int:
    """Move a frontier one step, and return its new size.

    A frontier's row is an entity and the only one that it was reached from, if so; its `mass` is the probability of the
    walk there and of the walk back. No walk turns straight back, or returns to its start.
    """
    source, head, answer, reverse = hidden
    of_entity, fan_step, fan_start = network.fans
    target, fan_in = network.target, network.fan_in
    work, floor = 0, 0.0
    for i in range(count):
        end = of_entity[here[i, 0] + 1]
        fan = _bisect(fan_step, of_entity[here[i, 0]], end, step)
        edges[i, 1] = 0
        if fan < end and fan_step[fan] == step:
            edges[i, 0], edges[i, 1] = fan_start[fan], fan_start[fan + 1] - fan_start[fan]
            work += edges[i, 1]
            floor += mass[i, 0]
    floor /= 8 * work + 1
    while work > BUDGET:
        floor, work = 2 * floor, 0
        for i in range(count):
            if mass[i, 0] < floor * edges[i, 1] or edges[i, 1] > BUDGET:
                edges[i, 1] = 0
            work += edges[i, 1]

    size = 0
    for i in range(count):
        if edges[i, 1] == 0:
            continue
        entity, before = here[i, 0], here[i, 1]
        barred = answer if entity == source and step == head else -1
        narrowed = answer >= 0 and (barred >= 0 or (entity == answer and step == reverse))
        outward = mass[i, 0] / (edges[i, 1] - narrowed)
        for edge in range(edges[i, 0], edges[i, 0] + edges[i, 1]):
            end = target[edge]
            if end == source or end == before or end == barred or end == entity:  # noqa: SIM109
                continue
            inward = mass[i, 1] / (fan_in[edge] - (end == answer and step == head))
            at = where[end]
            if at < size and there[at, 0] == end:
                there[at, 1] = -1
                onward[at, 0] += outward
                onward[at, 1] += inward
            else:
                where[end] = size
                there[size, 0], there[size, 1] = end, entity
                onward[size, 0], onward[size, 1] = outward, inward
                size += 1
    return size


@njit(cache=True, error_model="numpy")
def _fire(network: Network, program: Program, source: int, answer: int, fired: Ints, strength: Floats) -> int:
    """List the trait rules that fire, as (candidate, pooled feature, rule's number), while there is room."""
    of_entity, fan_step, fan_start = network.fans
    holder, holder_start = network.holder, network.holder_start
    count, rules = 0, program.naming
    anything, true = len(fan_step), len(holder_start) - 2
    # Each fan gives the trait of its step, then those of its edges; a last turn gives `true`.
    for fan in range(of_entity[source], of_entity[source + 1] + 1):
        last = fan == of_entity[source + 1]
        for edge in range(fan_start[fan] - 1, fan_start[fan if last else fan + 1]):
            if edge < fan_start[fan]:
                trait = true if last else anything + fan_step[fan]
            elif fan_step[fan] == program.head and network.target[edge] == answer:
                continue
            else:
                trait = network.trait[edge]
            rule = _bisect(rules.key, 0, len(rules.key), trait)
            while rule < len(rules.key) and rules.key[rule] == trait and count < len(fired):
                fired[count, 0], fired[count, 1], fired[count, 2] = rules.gives[rule], 2, rules.number[rule]
                strength[count] = rules.held[rule] if rules.gives[rule] == answer else rules.confidence[rule]
                count += strength[count] > 0
                rule += 1

    rules = program.describing
    rule = _bisect(rules.key, 0, len(rules.key), source)
    while rule < len(rules.key) and rules.key[rule] == source:
        first, end = holder_start[rules.gives[rule]], holder_start[rules.gives[rule] + 1]
        at = _bisect(holder, first, end, answer)
        confidence = rules.held[rule] if at < end and holder[at] == answer else rules.confidence[rule]
        if confidence > 0 and count + end - first <= len(fired):
            for at in range(first, end):
                fired[count, 0], fired[count, 1], fired[count, 2] = holder[at], 4, rules.number[rule]
                strength[count] = confidence
                count += 1
        rule += 1
    return count


class Scratch(NamedTuple):
    """Room for the loops, which is reused from query to query."""

    frontier: Ints
    mass: Floats
    edges: Ints
    where: Ints
    slot: Ints
    candidate: Ints
    tally: Floats
    best: Ints
    hit: Ints
    hit_value: Floats
    fired: Ints
    strength: Floats


def scratch(entities: int, paths: int) -> Scratch:
    def ints(*shape: int) -> Ints:
        return np.zeros(shape, np.int64)

    levels, hits = LONGEST_PATH + 1, paths * BUDGET
    return Scratch(
        ints(levels, BUDGET, 2),
        np.zeros((levels, BUDGET, 2)),
        ints(BUDGET, 2),
        ints(entities),
        ints(entities),
        ints(entities),
        np.zeros((entities, _POOLED + 2)),
        ints(entities, 2),
        ints(hits, 2),
        np.zeros((hits, 2)),
        ints(MAX_FIRED, 3),
        np.zeros(MAX_FIRED),
    )


_SCORE, _SUREST = _POOLED, _POOLED + 1


@njit(cache=True, error_model="numpy")
def _enrol(entity: int, count: int, slot: Ints, candidate: Ints, tally: Floats, best: Ints) -> int:
    """Give an entity a slot if it has none, and return the number of candidates."""
    if slot[entity] < count and candidate[slot[entity]] == entity:
        return count
    slot[entity], candidate[count], best[count, 0], best[count, 1] = count, entity, -1, -1
    for column in range(_POOLED + 2):
        tally[count, column] = 0
    return count + 1


@njit(cache=True, error_model="numpy")
def shortlist(
    network: Network,
    program: Program,
    weights: Floats,
    standing: Floats,
    noise: Floats,
    sources: Ints,
    answers: Ints,
    room: Scratch,
    out: Shortlist,
) -> None:
    """Fill `out` with the candidates of the highest `weights @ features + standing + noise`, less known answers.

    `answers` are hidden, or -1. `standing` is by entity, and `noise` is a table whose size is a power of two.
    """
    frontier, mass, edges, where, slot, candidate, tally, best, hit, hit_value, fired, strength = room
    of_entity, fan_step, fan_start = network.fans
    chosen, scores, features, trait_rule, reach = out
    sizes, most = [1] * len(frontier), chosen.shape[1]
    for query in range(len(sources)):
        source, answer, known = sources[query], answers[query], 0
        fan = _bisect(fan_step, of_entity[source], of_entity[source + 1], program.head)
        if fan < of_entity[source + 1] and fan_step[fan] == program.head:
            for edge in range(fan_start[fan], fan_start[fan + 1]):
                if network.target[edge] != answer:
                    known = _enrol(network.target[edge], known, slot, candidate, tally, best)

        count, hits, hidden = known, 0, (source, program.head, answer, program.reverse)
        frontier[0, 0, 0], frontier[0, 0, 1], mass[0, 0, 0], mass[0, 0, 1] = source, -1, 1, 1
        for path in range(len(program.length)):
            length, share, first = program.length[path], program.share[path], _POOLED + _PER_PATH * path
            for i in range(program.shared[path], length):
                here, there = frontier[i], frontier[i + 1]
                step = program.steps[path, i]
                sizes[i + 1] = _advance(
                    network, step, hidden, here, mass[i], there, mass[i + 1], sizes[i], where, edges
                )
            before = hits
            for i in range(sizes[length]):
                count = _enrol(frontier[length, i, 0], count, slot, candidate, tally, best)
                at = slot[frontier[length, i, 0]]
                if at >= known:
                    outward, inward = mass[length, i, 0], mass[length, i, 1]
                    tally[at, 0] += share * outward
                    tally[at, 1] += share * inward
                    outward, inward = np.sqrt(np.sqrt(outward)), np.sqrt(np.sqrt(inward))
                    tally[at, _SCORE] += weights[first] + weights[first + 1] * outward + weights[first + 2] * inward
                    hit[hits, 0], hit[hits, 1], hit_value[hits, 0], hit_value[hits, 1] = at, first, outward, inward
                    hits += 1
            reach[query, path] = hits - before

        for i in range(_fire(network, program, source, answer, fired, strength)):
            if fired[i, 0] == source:
                continue
            count = _enrol(fired[i, 0], count, slot, candidate, tally, best)
            at, column = slot[fired[i, 0]], fired[i, 1]
            tally[at, column] = max(tally[at, column], strength[i])
            tally[at, column + 1] += strength[i]
            if strength[i] > tally[at, _SUREST]:
                tally[at, _SUREST], best[at, 0] = strength[i], fired[i, 2]

        kept = 0
        for at in range(known, count):
            for column in (0, 1, 3, 5):
                if tally[at, column] > 0:
                    tally[at, column] = np.log(1 + tally[at, column] / (FAINT if column < 2 else WEAK)) / 4
            score = tally[at, _SCORE] + standing[candidate[at]]
            for column in range(_POOLED):
                score += weights[column] * tally[at, column]
            score = np.inf if candidate[at] == answer else score + noise[(query * 7919 + at) & (len(noise) - 1)]
            if kept < most or score > scores[query, most - 1]:
                place = min(kept, most - 1)
                while place and score > scores[query, place - 1]:
                    scores[query, place], chosen[query, place] = scores[query, place - 1], chosen[query, place - 1]
                    place -= 1
                scores[query, place], chosen[query, place], kept = score, candidate[at], min(kept + 1, most)

        for place in range(kept):
            at = slot[chosen[query, place]]
            trait_rule[query, place], best[at, 1] = best[at, 0], place
            for column in range(_POOLED):
                features[query, place, column] = tally[at, column]
        for i in range(hits):
            place, first = best[hit[i, 0], 1], hit[i, 1]
            if place >= 0:
                features[query, place, first] = 1
                features[query, place, first + 1] = hit_value[i, 0]
                features[query, place, first + 2] = hit_value[i, 1]
