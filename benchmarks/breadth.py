"""What an iteration costs as the ontology grows to the size of NELL's own: 300 categories and 500 relations.

    python -m benchmarks.breadth HOME [--shares 0.1 1]

HOME is an install with a large corpus, which is left as it is. The ontology is drawn from that corpus: its commonest
defining nouns, and the commonest wordings between their things. Each size is loaded into a copy of the install. Three
iterations' jobs then run in one process, as in a worker's child, from building the index to publishing.
"""

import argparse
import os
import re
import resource
import shutil
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import django
import numpy as np

from benchmarks.running import install
from benchmarks.tasks import header, row
from learners.arrays import rows_of
from learners.corpus.index import Index
from learners.corpus.lexicon import Tag
from learners.corpus.phrases import Spans
from learners.ontology import Category, Ontology, Relation
from learners.views.kinds import FIRMLY, kinds

CATEGORIES, RELATIONS, SEEDS = 300, 500, 12


class Drawn(NamedTuple):
    ontology: Ontology
    seeds: list[tuple[str, str, str]]
    """Each one's predicate, subject and object."""


def drawn_from(index: Index) -> Drawn:
    view, concepts = index.view(kinds), index.concepts
    firm = (view.strength.data > FIRMLY) & view.text.str.contains("^[a-z]+$").to_numpy()[view.strength.indices]
    kind_of = np.full(len(index), -1)
    kind_of[rows_of(view.strength)[firm]] = view.strength.indices[firm]
    kind_of[concepts.name.str.to_lowercase().is_duplicated().to_numpy()] = -1  # A seed is only a name.
    nouns = {kind: view.text[kind] for kind, _ in Counter(kind_of[kind_of >= 0].tolist()).most_common(CATEGORIES)}
    seeds = [
        (noun, concepts.name[concept], "")
        for kind, noun in nouns.items()
        for concept in sorted(np.flatnonzero(kind_of == kind).tolist(), key=lambda at: -concepts.count[at])[:SEEDS]
    ]
    relations = []
    for number, ((domain, range_, words), pairs) in enumerate(_wordings(index, kind_of, list(nouns))[:RELATIONS]):
        relations.append(Relation(f"r{number}", nouns[domain], nouns[range_], phrase=f"{{subject}} {words} {{object}}"))
        seeds += [(f"r{number}", concepts.name[first], concepts.name[second]) for first, second in pairs[:SEEDS]]
    return Drawn(Ontology(tuple(map(Category, nouns.values())), tuple(relations)), seeds)


def _wordings(index: Index, kind_of: np.ndarray, wanted: list[int]) -> list[tuple[tuple[int, int, str], list]]:
    """By two kinds and the few words between them, the pairs so joined; the commonest first."""
    stream, mentions = index.stream, index.mentions.take(np.isin(kind_of, wanted)[index.mentions.concept])
    gap = mentions.start[1:] - mentions.end[:-1]
    near = (gap > 0) & (gap < 5) & (np.diff(mentions.sentence) == 0) & (np.diff(mentions.concept) != 0)
    near = np.flatnonzero(near & stream.is_(mentions.end[:-1], Tag.BE, Tag.VERB, Tag.PAST))
    between = stream.texts(Spans(mentions.end[near], mentions.start[near + 1]))
    found: dict[tuple[int, int, str], dict[tuple[int, int], None]] = defaultdict(dict)
    for first, second, words in zip(*(mentions.concept[at].tolist() for at in (near, near + 1)), between, strict=True):
        if re.fullmatch("[a-z ]{8,}", words):
            found[kind_of[first], kind_of[second], words][first, second] = None
    return sorted(((key, list(pairs)) for key, pairs in found.items()), key=lambda each: -len(each[1]))


def part_of(whole: Drawn, share: float) -> Drawn:
    """Every so-manyth relation with its categories, and further categories up to the same share."""
    relations = whole.ontology.relations[:: round(1 / share)]
    names = {name for relation in relations for name in (relation.domain, relation.range)}
    others = [each.name for each in whole.ontology.categories if each.name not in names]
    names |= set(others[: max(round(share * len(whole.ontology.categories)) - len(names), 0)])
    ontology = Ontology(tuple(each for each in whole.ontology.categories if each.name in names), relations)
    return Drawn(ontology, [seed for seed in whole.seeds if seed[0] in ontology])


def draw() -> Drawn:
    from kb.learning import snapshots
    from kb.learning.iteration import learner_for

    inputs = snapshots.take(["names"])
    return drawn_from(learner_for(inputs, lambda step: None).index(inputs.snapshot))


def measure(drawn: Drawn) -> tuple[object, ...]:
    from kb.jobs import leases
    from kb.learning import runs
    from kb.learning.iteration import iterate
    from kb.models import Iteration
    from kb.ontology import updates
    from kb.ontology.definition import Definition, Seed

    runs.cancel()
    updates.apply(Definition(drawn.ontology, tuple(Seed(*each) for each in drawn.seeds)), replace=True)
    runs.start(3)
    steps: dict[str, float] = {}
    while (queued := leases.next_in_line(["iterate"], sequel="iterate")) and (job := leases.claim(queued.pk)):
        began = time.process_time()
        iterate(job, lambda step: steps.update({step: time.process_time()}))
    sizes, ended = (len(drawn.ontology.categories), len(drawn.ontology.relations)), time.process_time()
    costs = (f"{1000 * (end - began) / sum(sizes):.0f}" for end in (steps["Publishing"], ended))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return *sizes, Iteration.objects.latest("number").believed, f"{ended - began:.0f}", *costs, f"{peak:.2f}"


def on_a_copy(home: Path, work: Callable[..., Any], *arguments: object) -> Any:
    with TemporaryDirectory() as scratch:
        copy = shutil.copytree(home, Path(scratch, "home"))
        os.environ.update(install(copy), DJANGO_SETTINGS_MODULE="nellweb.settings", MALLOC_ARENA_MAX="1")
        with ProcessPoolExecutor(1, get_context("spawn"), django.setup) as pool:
            return pool.submit(work, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("--shares", type=float, nargs="+", default=(0.1, 1))
    options = parser.parse_args()
    whole = on_a_copy(options.home, draw)
    costs = "The third iteration, CPU-s", "CPU-ms a predicate, before publishing", "With it", "Peak GB"
    header("Categories", "Relations", "Beliefs", *costs)
    for share in options.shares:
        row(*on_a_copy(options.home, measure, part_of(whole, share)))


if __name__ == "__main__":
    main()
