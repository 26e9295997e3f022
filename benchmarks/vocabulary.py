"""What a vocabulary of 50,000 invented terms, each with a category, adds to the time of an iteration.

    python -m benchmarks.vocabulary ONTOLOGY CORPUS

It uses a temporary NELL_HOME. The first iteration after a change also indexes the corpus, and is shown apart.
"""

import os
import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import django

from benchmarks.exports import TERMS
from benchmarks.running import here


def invent(categories: list[str]) -> str:
    chance = random.Random(0)

    def word() -> str:
        return "".join(chance.choice("bcdfglmnprstvz") + chance.choice("aeiou") for _ in range(5))

    rows = (f"T{n},{word()},{word()} {word()}|{word().upper()},{chance.choice(categories)}\n" for n in range(TERMS))
    return "".join(["id,name,synonyms,category\n", *rows])


def iterations(number: int) -> list[float]:
    """The CPU-seconds of each, from its snapshot to its publishing."""
    from kb.jobs import leases
    from kb.learning.iteration import iterate
    from kb.models import Job, Run

    costs = []
    for _ in range(number):
        run = Run.objects.create(wanted=1)
        job = leases.claim(Job.objects.create(kind="iterate", arguments={"run": run.pk}).pk)
        assert job
        started = time.process_time()
        iterate(job, lambda step: None)
        costs.append(time.process_time() - started)
    return costs


def measure(ontology: str, corpus: str, folder: Path) -> None:
    from kb.models import Predicate

    here("ontology", "load", ontology)
    here("add", corpus)
    before = iterations(5)
    categories = [category.name for category in Predicate.objects.all().ontology().categories]
    (folder / "terms.csv").write_text(invent(categories))
    print(f"import: {here('import', folder / 'terms.csv')}")
    after = iterations(4)
    print(f"first iteration: {before[0]:.1f} CPU-s without, {after[0]:.1f} with")
    without, loaded = min(before[-2:]), min(after[-2:])
    print(f"later iterations: {without:.1f} CPU-s without, {loaded:.1f} with: {loaded / without:.2f} times")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with TemporaryDirectory() as scratch:
        os.environ |= {"NELL_HOME": f"{scratch}/home", "DJANGO_SETTINGS_MODULE": "nellweb.settings"}
        django.setup()
        measure(sys.argv[1], sys.argv[2], Path(scratch))
