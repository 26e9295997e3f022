"""A set of pairs, each with the number of documents that say it, and the shape that this suggests for a relation."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl

FEWEST_CASES = 8  # for any claim about a relation's shape
SINGLE = 0.88  # the share of subjects with one object, at which a relation looks functional
MIRRORED = 0.22  # text seldom says a fact both ways round, so this share of such pairs looks symmetric
CROWDED = 1.8  # times as many subjects to an object, at which one relation is plainly wider than another


class Share(NamedTuple):
    hits: int
    cases: int

    def reaches(self, least: float) -> bool:
        return self.cases >= FEWEST_CASES and self.hits >= least * self.cases


@dataclass(frozen=True, eq=False)
class Pairs:
    counts: Mapping[tuple[int, int], int]

    @classmethod
    def of(cls, said: pl.DataFrame) -> "Pairs":
        return cls(Counter(row[:2] for row in dict.fromkeys(said.select("subject", "object", "document").iter_rows())))

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def turned(self) -> "Pairs":
        return Pairs({(second, first): count for (first, second), count in self.counts.items()})

    @cached_property
    def objects(self) -> dict[int, set[int]]:
        """By subject."""
        found = defaultdict(set)
        for subject, object_ in self.counts:
            found[subject].add(object_)
        return dict(found)

    @property
    def variety(self) -> int:
        """How many different things stand on the side that has fewer."""
        return min(len(self.objects), len(self.turned.objects))

    @cached_property
    def single(self) -> Share:
        """The subjects with one object, among those spoken of twice. What is said once has one by necessity."""
        told = [own for subject, own in self.objects.items() if sum(self.counts[subject, each] for each in own) > 1]
        return Share(sum(len(own) == 1 for own in told), len(told))

    @cached_property
    def mirrored(self) -> Share:
        """The pairs that also stand the other way round, among those whose object is a subject too."""
        return Share(self.within(self.turned).hits, sum(object_ in self.objects for _, object_ in self.counts))

    @property
    def functional(self) -> bool:
        return self.single.reaches(SINGLE)

    @property
    def symmetric(self) -> bool:
        return self.mirrored.reaches(MIRRORED)

    def within(self, others: "Pairs") -> Share:
        return Share(len(self.counts.keys() & others.counts.keys()), len(self))

    def agreement(self, others: "Pairs") -> float:
        """Of the subjects that both have, the share to which they give a common object. A few prove nothing."""
        common = self.objects.keys() & others.objects.keys()
        return sum(not self.objects[each].isdisjoint(others.objects[each]) for each in common) / (len(common) + 2)

    def singles_out(self, others: "Pairs") -> bool:
        """Whether it has about one subject for each object, where the others have many."""
        common = self.turned.objects.keys() & others.turned.objects.keys()
        own, theirs = (sum(len(pairs.turned.objects[each]) for each in common) for pairs in (self, others))
        return self.turned.single.reaches(0.5) and theirs >= CROWDED * own
