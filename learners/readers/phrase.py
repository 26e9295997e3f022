"""The relation's own words: an occasion that says its `phrase`, or its name, and little else. It needs no examples."""

from functools import partial

import numpy as np

from learners.arrays import Array, best_of, greatest
from learners.readers.base import Citations, Reading, RelationLesson
from learners.views.plainness import EVIDENCE

FAMILY = "phrase"
AGAIN = 0.7  # for each doubling of such occasions
DENIAL = 4.0  # against a pair whose every such occasion is denied


def read(lesson: RelationLesson) -> Reading:
    pair = lesson.occasions.pair
    evidence = lesson.plainness
    asserted, denied = (
        np.bincount(pair, (evidence >= EVIDENCE[1]) & stance, len(lesson))
        for stance in (lesson.asserted, lesson.stances.denies)
    )
    scores = greatest(pair, evidence * lesson.asserted, len(lesson)) + AGAIN * np.log2(np.maximum(asserted, 1))
    scores -= (DENIAL + scores) * denied / np.maximum(asserted + denied, 1)
    return Reading(scores, cite=partial(_cite, lesson, evidence))


def _cite(lesson: RelationLesson, evidence: Array, rows: Array) -> Citations:
    """The plainest occasion of each stance."""
    pair = lesson.occasions.pair
    wanted = np.flatnonzero(np.isin(pair, rows) & (evidence >= EVIDENCE[1]))
    stance = lesson.stances.denies[wanted] + 2 * lesson.stances.hedges[wanted]
    best = wanted[best_of(3 * pair[wanted] + stance, evidence[wanted])]
    merit = np.where(lesson.stances.hedges[best], 0.2, evidence[best])
    return Citations(pair[best], best, merit, [lesson.relation.template] * len(best))
