"""The probability that a relation holds of a pair: by its own words, by learned wordings, or by a table."""

import numpy as np

from learners.arrays import Array
from learners.corpus.lexicon import Tag
from learners.integration.calibration.judgement import (
    EACH_DOUBLING,
    OBSTACLES,
    Judgement,
    at_most,
    conclude,
    odds_of_belief,
    steepened,
)
from learners.integration.weighing import Panel
from learners.outcome import Obstacle
from learners.readers.base import RelationLesson
from learners.views.plainness import EVIDENCE
from learners.views.standing import spread

PAIR_SEED_ODDS, MOST_PAIR_LIFT = 2.0, 1.5  # for the middle seed
LEAST_FROM_WORDING = -2.0  # readers that have seen few examples cannot outweigh the relation's own words
PHRASE = 0.7  # the weight of that reader's score
PAIR_BASE, SAID_ONCE = 0.35, 0.3
IN_PASSING = 0.35  # against a pair whose first name never opens a sentence that states it
ROW_BASE = -0.7
MANY_VALUED = 0.5  # no rival can show such a claim wrong
FEWEST_RIVALS = 100  # examples; fewer rule out too few other values to check the readers
FAMILIAR, OBSCURE = 2.2, 0.42  # for each power of e, past the first figure, by which seeds are better known
ARGUMENTS = 0.75  # the power of the arguments' probabilities; the wording speaks for them too
UNASSERTED = 0.3  # the most for a claim that is only denied, planned or asked, as a probability


def relation_odds(panel: Panel[RelationLesson]) -> Array:
    return odds_of_belief(panel, 1, panel.lesson.share)


def judge_relation(panel: Panel[RelationLesson]) -> Judgement:
    lesson, odds = panel.lesson, relation_odds(panel)
    known = np.log(np.minimum(*(lesson.index.view(spread)[concepts] for concepts in (lesson.subject, lesson.object))))
    obscurity = 0.0
    if lesson.seed.any():
        odds += np.clip(PAIR_SEED_ODDS - np.median(odds[lesson.seed]), 0, MOST_PAIR_LIFT)
        obscurity = np.maximum(np.median(known[lesson.seed]) - known - FAMILIAR, 0)
    said = np.bincount(lesson.occasions.pair, lesson.asserted, len(lesson))
    total = at_most(np.maximum(odds, LEAST_FROM_WORDING + odds / 20), EACH_DOUBLING * np.log2(1 + said))
    total += PAIR_BASE + PHRASE * np.nan_to_num(panel.anchor.scores) - OBSCURE * obscurity - SAID_ONCE * (said == 1)
    many_valued = not lesson.relation.functional and not lesson.relation.inverse_functional
    outright = (lesson.plainness > 0) & lesson.asserted & lesson.index.stream.is_(lesson.occasions.left, Tag.START)
    total -= MANY_VALUED * many_valued + IN_PASSING * (np.bincount(lesson.occasions.pair, outright, len(lesson)) == 0)

    # A table states its pairs outright, unless the text denies them.
    listed = panel.testimony()
    tabled = ROW_BASE + listed + np.minimum(np.nan_to_num(panel.anchor.scores), 0)
    total = np.where(listed > 0, np.maximum(np.where(said > 0, total, tabled), tabled), total)
    withheld = OBSCURE * obscurity * (np.nan_to_num(panel.anchor.scores) >= EVIDENCE[1])
    unasserted = (said == 0) & (listed == 0)
    probability, obstacle, *_ = conclude(panel, total, {})
    obstacle[unasserted] = OBSTACLES.index(Obstacle.NOT_ASSERTED)
    probability *= np.where(unasserted, UNASSERTED, 1) * lesson.typed**ARGUMENTS
    rivalled = not many_valued and int(lesson.member.sum()) >= FEWEST_RIVALS
    return Judgement(steepened(probability, not rivalled), obstacle, rivalled, withheld)
