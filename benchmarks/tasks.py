"""How well NELL learns a task, through the real commands, and what that costs.

    python -m benchmarks.tasks TASK [--keep HOME] [--without PART]...

TASK is a folder with `ontology.yaml`, `corpus` and `answers.json.gz`, beside the program `score`.
"""

import argparse
import gzip
import json
import runpy
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.running import MANAGE, install, nell

COLUMNS = ("mean_precision", "precision", "yield", "p100", "weak", "believed")


def scorer(task: Path) -> dict[str, Any]:
    """The names that the task's own program defines."""
    return runpy.run_path(str(task.resolve().parent / "score"))


def answer_keys(task: Path) -> dict[str, dict[str, Any]]:
    """For categories and for relations, each predicate's answers as the task's program holds them."""
    spec, answers = json.loads(gzip.decompress((task / "answers.json.gz").read_bytes())), scorer(task)["Answers"]
    ids = defaultdict(set)
    for entity, names in spec["names"].items():
        for name in names:
            ids[name].add(entity)
    return {
        kind: {name: answers(each, ids) for name, each in spec[kind].items()} for kind in ("categories", "relations")
    }


def score(home: Path, task: Path) -> dict[str, Any]:
    nell(home, "export", "--format", "tsv", "--status", "all", "-o", home / "beliefs.tsv")
    return scorer(task)["score"](task, home / "beliefs.tsv")


def row(*cells: object) -> None:
    print("|", " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


def header(*names: str) -> None:
    row(*names)
    print("|---" * len(names) + "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", type=Path)
    parser.add_argument("--keep", type=Path, metavar="HOME", help="a new folder in which to leave the install")
    parser.add_argument("--without", action="append", default=[], metavar="PART")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        home = options.keep or Path(scratch)
        nell(home, "ontology", "load", options.task / "ontology.yaml")
        adding = nell(home, "add", options.task / "corpus")
        learning = nell(home, "learn", *(f"--without={part}" for part in options.without))
        status = subprocess.check_output([sys.executable, MANAGE, "status", "--json"], env=install(home))
        header("Predicates", "Mean precision", "Pooled", "Yield", "p100", "Weak", "Beliefs")
        for kind, part in score(home, options.task).items():
            row(kind, *(part["total"][column] for column in COLUMNS))
        print(f"\nadd: {adding}\nlearn, {json.loads(status)['iteration']} iterations: {learning}")


if __name__ == "__main__":
    main()
