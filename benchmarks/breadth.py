"""What an iteration costs as the ontology grows to the size of NELL's own: 300 categories and 500 relations.

    python -m benchmarks.breadth HOME [--shares 0.1 1]

HOME is an install with a large corpus. The ontology is drawn from that corpus: its commonest defining nouns, and the
commonest wordings between their things. Each size runs three iterations in a process of its own, with no database.
"""

import argparse
import re
import resource
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.learning import iterations
from benchmarks.tasks import header, row
from learners.arrays import rows_of
from learners.corpus.index import Index
from learners.corpus.lexicon import Tag
from learners.corpus.phrases import Spans
from learners.corpus.store import Store
from learners.iteration import Learner
from learners.ontology import Category, Ontology, Relation
from learners.snapshot import Label, Referent, Snapshot
from learners.views.kinds import FIRMLY, kinds

CATEGORIES, RELATIONS, SEEDS = 300, 500, 12


def drawn_from(index: Index) -> Snapshot:
    view, concepts = index.view(kinds), index.concepts
    firm = (view.strength.data > FIRMLY) & view.text.str.contains("^[a-z]+$").to_numpy()[view.strength.indices]
    kind_of = np.full(len(index), -1)
    kind_of[rows_of(view.strength)[firm]] = view.strength.indices[firm]
    nouns = {kind: view.text[kind] for kind, _ in Counter(kind_of[kind_of >= 0].tolist()).most_common(CATEGORIES)}

    def named(concept: int) -> Referent:
        return Referent(concepts.name[concept], concepts.ids[concept])

    labels = [
        Label(noun, named(concept), None, True, True)
        for kind, noun in nouns.items()
        for concept in sorted(np.flatnonzero(kind_of == kind).tolist(), key=lambda at: -concepts.count[at])[:SEEDS]
    ]
    relations = []
    for number, ((domain, range_, words), pairs) in enumerate(_wordings(index, kind_of, list(nouns))[:RELATIONS]):
        relations.append(Relation(f"r{number}", nouns[domain], nouns[range_], phrase=f"{{subject}} {words} {{object}}"))
        labels += [Label(f"r{number}", named(first), named(second), True, True) for first, second in pairs[:SEEDS]]
    return Snapshot(Ontology(tuple(map(Category, nouns.values())), tuple(relations)), tuple(labels))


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


def part_of(whole: Snapshot, share: float) -> Snapshot:
    """Every so-manyth relation with its categories, and further categories up to the same share."""
    relations = whole.ontology.relations[:: round(1 / share)]
    names = {name for relation in relations for name in (relation.domain, relation.range)}
    others = [each.name for each in whole.ontology.categories if each.name not in names]
    names |= set(others[: max(round(share * len(whole.ontology.categories)) - len(names), 0)])
    ontology = Ontology(tuple(each for each in whole.ontology.categories if each.name in names), relations)
    return Snapshot(ontology, tuple(label for label in whole.labels if label.predicate in ontology))


def measure(home: Path, share: float) -> tuple[object, ...]:
    store = Store(home / "corpus")
    learner = Learner(store, store.shards())
    index = learner.index(Snapshot(Ontology((), ())))
    learner.index = lambda *_: index  # type: ignore[method-assign]  # The seeds are its own concepts.
    snapshot, began = part_of(drawn_from(index), share), 0.0
    for outcome, _ in islice(iterations(learner, snapshot), 3):
        cost, began = time.process_time() - began, time.process_time()
        beliefs = sum(finding.believed for finding in outcome.findings)
        del outcome
    sizes = len(snapshot.ontology.categories), len(snapshot.ontology.relations)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return *sizes, beliefs, f"{cost:.0f}", f"{1000 * cost / sum(sizes):.0f}", f"{peak:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("--shares", type=float, nargs="+", default=(0.1, 1))
    options = parser.parse_args()
    header("Categories", "Relations", "Beliefs", "The third iteration, CPU-s", "CPU-ms a predicate", "Peak GB")
    for share in options.shares:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            row(*pool.submit(measure, options.home, share).result())


if __name__ == "__main__":
    main()
