"""How near the estimated error rates come to the true ones, and how fast, beside crowd-kit's Dawid-Skene.

    python -m benchmarks.accuracy VOTES/nell VOTES/brain [--planted] [--plot docs/images/accuracy.svg]

Each folder holds related tables of votes with a column called truth, which no estimator sees. Needs crowd-kit.
"""

import argparse
import json
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.planted import SHAPES, Planted, plant
from benchmarks.plots import Point, plot_errors
from learners.integration.accuracy import Method, estimate
from learners.integration.accuracy.files import votes_in
from learners.tabular import read_table

SEEDS = range(100, 105)


def load(folder: Path) -> list[Planted]:
    tables = [votes_in(read_table(path), labels="truth") for path in sorted(folder.iterdir())]
    return [Planted(replace(votes, labels=None), np.asarray(votes.labels)) for votes in tables]


def ours(tasks: Sequence[Planted], method: Method = Method.DEFAULT) -> tuple[list[Point], float]:
    fresh = [replace(task.votes) for task in tasks]  # Without the tallies that an earlier method left.
    start = time.process_time()
    estimates = estimate(fresh, method)
    seconds = time.process_time() - start
    points = [
        Point(reader, true, result.rates[reader].error)
        for task, result in zip(tasks, estimates, strict=True)
        for reader, true in zip(task.votes.readers, task.errors(), strict=True)
        if reader in result.rates
    ]
    return points, seconds


def against(task: Planted, probabilities: np.ndarray) -> list[Point]:
    """The error rates that follow from another method's labels."""
    signs = task.votes.signs
    errors = ((1 - probabilities) @ (signs > 0) + probabilities @ (signs < 0)) / abs(signs).sum(axis=0)
    return list(map(Point, task.votes.readers, task.errors(), errors))


def majority(tasks: Sequence[Planted]) -> tuple[list[Point], float]:
    start = time.process_time()
    points = [point for task in tasks for point in against(task, 1.0 * (task.votes.signs.sum(axis=1) > 0))]
    return points, time.process_time() - start


def dawid_skene(tasks: Sequence[Planted]) -> tuple[list[Point], float]:
    import pandas as pd
    from crowdkit.aggregation import DawidSkene

    points, seconds = [], 0.0
    for task in tasks:
        rows, readers = np.nonzero(task.votes.signs)
        frame = pd.DataFrame({"task": rows, "worker": readers, "label": 1 * (task.votes.signs[rows, readers] > 0)})
        start = time.process_time()
        posterior = DawidSkene().fit_predict_proba(frame)
        seconds += time.process_time() - start
        points += against(task, posterior[1].reindex(range(len(task.truth)), fill_value=0).to_numpy())
    return points, seconds


def gap(points: Sequence[Point]) -> float:
    return float(np.mean([abs(point.estimated - point.true) for point in points]))


def compare(name: str, tasks: Sequence[Planted]) -> list[Point]:
    results = {str(method): ours(tasks, method) for method in Method}
    results |= {"majority vote": majority(tasks), "crowd-kit": dawid_skene(tasks)}
    print(f"\n{name:<16}{'mean gap':>10}{'bias':>10}{'CPU-s':>8}{'rates given':>13}")
    for method, (points, seconds) in results.items():
        bias = np.mean([point.estimated - point.true for point in points])
        print(f"{method:<16}{gap(points):>10.4f}{bias:>+10.4f}{seconds:>8.3f}{len(points):>13}")
    print(f"The default is {results['crowd-kit'][1] / results['default'][1]:.0f} times as fast as crowd-kit.")
    return results["default"][0]


def compare_planted() -> None:
    print(f"\n{'planted':<34}{'default':>9}{'majority':>10}{'crowd-kit':>11}{'rates given':>13}")
    for name, shape in SHAPES.items():
        worlds = [plant(shape, seed) for seed in SEEDS]
        own, voted, peer = ([p for tasks in worlds for p in run(tasks)[0]] for run in (ours, majority, dawid_skene))
        print(f"{name:<34}{gap(own):>9.4f}{gap(voted):>10.4f}{gap(peer):>11.4f}{len(own) / len(voted):>13.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--planted", action="store_true", help="also compare on simulated votes of many shapes")
    parser.add_argument("--plot", type=Path, help="draw the default's estimates against the truth")
    parser.add_argument("--readers", type=Path, metavar="JSON", help="our own, from `benchmarks.learning --errors`")
    arguments = parser.parse_args()
    with threadpool_limits(1):
        panels = {folder.name: compare(folder.name, load(folder)) for folder in arguments.folders}
        if arguments.readers:
            panels["our readers"] = [Point(*point) for point in json.loads(arguments.readers.read_text())]
        if arguments.plot:
            plot_errors(panels, arguments.plot)
        if arguments.planted:
            compare_planted()


if __name__ == "__main__":
    main()
