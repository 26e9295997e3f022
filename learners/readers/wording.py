"""A classifier over the words between and around a pair, for the many wordings that no pattern has seen.

It learns how often a wording goes with a true pair. Each pair is scored by a model that never saw it, and by its best
occasions, less an allowance for having had many chances.
"""

from functools import partial

import numpy as np
from scipy.special import expit, logit

from learners.arrays import Array, rank_within
from learners.readers.base import Citations, Reading, RelationLesson
from learners.readers.linear import fit_sparse

FAMILY = "wording"
FOLDS = 3
PENALTY = 2.0
MOST_EXAMPLES = 6000  # occasions of each answer
MANY_CHANCES = 0.5  # the power of a pair's number of occasions that its odds are divided by


def read(lesson: RelationLesson) -> Reading:
    occasions, pair = lesson.occasions, lesson.occasions.pair
    count = np.bincount(pair, lesson.asserted, len(lesson))
    member = lesson.member[pair]
    weight = lesson.asserted * lesson.weight[pair] / np.sqrt(np.maximum(count[pair], 1))
    lot = np.random.default_rng(0).random(len(pair))
    for answer in (0, 1):
        among = (member == answer) & (weight > 0)
        kept = np.minimum(1, weight * MOST_EXAMPLES / max(weight[among].sum(), 1e-9))
        weight = np.where(among, (lot < kept) * weight / np.maximum(kept, 1e-9), weight)

    fold = ((lesson.subject * 7 + lesson.object) % FOLDS)[pair]
    odds = np.zeros(len(pair))
    for number in range(FOLDS):
        weights, intercept = fit_sparse(occasions.features, member, weight * (fold != number), PENALTY)
        odds[fold == number] = (occasions.features @ weights)[fold == number] + intercept
    total = np.bincount(pair, lesson.asserted * np.exp(odds), len(lesson)) / np.maximum(count, 1) ** MANY_CHANCES
    scores = np.where(count > 0, np.log(np.maximum(total, 1e-9)) - logit(lesson.share), np.nan)
    return Reading(scores, cite=partial(_cite, lesson, np.round(expit(odds), 1)))


def _cite(lesson: RelationLesson, merit: Array, rows: Array) -> Citations:
    pair = lesson.occasions.pair
    wanted = np.flatnonzero(np.isin(pair, rows) & lesson.asserted)
    best = wanted[rank_within(pair[wanted], merit[wanted]) < 3]
    return Citations(pair[best], best, merit[best], [""] * len(best))
