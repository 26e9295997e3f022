"""Link prediction through `nell rules`: filtered MRR in both directions, CPU time and memory.

    python -m benchmarks.graphs GRAPH_FOLDER... [--split valid] [--keep FOLDER] [--calibration]

Each folder holds train.tsv.gz, valid.tsv.gz and test.tsv.gz. Rules are mined from `train` alone.
`--calibration` instead gives the iteration's reasoning part of `train`, and checks its new conclusions on every split.
"""

import argparse
import gzip
import os
import random
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from learners.ontology import Category, Ontology, Relation
from learners.rules.reasoning import reason
from learners.snapshot import Claim

Query = tuple[str, ...]
NELL = Path(sys.executable).with_name("nell")
SPLITS = ("train", "valid", "test")
BELIEVED = 0.7
FLOORS = (0.5, 0.7, 0.9)


class Cost(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} CPU-s, {self.gigabytes:.2f} GB"


def cases(graph: Path, split: str) -> list[tuple[Query, str]]:
    with gzip.open(graph / f"{split}.tsv.gz", "rt", encoding="utf-8") as file:
        facts = [line.rstrip("\n").split("\t") for line in file]
    return [case for s, r, o in facts for case in (((s, r, "?"), o), (("?", r, o), s))]


def run(output: Path, *arguments: str | Path) -> Cost:
    with output.open("w") as file:
        process = subprocess.Popen([NELL, "rules", *arguments], stdout=file)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"nell rules {arguments[0]} failed.")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20)


def ranks(graph: Path, split: str, answers: Path) -> list[float]:
    """Each right answer's place among the answers that no split knows."""
    known, places = defaultdict(set), {}
    for query, answer in (case for part in SPLITS for case in cases(graph, part)):
        known[query].add(answer)
    wrong: dict[Query, int] = defaultdict(int)
    with answers.open(encoding="utf-8") as file:
        for line in file:
            *cells, answer, _ = line.split("\t")
            if answer in known[query := tuple(cells)]:
                places[query, answer] = wrong[query] + 1
            else:
                wrong[query] += 1
    return [places.get(case, float("inf")) for case in cases(graph, split)]


def measure(graph: Path, split: str, folder: Path) -> str:
    rules, queries, answers = (folder / f"{graph.name}.{kind}.tsv" for kind in ("rules", "queries", "answers"))
    queries.write_text("".join(sorted({"\t".join(query) + "\n" for query, _ in cases(graph, split)})), encoding="utf-8")
    mining = run(answers, "mine", graph / "train.tsv.gz", "-o", rules)
    answering = run(answers, "predict", graph / "train.tsv.gz", rules, queries)
    found = ranks(graph, split, answers)
    hits = " | ".join(f"{mean(rank <= top for rank in found):.3f}" for top in (1, 10))
    return f"| {graph.name} | {mean(1 / rank for rank in found):.4f} | {hits} | {mining} | {answering} |"


def calibrate(graph: Path) -> str:
    """The share of new conclusions that the graph holds: a lower bound on their precision, as it is incomplete."""
    train, *rest = ({Claim(r, s, o) for (s, r, asked), o in cases(graph, part) if asked == "?"} for part in SPLITS)
    truth, rng = train.union(*rest), random.Random(0)
    beliefs = {claim: 0.99 for claim in sorted(train) if rng.random() < BELIEVED}
    relations = tuple(Relation(name, "thing", "thing") for name in sorted({claim.predicate for claim in train}))
    start = time.process_time()
    conclusions = reason(Ontology((Category("thing"),), relations), beliefs).conclusions
    cells = [f"{len(relations)} relations, {len(beliefs):,} beliefs", f"{time.process_time() - start:.1f}"]
    for floor in FLOORS:
        right = [c in truth for c, found in conclusions.items() if c not in beliefs and found.probability >= floor]
        cells.append(f"{mean(right):.2f} of {len(right):,}" if right else "none")
    return f"| {graph.name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("graphs", nargs="+", type=Path)
    parser.add_argument("--split", choices=("valid", "test"), default="test")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the rules and answers")
    parser.add_argument("--calibration", action="store_true")
    options = parser.parse_args()
    if options.calibration:
        print(f"| Graph | Size | CPU-s | {' | '.join(f'At {floor} or more' for floor in FLOORS)} |\n{'|---' * 6}|")
        print("\n".join(map(calibrate, options.graphs)))
        return
    print("| Graph | MRR | Hits@1 | Hits@10 | Mining | Answering |\n|---|---|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        for graph in options.graphs:
            print(measure(graph, options.split, options.keep or Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
