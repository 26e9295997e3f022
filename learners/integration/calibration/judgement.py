"""What the judging of categories and of relations shares: verdicts, inertia, and the threshold's two sides."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from learners.arrays import Array
from learners.integration.weighing import Panel, fit_line
from learners.outcome import Obstacle
from learners.readers.base import Lesson

OBSTACLES = list(Obstacle)
NO_OBSTACLE = -1

EACH_DOUBLING = 0.7  # of the times that a claim is seen, adds so much to the most that readers can make of it
SURE_TABLE = 3.0  # a column with this score holds so many members that it needs no second view
# Of the slope, of a shift for rare things, and of one for all. Doubtful claims say little of the rest.
VERDICT_FIRMNESS = (150, 5, 25)
THRESHOLD = 0.85  # the probability at which a claim is believed, unless the user sets another
STEEPER = 1.15  # under the threshold, unchecked odds fall so much faster
CAUTION = 0.85  # the share of a checked candidate's shortfall from the threshold that is mere caution
MOST_SHORTFALL = 3.5  # what falls short by more is simply unlikely
INERTIA = 0.45  # for a belief, so that claims at the threshold do not flicker
ALONE = 0.6  # the most that one family of readers can make of a claim, as a probability


class Judgement(NamedTuple):
    probability: Array
    obstacle: Array
    """A place in `OBSTACLES`, for what holds each claim back."""
    checked: bool = False
    """Whether definitions or rival values check the readers, so that the odds err on the low side."""
    withheld: Array | float = 0
    """Log-odds that keep a claim from being believed unseen, and say nothing against its truth."""


def odds_of_belief(panel: Panel, slope: float, share: float) -> Array:
    lesson, opinion = panel.lesson, panel.opinion()
    taught = lesson.weight > 0
    slope, shift = fit_line(
        opinion[taught],
        lesson.member[taught],
        lesson.weight[taught],
        (slope, logit(share)),
        (10 + lesson.member.sum(), 0.01),
    )
    return slope * opinion + shift


def at_most(odds: Array, most: Array) -> Array:
    """A smooth minimum, which keeps the order."""
    return most - np.logaddexp(0, most - odds)


def conclude(panel: Panel, odds: Array, reasons: dict[Obstacle, Array]) -> Judgement:
    probability = expit(_with_verdicts(panel.lesson, odds) + INERTIA * panel.lesson.held)
    obstacle = np.full(len(odds), NO_OBSTACLE, np.int8)
    for reason, holds in reasons.items():
        obstacle[holds] = OBSTACLES.index(reason)
    alone = (panel.backers() < 2) & (panel.coupled and len(panel.readings) > 2) & (panel.testimony() < SURE_TABLE)
    obstacle[alone & (probability > ALONE)] = OBSTACLES.index(Obstacle.ONE_VIEW)
    return Judgement(np.where(alone, probability * ALONE, probability), obstacle)


def without_caution(probability: Array, withheld: Array) -> Array:
    """A checked predicate's candidates, as likely as they are.

    Promotion takes the lower of two estimates, and doubts what is obscure. That keeps the boundary safe, and leaves
    the claims beyond it truer than their odds say.
    """
    odds = logit(np.clip(probability, 1e-9, 1 - 1e-9)) + withheld
    return expit(odds + CAUTION * np.clip(logit(THRESHOLD) - odds, 0, MOST_SHORTFALL))


def steepened(probability: Array, unchecked: Array | float) -> Array:
    """Where neither a definition nor a rival checks the readers, a claim that falls short is soon wrong."""
    odds = logit(np.clip(probability, 1e-9, 1 - 1e-9))
    return expit(odds - STEEPER * unchecked * np.clip(logit(THRESHOLD) - odds, 0, 2))


def _with_verdicts(lesson: Lesson, odds: Array) -> Array:
    """Verdicts show whether the odds run high or low, and for what. Like all examples, they are left out."""
    judged = (lesson.label != 0) & ~lesson.seed & (np.abs(odds) < 6)
    if not (judged & (lesson.label < 0)).any():
        return odds
    weight = np.full(judged.sum(), min(1, 200 / judged.sum()))
    traits = np.column_stack([odds, 1 / np.maximum(lesson.index.concepts.count[lesson.subject], 1)])
    *slopes, shift = fit_line(traits[judged], lesson.label[judged] > 0, weight, (1, 0, 0), VERDICT_FIRMNESS)
    return traits @ slopes + shift
