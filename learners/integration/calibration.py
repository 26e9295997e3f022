"""A panel's opinion to a probability for each claim, with no verdicts at first and sharper as they come.

Readers learn the odds that a claim is *believed already*, which understate the odds that it is true. Two fixed
points say by how much, and since neither moves with the beliefs, the boundary cannot creep. Seeds are typical
members, so most of them, left out in turn, must come out well above it. And among things that the text defines, the
share defined as members shows how often the other readers are right.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from learners.arrays import Array
from learners.integration.weighing import Panel, fit_line
from learners.outcome import Obstacle
from learners.readers.base import CategoryLesson, Lesson, RelationLesson

OBSTACLES = list(Obstacle)
NO_OBSTACLE = -1

SLOPE = 2.3  # independent readers' worth of evidence in the mean score of a category's readers
SEED_QUANTILE, SEED_ODDS = 0.25, 5.0  # three seeds in four have these log-odds or better
MOST_LIFT = 6.0
FEWEST_AUDITED = 15  # members among the defined things
AUDIT_SLACK = -1.5  # log-odds, for the members that the text defines in other words
MOST_FROM_READERS = 4.0
DEFINITION = 1.2  # the weight of the definitions' score
DESCRIPTION, LOOSE_PHRASE, OTHER_CASE = 1.5, 0.3, 2.0  # log-odds against each
PAIR_SLOPE = 1.0
PAIR_LIFT = 0.0
ALONE = 0.6  # the most that one family of readers can make of a claim
UNASSERTED = 0.3
T = {}


class Judgement(NamedTuple):
    probability: Array
    obstacle: Array
    """A place in `OBSTACLES`, for what holds each claim back."""


def category_odds(panel: Panel[CategoryLesson]) -> Array:
    """The log-odds of being believed, by all but the definitions."""
    lesson, opinion = panel.lesson, panel.opinion()
    taught = lesson.weight > 0
    slope, shift = fit_line(
        opinion[taught],
        lesson.member[taught],
        lesson.weight[taught],
        SLOPE,
        10 + lesson.member.sum(),
        (logit(lesson.share), 0.01),
    )
    return slope * opinion + shift


def judge_category(panel: Panel[CategoryLesson], nouns: Array) -> Judgement:
    """`nouns` are the concepts that name categories, and so are members of none."""
    lesson, anchor, concepts = panel.lesson, panel.anchor, panel.lesson.index.concepts
    believed_odds = category_odds(panel)
    typical = believed_odds[lesson.seed & (concepts.count[lesson.subject] > 0)]
    if not len(typical):
        typical = believed_odds[lesson.label > 0]
    odds = believed_odds + (
        np.clip(SEED_ODDS - np.quantile(typical, SEED_QUANTILE), 0, MOST_LIFT) if len(typical) else 0
    )
    if anchor.audit is not None:
        audited = np.isfinite(anchor.audit) & (lesson.weight > 0)
        truth = np.where(lesson.label != 0, lesson.label > 0, anchor.audit)[audited]
        if truth.sum() >= FEWEST_AUDITED:
            slope, shift = fit_line(believed_odds[audited], truth, lesson.weight[audited], 1, 5)
            # The fewer of the seeds are defined in the expected words, the more members the audit misses.
            caught = np.nan_to_num(anchor.audit[lesson.seed]) if lesson.seed.any() else np.ones(1)
            odds = np.minimum(odds, slope * believed_odds + shift + AUDIT_SLACK + T.get("miss", 3) * (1 - caught.mean()))
    if not lesson.member.any():
        odds = np.full(len(lesson), -2.0)
    defined = T.get("dw", 0.6) * np.nan_to_num(anchor.scores)
    if anchor.audit is not None:
        defined -= T.get("oth", 0.6) * (anchor.audit < 0.5)
    alone = concepts.alone[lesson.subject]
    most = np.minimum(T.get("c0", 1) + T.get("c1", 0.7) * np.log2(1 + alone), MOST_FROM_READERS)
    total = most - np.logaddexp(0, most - odds * T.get("temp", 0.5) - T.get("base", 0.9)) + defined

    loose = ~concepts.firm[lesson.subject]
    example = np.append(lesson.examples > 0, False)
    describes = loose & (example[concepts.base[lesson.subject]] | example[concepts.lead[lesson.subject]])
    named = concepts.proper[lesson.subject]
    only_names = lesson.seed.any() and named[lesson.seed].all()
    total -= (
        DESCRIPTION * describes
        + LOOSE_PHRASE * loose
        + OTHER_CASE * (only_names & ~named)
        + 20 * np.isin(lesson.subject, nouns)
    )
    freedom = (alone + 1) / (concepts.count[lesson.subject] + 1)
    total -= T.get("bound", 1) * (freedom < 0.3 * np.median(freedom[lesson.seed] if lesson.seed.any() else 1))
    reasons = {Obstacle.DESCRIPTION: describes, Obstacle.DEFINED_OTHERWISE: defined < -0.5}
    return _conclude(panel, total, reasons, {})


def relation_odds(panel: Panel[RelationLesson]) -> Array:
    lesson, opinion = panel.lesson, panel.opinion()
    slope, shift = fit_line(
        opinion,
        lesson.member,
        lesson.weight,
        T.get("ps", PAIR_SLOPE),
        10 + lesson.member.sum(),
        (logit(lesson.share), 0.01),
    )
    return slope * opinion + shift


def judge_relation(panel: Panel[RelationLesson]) -> Judgement:
    lesson, odds = panel.lesson, relation_odds(panel)
    if lesson.seed.any():
        odds += np.clip(T.get("so", 2) - np.median(odds[lesson.seed]), T.get("lift", 0), 4)
    said = np.bincount(lesson.occasions.pair, lesson.asserted, len(lesson))
    most = T.get("r0", 0) + T.get("r1", 0.7) * np.log2(1 + said)
    total = most - np.logaddexp(0, most - np.maximum(odds, T.get("floor", -2) + odds / 20)) + T.get("pw", 0.7) * np.nan_to_num(panel.anchor.scores)
    total -= T.get("many", 0.4) * (not lesson.relation.functional and not lesson.relation.inverse_functional)
    judgement = _conclude(panel, total, {}, {Obstacle.NOT_ASSERTED: (said == 0, UNASSERTED)})
    return judgement._replace(probability=judgement.probability * lesson.typed ** T.get("tp", 0.5))


def _conclude(
    panel: Panel, odds: Array, reasons: dict[Obstacle, Array], caps: dict[Obstacle, tuple[Array, float]]
) -> Judgement:
    probability = expit(_with_verdicts(panel.lesson, odds) + T.get("inertia", 0.35) * panel.lesson.believed)
    if len({*panel.readings}) > 2:
        caps = {Obstacle.ONE_VIEW: (panel.backers() < 2, ALONE), **caps}
    obstacle = np.full(len(odds), NO_OBSTACLE, np.int8)
    for reason, holds in reasons.items():
        obstacle[holds] = OBSTACLES.index(reason)
    for reason, (holds, most) in caps.items():
        obstacle[holds & ((probability > most) | (reason == Obstacle.NOT_ASSERTED))] = OBSTACLES.index(reason)
        probability = np.where(holds, probability * most, probability)
    return Judgement(probability, obstacle)


def _with_verdicts(lesson: Lesson, odds: Array) -> Array:
    """Verdicts show whether the odds run high or low. They are scored as if left out, like all examples."""
    judged = (lesson.label != 0) & ~lesson.seed & (np.abs(odds) < 6)
    if not (judged & (lesson.label < 0)).any():
        return odds
    slope, shift = fit_line(
        odds[judged], lesson.label[judged] > 0, np.full(judged.sum(), min(1, 200 / judged.sum())), 1, 60, (0, 4)
    )
    return slope * odds + shift
