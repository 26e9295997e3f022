"""Learning curves, and what each part earns: the learners alone, on one index, with no database.

    python -m benchmarks.learning TASK [--trials NAME...] [--bare] [--curves SVG] [--errors JSON] [--claims TSV]

The trials are `first`, `settled`, `mean` (the plain mean of the readers), `longer` (50 more iterations), `five` (seeds
a predicate), `wrong` (one seed of each predicate), `untethered`, and the name of any part to leave out. By default, all
of them. With --bare the text defines little, as most does: every fourth document, less its title and two sentences.
"""

import argparse
import csv
import json
import random
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import yaml

from benchmarks.tasks import COLUMNS, answer_keys, header, row, scorer
from learners.ahead import following
from learners.corpus import formats
from learners.corpus.document import Document
from learners.corpus.store import Store
from learners.integration.calibration import categories as calibration
from learners.iteration import Learner
from learners.ontology import Category, Ontology, Relation
from learners.outcome import Finding, Outcome
from learners.parts import PARTS
from learners.settling import MOST_ITERATIONS, has_settled
from learners.snapshot import Label, Referent, Snapshot

TRIALS = ("first", "settled", "mean", "longer", "five", "wrong", "untethered", *PARTS)
LONGER = 50
BANDS = ((0.2, 0.5), (0.5, 0.8), (0.8, 1.01))
Rows = dict[str, list[dict[str, Any]]]


class Task:
    def __init__(self, folder: Path) -> None:
        self.program, self.kinds = scorer(folder), answer_keys(folder)
        self.answers = {predicate: key for kind in self.kinds.values() for predicate, key in kind.items()}
        self.snapshot = snapshot_of(yaml.safe_load((folder / "ontology.yaml").read_text()))

    def marks(self, rows: Rows, predicate: str) -> list[tuple[bool, dict[str, Any]]]:
        return self.program["mark"](rows[predicate], self.answers[predicate])

    def score(self, rows: Rows) -> dict[str, dict[str, float]]:
        measure = self.program["measure"]
        return {
            kind: self.program["total"]([measure(self.marks(rows, p), self.answers[p].named) for p in predicates])
            for kind, predicates in self.kinds.items()
        }


def snapshot_of(definition: dict[str, Any]) -> Snapshot:
    def settings(spec: dict[str, Any]) -> dict[str, Any]:
        return {
            key: tuple(value) if isinstance(value, list) else value for key, value in spec.items() if key != "seeds"
        }

    categories, relations = definition.get("categories", {}), definition.get("relations", {})
    labels = [
        Label(p, Referent(name), None, True, True) for p, spec in categories.items() for name in spec.get("seeds", ())
    ]
    labels += [
        Label(p, Referent(a), Referent(b), True, True)
        for p, spec in relations.items()
        for a, b in spec.get("seeds", ())
    ]
    ontology = Ontology(
        tuple(Category(name, **settings(spec)) for name, spec in categories.items()),
        tuple(Relation(name, **settings(spec)) for name, spec in relations.items()),
    )
    return Snapshot(ontology, tuple(labels))


def iterations(learner: Learner, snapshot: Snapshot) -> Iterator[tuple[Outcome, bool]]:
    """Each outcome, and whether beliefs have settled."""
    done = []
    while True:
        outcome = learner.iterate(snapshot)
        before, snapshot = snapshot.beliefs.keys(), following(snapshot, outcome)
        done.append((len(snapshot.beliefs.keys() ^ before), len(snapshot.beliefs)))
        yield outcome, has_settled(done)
        del outcome  # A worker does not hold it during the next iteration either.


def settle(run: Iterator[tuple[Outcome, bool]]) -> Iterator[Outcome]:
    for outcome, settled in islice(run, MOST_ITERATIONS):
        yield outcome
        if settled:
            return


def rows_of(outcome: Outcome, *, plain_mean: bool = False) -> Rows:
    """As an export has them. The plain mean believes as many claims of each predicate as NELL does."""
    names, labelled = {concept.id: concept.name for concept in outcome.concepts}, set(outcome.labelled.values())
    rows: Rows = defaultdict(list)

    def confidence(finding: Finding) -> float:
        return mean(finding.scores.values() or [0]) if plain_mean else finding.probability

    learned = sorted((f for f in outcome.findings if f.claim not in labelled), key=confidence, reverse=True)
    room = defaultdict(
        int,
        {p.predicate: sum(f.believed for f in learned if f.claim.predicate == p.predicate) for p in outcome.progress},
    )
    for finding in learned:
        predicate, subject, object_ = finding.claim
        believed = len(rows[predicate]) < room[predicate] if plain_mean else finding.believed
        status = "believed" if believed else "candidate"
        rows[predicate].append(
            {
                "subject": names[subject],
                "object": names.get(object_, ""),
                "confidence": confidence(finding),
                "status": status,
                "scores": finding.scores,
            }
        )
    return rows


def varied(snapshot: Snapshot, trial: str, learner: Learner) -> Snapshot:
    seeds = defaultdict(list)
    for label in snapshot.labels:
        seeds[label.predicate].append(label)
    if trial == "five":
        return replace(snapshot, labels=tuple(label for labels in seeds.values() for label in labels[:5]))
    if trial == "wrong":
        chance, concepts = random.Random(0), learner.index(snapshot).concepts
        common = concepts.name.filter(concepts.count >= 20).to_list()
        for labels in seeds.values():
            last = labels[-1]
            labels[-1] = (
                last._replace(object=labels[-4].object)
                if last.object
                else last._replace(subject=Referent(chance.choice(common)))
            )
        return replace(snapshot, labels=tuple(label for labels in seeds.values() for label in labels))
    return replace(snapshot, without=frozenset({trial} & set(PARTS)))


def bare(documents: list[Document]) -> list[Document]:
    bodies = (re.split(r"(?<=[a-z)]{3}\.)\s", document.text, maxsplit=2)[2:] for document in documents[::4])
    return [Document(body[0]) for body in bodies if body and len(body[0]) > 200]


def draw(curves: list[dict[str, dict[str, float]]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3), layout="constrained")
    for axes, name in zip(figure.subplots(1, 3), ("p100", "mean_precision", "yield"), strict=True):
        for kind in curves[0]:
            points = [(number, each[kind][name]) for number, each in enumerate(curves, 1) if each[kind][name]]
            axes.plot(*zip(*points, strict=True), label=kind)
        axes.set(title=name.replace("_", " "), xlabel="iteration")
        axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def report_confidence(task: Task, outcome: Outcome, errors: Path | None, claims: Path | None) -> None:
    """Confidence against precision by band, and each reader's estimated error against its true one."""
    rows = rows_of(outcome)
    marks: list[tuple[bool, dict[str, Any]]] = [
        (right, each | {"predicate": p}) for p in task.answers for right, each in task.marks(rows, p)
    ]
    header("Band", "Claims", "Mean confidence", "Precision")
    samples = []
    for low, high in BANDS:
        band = [(right, each) for right, each in marks if low <= each["confidence"] < high]
        row(f"{low}–{min(high, 1)}", len(band), mean(e["confidence"] for _, e in band), mean(float(r) for r, _ in band))
        samples += random.Random(0).sample(band, min(100, len(band)))
    if claims:
        with claims.open("w", newline="") as file:
            table = [(e["subject"], e["predicate"], e["object"], round(e["confidence"], 2), int(r)) for r, e in samples]
            csv.writer(file, delimiter="\t").writerows(table)
    if errors:
        points = []
        for progress in (progress for progress in outcome.progress if progress.predicate in task.answers):
            pool = [
                (r, e["scores"])
                for r, e in task.marks(rows, progress.predicate)
                if max(e["scores"].values(), default=0) > 0.5
            ]
            for reader, estimated in progress.errors.items():
                if estimated is not None and (
                    wrong := [(s[reader] > 0.5) != right for right, s in pool if reader in s]
                ):
                    points.append((reader, mean(map(float, wrong)), estimated))
        errors.write_text(json.dumps(points))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", type=Path)
    parser.add_argument("--trials", nargs="+", choices=TRIALS, default=TRIALS)
    parser.add_argument("--bare", action="store_true")
    parser.add_argument("--store", type=Path, help="the corpus store of an install that holds the task already")
    parser.add_argument("--curves", type=Path, metavar="SVG")
    parser.add_argument("--errors", type=Path, metavar="JSON", help="readers' errors, for benchmarks.accuracy to plot")
    parser.add_argument("--claims", type=Path, metavar="TSV", help="100 claims from each band of confidence, to read")
    options = parser.parse_args()
    task = Task(options.task)
    with TemporaryDirectory() as scratch:
        store = Store(options.store or scratch)
        if not options.store:
            for path in sorted((options.task / "corpus").iterdir()):
                documents = [item for item in formats.read(path) if isinstance(item, Document)]
                store.write(bare(documents) if options.bare else documents)
        learner = Learner(store, store.shards())
        run, curves = iterations(learner, task.snapshot), []
        for settled in settle(run):
            curves.append(task.score(rows_of(settled)))
        report_confidence(task, settled, options.errors, options.claims)
        print()
        header("Trial", "Iterations", "Predicates", "Mean precision", "Pooled", "Yield", "p100", "Weak", "Beliefs")
        for trial in options.trials:
            count = len(curves)
            if trial in ("first", "settled", "mean"):
                count, scores = (
                    (1, curves[0])
                    if trial == "first"
                    else (count, task.score(rows_of(settled, plain_mean=trial == "mean")))
                )
            elif trial == "longer":
                curves += [task.score(rows_of(outcome)) for outcome, _ in islice(run, LONGER)]
                count, scores = len(curves), curves[-1]
            else:
                outcomes = settle(iterations(learner, varied(task.snapshot, trial, learner)))
                with patch.object(calibration, "PULL", 0 if trial == "untethered" else calibration.PULL):
                    ((count, last),) = deque(enumerate(outcomes, 1), maxlen=1)
                scores = task.score(rows_of(last))
            for kind, total in scores.items():
                row(
                    f"without {trial}" if trial in PARTS else trial, count, kind, *(total[column] for column in COLUMNS)
                )
        if options.curves:
            draw(curves, options.curves)


if __name__ == "__main__":
    main()
