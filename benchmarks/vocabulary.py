"""What a vocabulary of 50,000 terms, each with a category, adds to the time of an iteration.

    python -m benchmarks.vocabulary ONTOLOGY CORPUS

Up to 2,000 of them are names that the corpus mentions, and the rest are invented.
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

MENTIONED = 2000


def invent(categories: list[str], real: list[tuple[str, str]]) -> str:
    """`real` are names that the corpus has, each with a category."""
    chance = random.Random(0)

    def word() -> str:
        return "".join(chance.choice("bcdfglmnprstvz") + chance.choice("aeiou") for _ in range(5))

    rows = (
        f"T{n},{word()},{word()} {word()}|{word().upper()},{chance.choice(categories)}\n"
        for n in range(TERMS - len(real))
    )
    mentioned = (f'R{n},"{name}",,{category}\n' for n, (name, category) in enumerate(real))
    return "".join(["id,name,synonyms,category\n", *mentioned, *rows])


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
    from kb.models import Belief, Predicate

    here("ontology", "load", ontology)
    here("add", corpus)
    before = iterations(5)
    categories = [category.name for category in Predicate.objects.all().ontology().categories]
    claims = Belief.objects.current().filter(object=None, ruling="").order_by("probability")
    real = list(dict(claims.values_list("subject__name", "predicate__name")).items())[-MENTIONED:]
    (folder / "terms.csv").write_text(invent(categories, real))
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
