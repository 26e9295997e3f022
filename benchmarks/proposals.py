"""What NELL proposes when something is taken out of an ontology, and what proposing costs.

    python -m benchmarks.proposals TASKS [--trials NAME...]

TASKS is the folder that holds the tasks `encyclopedia` and `biomedical`. All goes through the real commands. The
trials are `relations`, `categories`, `whole`, `empty` and `start`. By default, all of them.
"""

import argparse
import gzip
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Collection
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from benchmarks.learning import Task
from benchmarks.running import MANAGE, install, nell
from benchmarks.tasks import header, row

TRIALS = ("relations", "categories", "whole", "empty", "start")
RELATIONS, CATEGORIES = ("capitalOf", "borders", "cityInState"), ("composer", "river", "bird", "disease")
BACK = 0.5
"""The share of a proposal's seeds that must be among a predicate's answers, for it to be that predicate."""
START_WORDS = 2_500_000
Listed = list[dict[str, Any]]

# An iteration and a round of proposals, each with all that its job does, in a process that has the index in memory.
WARM = """
import time, django
django.setup()
from django.utils.module_loading import import_string
from kb.jobs import leases
from kb.jobs.kinds import KINDS
from kb.learning import runs
from kb.models import Job
from kb.proposals import rounds
for start in (lambda: runs.start(1), rounds.start) * 4:
    start()
    job, began = leases.claim(Job.objects.open().get().pk), time.process_time()
    import_string(KINDS[job.kind].work)(job, lambda step: None)
    leases.finish(job)
    print(time.process_time() - began)
"""


def proposals(home: Path, kind: str = "") -> Listed:
    printed = subprocess.check_output([sys.executable, MANAGE, "proposals", "--json"], env=install(home))
    return [each for each in json.loads(printed) if kind in ("", each["kind"])]


def learned(read: Path, task: Path, name: str, without: Collection[str] = ()) -> Path:
    """A copy of an install that has read the corpus, once it has learned the ontology less some predicates."""
    home, whole = shutil.copytree(read, read.with_name(name)), yaml.safe_load((task / "ontology.yaml").read_text())
    kept = {kind: {name: spec for name, spec in specs.items() if name not in without} for kind, specs in whole.items()}
    for spec in kept["categories"].values():
        spec["overlaps"] = [name for name in spec.get("overlaps", ()) if name not in without]
    (home / "ontology.yaml").write_text(yaml.safe_dump(kept, sort_keys=False))
    nell(home, "ontology", "load", home / "ontology.yaml")
    nell(home, "learn")
    return home


def comeback(listed: Listed, answers: Any, **keys: str) -> tuple[int | str, str, float]:
    """The first proposal whose seeds are mostly a predicate's answers: its rank, its name, and that share."""
    for rank, each in enumerate(listed, 1):
        right = mean(bool(answers.matches(*([seed] if isinstance(seed, str) else seed))) for seed in each["seeds"])
        if right >= BACK and keys.items() <= each.items():
            return rank, each["name"], float(right)
    return "–", "", 0.0


def relations(read: Path, folder: Path) -> None:
    task, home = Task(folder), learned(read, folder, "relations", RELATIONS)
    listed, declared = proposals(home, "relation"), {each.name: each for each in task.snapshot.ontology.relations}
    found = {name: comeback(listed, task.answers[name], range=declared[name].range) for name in RELATIONS}
    nell(home, "proposals", *(f"--accept={proposed}" for _, proposed, _ in found.values() if proposed))
    nell(home, "learn")
    nell(home, "export", "--format", "tsv", "--status", "all", "-o", beliefs := home / "accepted.tsv")
    text = beliefs.read_text(encoding="utf-8")
    for name, (_, proposed, _) in found.items():
        text = text.replace(f"\t{proposed}\t", f"\t{name}\t") if proposed else text
    beliefs.write_text(text, encoding="utf-8")
    scores = task.program["score"](folder, beliefs)["relations"]["each"]
    header("Removed", "Rank among relations", "Proposed as", "Seeds right", "p100, accepted unedited", "Precision")
    for name, figures in found.items():
        row(name, *figures, scores[name]["p100"], float(scores[name]["precision"]))


def categories(read: Path, folder: Path) -> None:
    listed = proposals(learned(read, folder, "categories", CATEGORIES), "category")
    show_comebacks(listed, Task(folder), CATEGORIES)


def show_comebacks(listed: Listed, task: Task, names: Collection[str]) -> None:
    header("Missing", "Rank among categories", "Proposed as", "Seeds right")
    for name in names:
        row(name, *comeback(listed, task.answers[name]))


def whole(read: Path, folder: Path) -> None:
    home = learned(read, folder, "whole")
    header("Rank", "Kind", "Name", "Says", "Seeds")
    for rank, each in enumerate(proposals(home)[:20], 1):
        seeds = "; ".join(seed if isinstance(seed, str) else " – ".join(seed) for seed in each["seeds"])
        row(rank, each["kind"], each["name"], " < ".join([each["sentence"], *each["parents"]]), seeds)
    settings = {"DJANGO_SETTINGS_MODULE": "nellweb.settings"}
    printed = subprocess.check_output([sys.executable, "-c", WARM], env=install(home) | settings, cwd=MANAGE.parent)
    seconds = [float(each) for each in printed.split()[2:]]
    print(f"\nAn iteration: {median(seconds[::2]):.1f} CPU-s. A round of proposals: {median(seconds[1::2]):.1f} CPU-s.")


def empty(home: Path, folder: Path) -> None:
    nell(home, "add", folder / "corpus")
    show_comebacks(proposals(home), Task(folder), ("chemical", "disease"))


def start(home: Path, folder: Path) -> None:
    """From the command to its message that the proposals are there, on the corpus's first documents."""
    (text := home.with_name("text")).mkdir()
    words = 0
    with (text / "articles.jsonl").open("w", encoding="utf-8") as file:
        for part in sorted((folder / "corpus").iterdir()):
            for line in gzip.decompress(part.read_bytes()).decode().split("\n"):
                if line and words < START_WORDS:
                    words += len(json.loads(line)["text"].split())
                    print(line, file=file)
    began, before = time.perf_counter(), os.times()
    command = [sys.executable, str(MANAGE), "start", str(text), "--port", "0"]
    with subprocess.Popen(command, env=install(home), stderr=subprocess.PIPE, text=True) as server:
        told = next(line for line in server.stderr or () if line.startswith("NELL has"))
        wall = time.perf_counter() - began
        server.terminate()
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"nell start on {words:,} words: {wall:.0f} s, {cpu:.0f} CPU-s. {told.strip()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--trials", nargs="+", choices=TRIALS, default=TRIALS)
    options = parser.parse_args()
    encyclopedia, learning = (
        options.tasks / "encyclopedia",
        {each.__name__: each for each in (relations, categories, whole)},
    )
    with TemporaryDirectory() as scratch:
        if learning.keys() & options.trials:
            nell(Path(scratch, "read"), "add", encyclopedia / "corpus")
        for trial in options.trials:
            if trial in learning:
                learning[trial](Path(scratch, "read"), encyclopedia)
            elif trial == "empty":
                empty(Path(scratch, trial), options.tasks / "biomedical")
            else:
                start(Path(scratch, trial), encyclopedia)
            print(flush=True)


if __name__ == "__main__":
    main()
