"""Our soft logic solver beside pslpython on one ground program, and alone on a million atoms.

    python -m benchmarks.softlogic [--atoms 120000] [--no-peer]

The program is a small ontology over noisy scores from two readers: exclusive categories, a subset, a functional
relation with argument types, and a weighted Horn rule. Both answers are judged by one objective.
Needs pslpython and Java.
"""

import argparse
import os
import resource
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from learners.integration.softlogic import Floats, Indices, Program

CATEGORIES = ("City", "Country", "Person", "Place")
RELATIONS = ("In", "Capital")
RIVALS = 3
"""Candidate objects for each subject."""
READER_WEIGHTS = (1.0, 0.5)
HORN_WEIGHT = 0.5
RULES = [
    "City(X) + Country(X) <= 1 .",
    "Person(X) + Place(X) <= 1 .",
    "City(X) -> Place(X) .",
    "Country(X) -> Place(X) .",
    "In(X, +Y) <= 1 .",
    "Pair(X, Y) & In(X, Y) -> City(X) .",
    "Pair(X, Y) & In(X, Y) -> Country(Y) .",
    f"{HORN_WEIGHT}: Pair(X, Y) & Capital(X, Y) & City(X) -> In(X, Y) ^2",
]


class World(NamedTuple):
    concepts: int
    pairs: Indices
    """(pairs, 2)"""
    scores: Floats
    """(readers, atoms): each category's atoms, then each relation's."""

    def atoms(self) -> dict[str, Indices]:
        ends = np.cumsum([self.concepts] * len(CATEGORIES) + [len(self.pairs)] * len(RELATIONS))
        return dict(zip(CATEGORIES + RELATIONS, np.split(np.arange(ends[-1]), ends[:-1]), strict=True))


def invent(atoms: int) -> World:
    """Objects follow a power law, so a few concepts are the argument of hundreds of claims."""
    random = np.random.default_rng(0)
    concepts = atoms // (len(CATEGORIES) + RIVALS * len(RELATIONS))
    kinds = random.choice(3, concepts, p=[0.5, 0.1, 0.4])
    countries = np.flatnonzero(kinds == 1)
    objects = random.integers(concepts, size=(concepts, RIVALS))
    objects[:, 0] = countries[(random.random(concepts) ** 2 * len(countries)).astype(int)]
    pairs = np.unique(np.column_stack([np.arange(concepts).repeat(RIVALS), objects.ravel()]), axis=0)
    inside = (kinds[pairs[:, 0]] == 0) & (pairs[:, 1] == objects[pairs[:, 0], 0])
    capital = inside & (random.random(len(pairs)) < 0.2)
    truth = np.concatenate([kinds == 0, kinds == 1, kinds == 2, kinds < 2, inside, capital])
    scores = 1 / (1 + np.exp(-random.normal(4 * truth - 2.5, 1.5, (len(READER_WEIGHTS), len(truth)))))
    return World(concepts, pairs, scores.round(4))


def ground(world: World) -> Program:
    city, country, person, place, inside, capital = world.atoms().values()
    subjects, objects = world.pairs.T
    program = Program(world.scores.shape[1])
    for scores, weight in zip(world.scores, READER_WEIGHTS, strict=True):
        program.evidence(np.arange(program.size), scores, weight)
    program.exclude(np.r_[city, person], np.r_[country, place])
    program.rules(np.r_[city, country, inside, inside], np.r_[place, place, city[subjects], country[objects]])
    program.at_most_one(inside, subjects)
    program.rules(np.column_stack([capital, city[subjects]]), inside, HORN_WEIGHT, squared=True)
    return program


def solve_with_psl(world: World) -> tuple[Floats, float, float]:
    """The values, the CPU time in all, and that of its optimiser alone. Default settings, on one thread."""
    import pandas as pd
    from pslpython.model import Model
    from pslpython.predicate import Predicate
    from pslpython.rule import Rule

    model, rules, targets = Model("nell"), list(RULES), {}
    model.add_predicate(Predicate("Pair", size=2).add_observed_data(pd.DataFrame(world.pairs)))
    for name, atoms in world.atoms().items():
        frame = pd.DataFrame(np.arange(world.concepts) if name in CATEGORIES else world.pairs)
        size, variables = frame.shape[1], "X" if name in CATEGORIES else "X, Y"
        targets[name] = Predicate(name, size=size).add_target_data(frame.copy())
        model.add_predicate(targets[name])
        for reader, weight in enumerate(READER_WEIGHTS):
            scored = pd.concat([frame, pd.Series(world.scores[reader, atoms], name=size)], axis=1)
            model.add_predicate(Predicate(f"{name}Score{reader}", size=size).add_observed_data(scored))
            rules.append(f"{weight}: {name}({variables}) = {name}Score{reader}({variables}) ^2")
    for rule in rules:
        model.add_rule(Rule(rule))

    start = time.process_time()
    with stamped_output() as log:
        results = model.infer(psl_options={"runtime.log.level": "INFO", "parallel.numthreads": 1})
    seconds = time.process_time() - start
    began, ended = (
        next(at for at, line in log if mark in line) for mark in ("Beginning inference", "Inference complete")
    )
    frames = [results[predicate].astype(float) for predicate in targets.values()]
    values = np.concatenate([frame.sort_values(list(frame.columns[:-1]))["truth"] for frame in frames])
    return values, seconds, ended - began


@contextmanager
def stamped_output() -> Iterator[list[tuple[float, str]]]:
    """Each line that Java prints, with the CPU time at which it came."""
    log: list[tuple[float, str]] = []
    reading, writing = os.pipe()
    listener = threading.Thread(target=lambda: log.extend((time.process_time(), line) for line in os.fdopen(reading)))
    listener.start()
    sys.stdout.flush()
    output = os.dup(1)
    os.dup2(writing, 1)
    try:
        yield log
    finally:
        os.dup2(output, 1)
        os.close(writing)
        listener.join()


def solve(world: World) -> tuple[Program, Floats, float]:
    start = time.process_time()
    program = ground(world)
    values, converged = program.solve()
    seconds = time.process_time() - start
    show("NELL" if converged else "NELL, unsettled", program, values, seconds)
    return program, values, seconds


def show(solver: str, program: Program, values: Floats, seconds: float) -> None:
    print(
        f"{solver:<10}{program.size:>10,} atoms  objective {program.objective(values):>9.2f}"
        f"  worst violation {program.violation(values):.4f}  {seconds:6.2f} CPU-s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--atoms", type=int, default=120_000)
    parser.add_argument("--no-peer", action="store_true")
    arguments = parser.parse_args()
    solve(invent(1_001_000))
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")
    world = invent(arguments.atoms)
    program, values, seconds = solve(world)
    if not arguments.no_peer:
        peer_values, peer_seconds, optimising = solve_with_psl(world)
        show("pslpython", program, peer_values, peer_seconds)
        print(
            f"Our objective differs by {program.objective(values) / program.objective(peer_values) - 1:+.2%}. "
            f"We are {peer_seconds / seconds:.0f} times as fast, or {optimising / seconds:.0f} times "
            f"against its optimiser alone ({optimising:.1f} CPU-s)."
        )


if __name__ == "__main__":
    main()
