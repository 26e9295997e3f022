"""The table of votes that every estimator reads, and the estimate that each gives back.

Rows with the same votes are interchangeable, so estimators work on a tally of the distinct patterns.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
Signs = NDArray[np.int8]
"""1 for yes, -1 for no, 0 for silence: the sign of `score - threshold`."""

LEAST_VOTES = 30
"""On fewer, even a count against the truth can be off by 0.15."""
LEAST_VIEWS = 3
"""Two views that disagree cannot show which is wrong."""
CHANCE_DEVIATIONS = 2.5
"""Agreement counts when it lies this many standard deviations above chance."""
MOST_CODES = 3**12
"""Up to this many possible patterns, counting in an array beats sorting."""


class Tally(NamedTuple):
    signs: Floats
    """(patterns, readers)"""
    labels: Floats
    counts: Floats
    rows: NDArray[np.intp]
    """The pattern of each row of the table."""

    def pairs(self, values: Floats) -> Floats:
        """For each two readers, the sum over all rows of the product of their values."""
        return (values.T * self.counts) @ values

    def overlaps(self) -> Floats:
        """For each two readers, the rows that both voted on."""
        return self.pairs(abs(self.signs))

    def agreements(self) -> Floats:
        """For each two readers, the share of their common rows on which they agree; NaN where those are too few."""
        overlaps = self.overlaps()
        return (1 + self.pairs(self.signs) / np.where(overlaps >= LEAST_VOTES, overlaps, np.nan)) / 2

    def correlations(self, *, chosen: bool = False) -> tuple[Floats, Floats]:
        """For each two readers, the correlation of their votes (0 where either never varies), and over how many rows.

        Choosing rows by their votes distorts it. With `chosen`, only the rows count that a third reader said yes to.
        """
        yes, no = np.maximum(self.signs, 0), np.maximum(-self.signs, 0)
        backers = yes.sum(axis=1) if chosen else np.inf
        both, one, neither = (
            (first.T * (self.counts * (backers > among))) @ second
            for first, second, among in ((yes, yes, 2), (yes, no, 1), (no, no, 0))
        )
        spread = np.sqrt((both + one) * (both + one.T) * (neither + one) * (neither + one.T))
        return (both * neither - one * one.T) / np.maximum(spread, 1), both + one + one.T + neither

    def anchored(self) -> bool:
        """Whether the known labels are enough to judge even a lone reader."""
        return float(self.counts @ abs(self.labels)) >= LEAST_VOTES and {-1, 1} <= set(self.labels)


@dataclass(frozen=True, eq=False)
class Votes:
    """One task: a row for each claim, and a column for each reader. Across tasks, one name means one reader."""

    readers: tuple[str, ...]
    signs: Signs
    """(rows, readers)"""
    labels: Signs | None = None
    """(rows,): the truth where it is known, and 0 elsewhere."""
    chosen: bool = False
    """The readers chose these rows, so how many have no yes says nothing. Implied where every row has a yes."""
    items: NDArray[np.str_] | None = None
    """What each row is about, to line up tasks that constrain each other. Without it they line up by position."""

    def __post_init__(self) -> None:
        if self.signs.shape[1:] != (len(self.readers),) or len(set(self.readers)) < len(self.readers):
            raise ValueError("Votes need one column for each reader, and a different name for each.")
        if any(column is not None and column.shape != self.signs.shape[:1] for column in (self.labels, self.items)):
            raise ValueError("Labels and items need one entry for each row.")
        for signs in (self.signs, self.labels):
            if signs is not None and (signs.dtype.kind != "i" or signs.min(initial=0) < -1 or signs.max(initial=0) > 1):
                raise ValueError("Votes and labels are integers: 1 for yes, -1 for no and 0 for silence.")

    @cached_property
    def tally(self) -> Tally:
        labels = np.zeros(len(self.signs), np.int8) if self.labels is None else self.labels
        patterns, counts, rows = distinct(np.column_stack([self.signs, labels]))
        return Tally(patterns[:, :-1], patterns[:, -1], counts, rows)

    @cached_property
    def selected(self) -> bool:
        """Whether the readers chose the rows: it is said so, or each unlabelled row that has votes has a yes."""
        signs, labels, _, _ = self.tally
        return self.chosen or not ((signs <= 0).all(axis=1) & signs.any(axis=1) & (labels == 0)).any()

    @cached_property
    def beyond_chance(self) -> Floats:
        """For each two readers, by how many standard deviations they agree more than two that never look."""
        correlations, rows = self.tally.correlations(chosen=self.selected)
        return correlations * np.sqrt(rows) * (1 - np.eye(len(self.readers)))

    def beats_chance(self) -> bool:
        deviations = np.triu(self.beyond_chance)
        return bool(deviations.sum() > CHANCE_DEVIATIONS * np.sqrt(np.count_nonzero(deviations)))


def distinct(signs: Signs) -> tuple[Floats, Floats, NDArray[np.intp]]:
    """The distinct rows in order, the count of each, and each row's place among them."""
    if 3 ** signs.shape[1] > MOST_CODES:
        patterns, rows, counts = np.unique(signs, axis=0, return_inverse=True, return_counts=True)
        return patterns.astype(float), counts.astype(float), rows
    places = 3 ** np.arange(signs.shape[1])[::-1]
    codes = ((signs + 1).astype(np.float32) @ places.astype(np.float32)).astype(np.intp)
    counts = np.bincount(codes)
    present = np.flatnonzero(counts)
    return present[:, None] // places % 3 - 1.0, counts[present].astype(float), (np.cumsum(counts > 0) - 1)[codes]


class Constraints(NamedTuple):
    """Between tasks, by their places in the list."""

    exclusions: tuple[tuple[int, int], ...] = ()
    subsets: tuple[tuple[int, int], ...] = ()
    """(part, whole)"""


class Rates(NamedTuple):
    """One reader's errors, over the rows that it voted on."""

    error: float
    false_positive: float | None = None
    """The share of false claims that it says yes to."""
    false_negative: float | None = None
    """The share of true claims that it says no to."""


@dataclass(frozen=True, eq=False)
class Estimate:
    """For one task. Each reader stands either in `rates` or in `reasons`."""

    rates: dict[str, Rates]
    reasons: dict[str, str] = field(default_factory=dict)
    """Why there is too little to go on."""
    probabilities: Floats | None = None
    """That each row is true, from the methods that infer labels. Where all rates are withheld, it leans on priors."""
    families: tuple[tuple[str, ...], ...] = ()
    """Readers that share their mistakes, and so count as one view."""

    @classmethod
    def from_probabilities(cls, votes: Votes, probabilities: Floats) -> "Estimate":
        """Count each reader's expected mistakes, given the probability that each pattern of the tally is true."""
        signs, _, counts, rows = votes.tally
        classes = np.stack([1 - probabilities, probabilities]) * counts
        (false_yes, true_yes), (true_no, false_no) = classes @ (signs > 0), classes @ (signs < 0)
        rates = {
            reader: Rates(float((fp + fn) / (fp + tp + tn + fn)), _share(fp, tn), _share(fn, tp))
            for reader, fp, tp, tn, fn in zip(votes.readers, false_yes, true_yes, true_no, false_no, strict=True)
            if fp + tp + tn + fn > 0
        }
        return cls(rates, probabilities=probabilities[rows])

    def withhold(self, reasons: dict[str, str]) -> "Estimate":
        """Take back the rates of these readers. Their reasons replace any given before."""
        rates = {reader: rates for reader, rates in self.rates.items() if reader not in reasons}
        return replace(self, rates=rates, reasons=self.reasons | reasons)

    def error(self, reader: str) -> float | None:
        return self.rates[reader].error if reader in self.rates else None


def _share(wrong: float, right: float) -> float | None:
    return float(wrong / (wrong + right)) if wrong + right >= 1 else None
