"""How much two concepts keep to each other, whatever the words: the pair's share of each one's occasions."""

import numpy as np
from scipy.special import logit

from learners.readers.base import Reading, RelationLesson
from learners.readers.linear import left_out_scores

FAMILY = "nearness"
PENALTY = 1.0


def read(lesson: RelationLesson) -> Reading:
    occasions, size = lesson.occasions, len(lesson.index)
    count = np.bincount(occasions.pair, lesson.asserted * np.where(occasions.listed, 0.3, 1), len(lesson)) + 0.1
    by_subject, by_object = np.bincount(lesson.subject, count, size), np.bincount(lesson.object, count, size)
    if lesson.relation.symmetric:
        by_subject = by_object = by_subject + by_object
    shares = np.log([count / (by_subject[lesson.subject] + 0.5), count / (by_object[lesson.object] + 0.5)])
    if lesson.relation.symmetric:
        shares = np.sort(shares, axis=0)
    # A pair that is spoken of more often is better known, and no truer: seeds would teach otherwise.
    vectors = np.column_stack(
        [shares[0], shares[1] * (lesson.relation.inverse_functional or not lesson.relation.functional)]
    )
    return Reading(
        left_out_scores(vectors - vectors.mean(axis=0), lesson.member, lesson.weight, PENALTY) - logit(lesson.share)
    )
