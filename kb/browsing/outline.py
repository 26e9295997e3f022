"""The ontology as a tree, with how each predicate is doing."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kb.models import Predicate, Progress


class Branch(NamedTuple):
    predicate: Predicate
    depth: int
    progress: Progress | None

    @property
    def indents(self) -> range:
        return range(self.depth)


def outline() -> tuple[list[Branch], list[Branch]]:
    """The categories and the relations, each after its parent. One with several parents stands under its first."""
    progress = {row.predicate_id: row for row in Progress.objects.current()}
    children: dict[str, list[Predicate]] = defaultdict(list)
    for predicate in Predicate.objects.live():
        children[next(iter(predicate.declaration.parents), "")].append(predicate)

    def below(parent: str, depth: int) -> Iterator[Branch]:
        for predicate in children[parent]:
            yield Branch(predicate, depth, progress.get(predicate.pk))
            yield from below(predicate.name, depth + 1)

    branches = list(below("", 0))
    return (
        [branch for branch in branches if not branch.predicate.is_relation],
        [branch for branch in branches if branch.predicate.is_relation],
    )
