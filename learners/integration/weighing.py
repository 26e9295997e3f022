"""Readers' scores to one opinion: each reader counts by its accuracy, as estimated from how the readers agree."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

import numpy as np
from scipy.special import expit, logit

from learners.arrays import Array
from learners.integration.accuracy import Estimate, Votes, estimate
from learners.readers.base import Lesson, Reading, reader
from learners.views.dense import VECTORS

Taught = TypeVar("Taught", bound=Lesson)
WITNESSES = ("tables", "rows")  # readers that say yes outright or nothing, and so are not averaged with the others
FEWEST_AYES = 40  # each reader votes for at least so many claims, so that its errors can be estimated at all
MOST_ROWS = 4000  # of a table of votes; more are sampled
ACCURACY_SAYS = 0.5  # the share of a reader's weight that follows its estimated accuracy; the rest is equal for all


@dataclass(frozen=True, eq=False)
class Panel(Generic[Taught]):
    """One predicate's readers. The last one, which reads the ontology's own words, hears the others first."""

    lesson: Taught
    readings: Mapping[str, Reading]
    last: str
    """Its name; empty if it is left out."""
    coupled: bool
    """Whether the readers must agree. If not, any one may promote."""
    estimate: Estimate | None = None
    voted: Array = field(default_factory=lambda: np.zeros(0, int))
    """The lesson's rows that the estimate is of."""
    aptness: Array = field(default_factory=lambda: np.ones(1))
    """For a category's rows: how much a definition as something else counts."""
    pull: Array = field(default_factory=lambda: np.zeros(1))
    """For a category's rows: the log-odds that each loses for being unlike what people and the text vouch for."""

    @property
    def anchor(self) -> Reading:
        return self.readings.get(self.last) or Reading(self.scores(self.last))

    def scores(self, name: str) -> Array:
        """One reader's; if it is left out, it abstains."""
        return self.readings[name].scores if name in self.readings else np.full(len(self.lesson), np.nan)

    def vectors(self) -> list[Array]:
        """Every concept's vectors, by each reader that has some."""
        return [self.lesson.index.view(view) for name, view in VECTORS.items() if name in self.readings]

    def testimony(self) -> Array:
        """The witnesses' scores, summed."""
        return np.nansum([self.scores(name) for name in WITNESSES], axis=0)

    def opinion(self) -> Array:
        """The weighted mean score of all readers but the last."""
        names = self._averaged
        if not names:
            return np.zeros(len(self.lesson))
        scores = np.array([self.readings[name].scores for name in names])
        if not self.coupled:
            return np.nan_to_num(scores).max(axis=0)
        merits = np.array([self._merit(name) for name in names])
        merits = np.where(np.isnan(merits), np.nanmean(merits) if np.isfinite(merits).any() else 1, merits)
        weights = ACCURACY_SAYS * merits / merits.mean() + 1 - ACCURACY_SAYS
        heard = np.isfinite(scores).any(axis=1)
        return weights @ np.nan_to_num(scores) / max(weights @ heard, 1e-9)

    def backers(self) -> Array:
        """How many families of readers speak for each row."""
        families: dict[str, Array] = {}
        for name, reading in self.readings.items():
            family = reader(name).FAMILY
            families[family] = families.get(family, False) | (reading.scores > 0.25)
        return np.sum([np.zeros(len(self.lesson), bool), *families.values()], axis=0)

    def dissent(self) -> Array:
        """How many readers speak against each row, counting the lukewarm in part."""
        against = (expit(1 - self.scores(name)) for name in self._averaged)
        return np.nansum([np.zeros(len(self.lesson)), *against], axis=0)

    def margins(self, ayes: int) -> dict[str, Array]:
        """Each reader's scores, less the score at which it would say yes to so many rows."""
        margins = {}
        for name, reading in self.readings.items():
            scores = np.sort(np.nan_to_num(reading.scores, nan=-np.inf))
            least = scores[-min(max(ayes, FEWEST_AYES) + 1, len(scores))] if len(scores) else 0
            margins[name] = reading.scores - max(least, 0.5)
        return margins

    @property
    def _averaged(self) -> list[str]:
        return [name for name in self.readings if name not in (self.last, *WITNESSES)]

    def _merit(self, name: str) -> float:
        """The log of the reader's odds ratio."""
        rates = self.estimate.rates.get(name) if self.estimate else None
        if rates is None or rates.false_positive is None or rates.false_negative is None:
            return np.nan
        missed, wrong = np.clip([rates.false_negative, rates.false_positive], 0.02, 0.98)
        return float(max(-logit(missed) - logit(wrong), 0.2))


def convene(
    lesson: Taught, names: Sequence[str], last: str, odds: Callable[[Panel[Taught]], Array], coupled: bool
) -> Panel[Taught]:
    """Have each reader train and read. `odds` turns the first readers' scores into what the last one hears."""
    panel = Panel(
        lesson, {name: reader(name).read(lesson) for name in names if name != last and len(lesson)}, "", coupled
    )
    if last not in names or not len(lesson):
        return panel
    heard = replace(lesson, opinion=odds(panel) if panel.readings else None)
    return Panel(lesson, {**panel.readings, last: reader(last).read(heard)}, last, coupled)


def with_accuracy(panels: Sequence[Panel[Taught]], probabilities: Sequence[Array]) -> list[Panel[Taught]]:
    """Estimate every reader's errors on every predicate, from the claims that some reader says yes to."""
    polls = [votes(*pair) for pair in zip(panels, probabilities, strict=True)]
    tables = {number: table for number, (table, _) in enumerate(polls) if table}
    families: dict[str, list[str]] = {}
    for name in dict.fromkeys(name for table in tables.values() for name in table.readers):
        families.setdefault(reader(name).FAMILY, []).append(name)
    estimates = (
        estimate(list(tables.values()), families=[family for family in families.values() if len(family) > 1])
        if tables
        else []
    )
    found = dict(zip(tables, estimates, strict=True))
    return [replace(panel, estimate=found.get(number), voted=polls[number][1]) for number, panel in enumerate(panels)]


def votes(panel: Panel[Taught], probability: Array) -> tuple[Votes | None, Array]:
    """The table of a panel's votes, and the lesson's rows that it holds."""
    margins = {
        name: margin
        for name, margin in panel.margins(int((probability > 0.5).sum())).items()
        if np.isfinite(margin).any()
    }
    if not margins:
        return None, np.zeros(0, int)
    table = np.column_stack(list(margins.values()))
    signs = np.where(np.isnan(table), 0, np.where(table > 0, 1, -1)).astype(np.int8)
    rows = np.flatnonzero((signs > 0).any(axis=1) & ~panel.lesson.seed)
    rows = rows[:: 1 + len(rows) // MOST_ROWS]
    return (Votes(tuple(margins), signs[rows], chosen=True) if len(rows) else None), rows


def fit_line(
    score: Array, target: Array, weight: Array, usual: Sequence[float], firmness: Sequence[float]
) -> list[float]:
    """Platt's scaling: the slope of each column of scores and then the shift, which turn them into log-odds.

    Each is pulled so firmly to its usual value.
    """
    design = np.column_stack([score, np.ones(len(score))])
    prior, pull = np.array(usual), np.diag(firmness)
    line = prior.astype(float)
    for _ in range(30):
        p = expit(design @ line)
        step = np.linalg.solve(
            (design.T * (weight * p * (1 - p))) @ design + pull,
            design.T @ (weight * (target - p)) - pull @ (line - prior),
        )
        line += step / max(1, np.abs(step).max() / 2)
        if np.abs(step).max() < 1e-3:
            break
    return line.tolist()
